#!/usr/bin/env python3
"""Makes the example models beside this file. Lengths are metres, Y is up and +Z is front."""

import math
from pathlib import Path

from character import BONES, CLIPS, make_character
from lagoon import MARKERS, make_lagoon, make_pot, make_shadow
from modelling import (Color, Part, Ring, Vector, circle, fan, level_ring, loft, mix, paint, rgb,
                       save)


def upright_ring(sides: int, radius: float, z: float, x: float = 0, y: float = 0) -> Ring:
    return [(x + across, y + up, z) for across, up in circle(sides, radius)]


def arch(radius: float, z: float) -> Ring:
    """The outline of the kiln's door."""
    curve = [(x, 0.46 + y, z) for x, y in circle(10, radius)[:6]]
    return [*curve, (-radius, 0.16, z), (radius, 0.16, z)]


def make_logo() -> list[Part]:
    """A bottle kiln, cut like a gem, with a flame at its mouth."""
    stone, brick = Part("Stone", rgb(0x56688A)), Part("Brick", rgb(0xD9572F))
    plaster, fire = Part("Plaster", rgb(0xF5E6C8)), Part("Fire", rgb(0xFFC21F))

    plinth = [(0, 0), (1.12, 0), (1.12, 0.09), (1.03, 0.16), (0, 0.16)]
    stone.add(loft([level_ring(10, radius, y, 0.5) for radius, y in plinth]))
    wall = [(0.72, 0.16), (0.84, 0.5), (0.78, 0.86), (0.55, 1.17), (0.35, 1.42), (0.3, 1.66)]
    brick.add(loft([level_ring(10, radius, y, i / 2) for i, (radius, y) in enumerate(wall)]))
    rim = [(0.28, 1.62), (0.41, 1.68), (0.41, 1.78), (0, 1.78)]
    plaster.add(loft([level_ring(10, radius, y, 0.5) for radius, y in rim]))

    plaster.add(loft([arch(0.42, 0.55), arch(0.42, 0.9), arch(0.3, 0.94)]))
    stone.add(loft([arch(0.3, 0.94), arch(0.28, 0.85)]))
    fire.add(fan(arch(0.28, 0.85)))

    # Each level of a tongue is its radius, its height and how far it leans.
    tongue = [(0.15, 0, 0), (0.3, 0.2, 0), (0.22, 0.43, 0.06), (0.09, 0.65, -0.02), (0, 0.88, 0.07)]
    for size, x, lean in (1, 0, 0), (0.55, -0.13, -0.5), (0.42, 0.15, 0.6):
        fire.add(loft([
            level_ring(5, size * radius, 1.78 + size * y, i / 2, x + size * (sway + lean * y))
            for i, (radius, y, sway) in enumerate(tongue)]))
    return [stone, brick, plaster, fire]


NOSE_Z, TAIL_Z, NOZZLE_Z, FLAME_LENGTH, FLAME_RADIUS = 1.7, -1.1, -1.35, 1.5, 0.42
IVORY, SCARLET, NAVY, AMBER = rgb(0xF2EEE4), rgb(0xE0362C), rgb(0x233A66), rgb(0xFFB52E)


def hull_uv(position: Vector) -> tuple[float, float]:
    """From the nose to the tail, and from the spine to the keel on both sides."""
    x, y, z = position
    around = math.atan2(abs(x), y) / math.pi if x or y else 0.5
    return (NOSE_Z - z) / (NOSE_Z - TAIL_Z), around


def hull_color(u: float, v: float) -> Color:
    nose = 0.2 + 0.07 * math.cos(math.pi * v)
    if u < nose:
        return SCARLET
    if u < nose + 0.03:
        return NAVY
    for centre in 0.44, 0.58, 0.72:
        distance = math.hypot((u - centre) * 2, v - 0.38)
        if distance < 0.085:
            return NAVY if distance > 0.055 else mix(rgb(0xB8F0FF), rgb(0x2E9BE0), v * 9 - 2.9)
    if u > 0.9:
        return AMBER if u < 0.94 else NAVY
    if 0.52 < v < 0.58:
        return SCARLET
    return mix(IVORY, rgb(0x8E9BB5), 0.7 if v > 0.72 else 0)


def flame_uv(position: Vector) -> tuple[float, float]:
    x, y, z = position
    return (NOZZLE_Z - z) / FLAME_LENGTH, min(math.hypot(x, y) / FLAME_RADIUS, 1)


def flame_color(u: float, v: float) -> Color:
    """Half of the flame, with its axis along the top edge."""
    width = (0.6 + 2.4 * u) * math.pow(1 - u, 1.3) + 0.01
    heat = max(1 - (v / width) ** 2, 0) * (1 - u * u)
    glow = mix(rgb(0xFF3C14), AMBER, heat * 1.8 - 0.35)
    red, green, blue, _ = mix(glow, rgb(0xFFFCE8), heat * 4 - 3)
    return red, green, blue, min(heat * 1.3, 0.95)


def blade(angle_degrees: float, sections: list[tuple[float, float, float]]) -> list[Ring]:
    """A wing or a fin. Each section is its distance from the axis and the Z of its two edges."""
    cosine, sine = math.cos(math.radians(angle_degrees)), math.sin(math.radians(angle_degrees))
    rings: list[Ring] = []
    for reach, front, back in sections:
        middle, thickness = front + (back - front) * 0.35, (front - back) * 0.055
        outline = (0, front), (-thickness, middle), (0, back), (thickness, middle)
        rings.append([(reach * cosine - side * sine, reach * sine + side * cosine, z)
                      for side, z in outline])
    return loft(rings) + fan(rings[-1])


def spindle(sides: int, profile: list[tuple[float, float]], x: float = 0,
            y: float = 0) -> list[Ring]:
    """A surface of revolution about Z, from (radius, z) pairs that run from back to front."""
    return loft([upright_ring(sides, radius, z, x, y) for radius, z in profile])


def make_vehicle() -> list[Part]:
    """A rocket plane."""
    hull = Part("Hull", roughness=0.25, texture=paint(128, 64, hull_color), uv_at=hull_uv)
    wings, canopy = Part("Wings", SCARLET, 0.4), Part("Canopy", rgb(0x2E8FD8), 0.15)
    engines = Part("Engines", rgb(0x59627A), 0.6)
    flame = Part("Flame", texture=paint(64, 16, flame_color), uv_at=flame_uv, glowing=True)

    hull.add(spindle(16, [(0.3, TAIL_Z), (0.41, -0.7), (0.48, -0.25), (0.49, 0.2), (0.44, 0.65),
                          (0.34, 1.05), (0.21, 1.38), (0.09, 1.6), (0, NOSE_Z)]), smooth=True)
    canopy.add(spindle(10, [(0, -0.25), (0.17, 0.05), (0.25, 0.4), (0.23, 0.65), (0.13, 0.87),
                            (0, 0.97)], y=0.4), smooth=True)
    engines.add(spindle(12, [(0.33, NOZZLE_Z), (0.22, -1.17), (0.31, TAIL_Z)]), smooth=True)
    engines.add(spindle(12, [(0, -1.2), (0.33, NOZZLE_Z)]))

    wings.add(blade(90, [(0.28, -0.2, -1.05), (0.7, -0.7, -1.25), (1.05, -1.25, -1.5)]))
    pod = [(0, -1.45), (0.1, -1.2), (0.12, -0.8), (0.07, -0.45), (0, -0.25)]
    for angle in -14, 194:
        wings.add(blade(angle, [(0.28, 0.5, -1), (0.75, -0.25, -1.02), (1.35, -0.65, -1.2)]))
        x, y = 1.35 * math.cos(math.radians(angle)), 1.35 * math.sin(math.radians(angle))
        engines.add(spindle(8, pod, x, y), smooth=True)

    # Sheets that fan out from the axis give the flame a body from every side.
    end = NOZZLE_Z - FLAME_LENGTH
    for x, y in circle(6, FLAME_RADIUS, 0.5):
        flame.add(fan([(0, 0, NOZZLE_Z), (x, y, NOZZLE_Z), (x, y, end), (0, 0, end)]))
    return [hull, wings, canopy, engines, flame]


if __name__ == "__main__":
    folder = Path(__file__).parent
    save(folder / "logo.glb", make_logo())
    save(folder / "vehicle.glb", make_vehicle())
    save(folder / "character.glb", make_character(), BONES, CLIPS)
    save(folder / "game/lagoon.glb", make_lagoon(make_logo()), markers=MARKERS)
    save(folder / "game/pot.glb", make_pot())
    save(folder / "game/shadow.glb", make_shadow())

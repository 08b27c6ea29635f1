"""The example game's level, a pool in a ring of cliffs, and the props that the game puts in it."""

from collections.abc import Callable, Sequence

from modelling import (Color, Marker, Part, Ring, Vector, fan, level_ring, loft, mix, paint, rgb,
                       turned)

SIDES = 18
BED_Y, MEADOW_Y = -0.66, 0.3  # the water is at 0
NOT_SOLID = {"ignore_collision": True}

# Each is its X and Z, its radius and the height of its top. They climb from the pool to the cliff.
STONES = [(1.5, -0.9, 0.85, 0.2), (2.7, -2.9, 0.8, 0.75), (4.3, -4.9, 0.95, 1.45),
          (3.0, -7.4, 1.05, 2.15), (7.6, 3.4, 1.1, 1.1)]
TREES = [(-7.2, -4.2, 1.1), (-5.6, -8.2, 1.25), (7.4, -6, 1.2), (8.8, -1.8, 1), (-8.6, 1.5, 1.15),
         (0.7, -9.6, 0.95), (-7, 6, 1)]
KILN, KILN_SIZE = (-2.5, MEADOW_Y - 0.1, -7.4), 1.3


def pot(number: int, x: float, y: float, z: float, glaze: int) -> Marker:
    return Marker(f"pot.{number}", (x, y, z), {"glaze": list(glaze.to_bytes(3, "big"))})


def on_stone(index: int) -> Vector:
    x, z, _, top = STONES[index]
    return x, top, z


MARKERS = [Marker("start", (-0.4, BED_Y, 1.2), {"heading": 25}),
           Marker("water", (0, 0, 0), {"wading_speed": 0.7}),
           pot(1, *on_stone(0), 0xFF5AC8), pot(2, *on_stone(3), 0xFFD23C),
           pot(3, -4.6, MEADOW_Y, -4.6, 0xFF7040), pot(4, *on_stone(4), 0x9A78FF),
           pot(5, -3, MEADOW_Y, 7, 0xF4F4F4)]


def noise(u: float, v: float, columns: int, rows: int) -> float:
    """Smooth, from 0 to 1, and the same in each unit square."""
    def at(column: int, row: int) -> float:
        seed = column % columns * 7919 + row % rows * 104729 + columns
        return pow(seed + 11, 5, 65521) / 65521

    (column, x), (row, y) = divmod(u * columns, 1), divmod(v * rows, 1)
    x, y = x * x * (3 - 2 * x), y * y * (3 - 2 * y)
    return sum(at(int(column) + i, int(row) + j) * (x if i else 1 - x) * (y if j else 1 - y)
               for i in (0, 1) for j in (0, 1))


def mottled(dark: int, light: int, columns: int, rows: int) -> bytes:
    return paint(32, 32, lambda u, v: mix(rgb(dark), rgb(light), 0.65 * noise(u, v, columns, rows)
                                          + 0.35 * noise(u, v, 16, 16)))


def ripples(u: float, v: float) -> Color:
    crest = max(1 - 9 * abs(0.7 * noise(u, v, 4, 4) + 0.3 * noise(u, v, 7, 7) - 0.5), 0) ** 3
    return mix(rgb(0x1888D0, 0.55), rgb(0xA8ECFF, 0.66), 0.7 * crest)


def from_above(period: float) -> Callable[[Vector], tuple[float, float]]:
    return lambda position: (position[0] / period, position[2] / period)


def strata(position: Vector) -> tuple[float, float]:
    x, y, z = position
    return (x + 0.6 * z) / 5, (y + 0.25 * z) / 2.5


def contour(radius: float, y: float, rough: float, hilly: float = 0) -> Ring:
    """A ring around the pool, whose radius and height wander by so many metres."""
    points = []
    for i, (x, _, z) in enumerate(level_ring(SIDES, 1, 0)):
        reach = radius + rough * (2 * noise(i / SIDES, radius / 9, 9, 3) - 1)
        points.append((reach * x, y + hilly * noise(i / SIDES, radius / 40, 9, 4), reach * z))
    return points


def placed(triangles: Sequence[Ring], base: Vector, size: float) -> list[Ring]:
    return [[(base[0] + size * x, base[1] + size * y, base[2] + size * z) for x, y, z in triangle]
            for triangle in triangles]


def make_ground() -> list[Part]:
    def tiled(name: str, texture: bytes, uv_at: Callable[[Vector], tuple[float, float]]) -> Part:
        return Part(name, texture=texture, uv_at=uv_at, tiled=True)

    sand = tiled("Sand", mottled(0xD8C088, 0xFFF2C4, 4, 4), from_above(3))
    grass = tiled("Grass", mottled(0x3C9440, 0xA8E060, 5, 5), from_above(4))
    rock = tiled("Rock", mottled(0x6C6470, 0xDCC8B4, 3, 8), strata)
    shore, foot = contour(5.6, 0.2, 0.6), contour(11.2, MEADOW_Y, 0.6)
    brink = contour(12.2, 2.3, 0.7, 1.5)
    sand.add(loft([shore, contour(4.3, -0.2, 0.5), contour(3, BED_Y, 0.3), contour(0, BED_Y, 0)]),
             smooth=True)
    grass.add(loft([foot, contour(6.8, MEADOW_Y, 0.4), shore]), smooth=True)
    rock.add(loft([brink, contour(11.8, 1.3, 0.5, 0.5), foot]))
    grass.add(loft([contour(16, 2.6, 1, 2.4), brink]), smooth=True)
    for x, z, radius, top in STONES:
        rock.add(turned(7, [(1.15 * radius, BED_Y), (radius, top - 0.12)], x, z))
        grass.add(turned(7, [(radius, top - 0.12), (0.88 * radius, top), (0, top)], x, z))
    return [sand, grass, rock]


def make_trees() -> list[Part]:
    bark, needles = Part("Bark", rgb(0x7A5236)), Part("Needles", rgb(0x2C8450))
    needles.properties = NOT_SOLID
    for x, z, size in TREES:
        bark.add(placed(turned(4, [(0.22, -0.1), (0.13, 1.4)]), (x, MEADOW_Y, z), size))
        crown = [(0, 1.3), (1, 1.15), (0.42, 2.1), (0.72, 2.05), (0, 3.4)]
        needles.add(placed(turned(5, crown), (x, MEADOW_Y, z), size))
    return [bark, needles]


def make_lagoon(kiln: list[Part]) -> list[Part]:
    for part in kiln:
        points = [corner.position for corner in part.corners]
        part.corners = []
        part.add(placed([points[i:i + 3] for i in range(0, len(points), 3)], KILN, KILN_SIZE))
    water = Part("Water", texture=paint(32, 32, ripples), uv_at=from_above(3), glowing=True,
                 tiled=True, properties=NOT_SOLID)
    water.add(fan(level_ring(8, 6.4, 0)))
    return [*make_ground(), *make_trees(), *kiln, water]


def make_pot() -> list[Part]:
    """It is white, and the game colours its glaze."""
    glaze, clay = Part("Glaze", roughness=0.3), Part("Clay", rgb(0x5A3A2C))
    glaze.add(turned(7, [(0, 0), (0.12, 0), (0.25, 0.24), (0.1, 0.44), (0.16, 0.54)]), smooth=True)
    clay.add(turned(7, [(0.16, 0.54), (0, 0.5)]))
    return [glaze, clay]


def make_shadow() -> list[Part]:
    shadow = Part("Shadow", rgb(0x102018, 0.35), glowing=True)
    shadow.add(fan(level_ring(10, 0.32, 0.03)))
    return [shadow]

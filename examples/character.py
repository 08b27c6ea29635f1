"""A little potter in a pointed cap: skinned with blended weights, and three clips."""

import math
from collections.abc import Callable

from modelling import Bone, Clip, Part, Vector, Weights, rgb, turned

SIDES = ("L", 1), ("R", -1)
HIP_X, SHOULDER_X = 0.1, 0.25

BONES = [Bone("hips", None, (0, 0.5, 0)), Bone("chest", "hips", (0, 0.65, 0)),
         Bone("head", "chest", (0, 0.9, 0)), Bone("cap", "head", (0, 1.3, 0))] + [
    bone for side, sign in SIDES for bone in (
        Bone(f"arm.{side}", "chest", (sign * SHOULDER_X, 0.83, 0)),
        Bone(f"forearm.{side}", f"arm.{side}", (sign * SHOULDER_X, 0.66, 0)),
        Bone(f"hand.{side}", f"forearm.{side}", (sign * SHOULDER_X, 0.46, 0)),  # only a slot
        Bone(f"thigh.{side}", "hips", (sign * HIP_X, 0.48, 0)),
        Bone(f"shin.{side}", f"thigh.{side}", (sign * HIP_X, 0.27, 0)))]

Pose = dict[str, tuple[float, float]]


def joint(lower: str, upper: str, y: float, width: float) -> Callable[[Vector], Weights]:
    def weights_at(position: Vector) -> Weights:
        share = round(min(max((position[1] - y) / width + 0.5, 0), 1), 3)
        return {name: weight for name, weight in ((lower, 1 - share), (upper, share)) if weight}
    return weights_at


def rigid(bone: str) -> Callable[[Vector], Weights]:
    return lambda position: {bone: 1}


def make_character() -> list[Part]:
    smock, skin = Part("Smock", rgb(0xD9572F)), Part("Skin", rgb(0xF5CFA6))
    cloth, dark = Part("Cloth", rgb(0x3F6FC4)), Part("Leather", rgb(0x3A2A26))

    body = [(0, 0.43), (0.22, 0.43), (0.2, 0.58), (0.2, 0.7), (0.19, 0.83), (0.07, 0.92)]
    smock.add(turned(10, body, depth=0.8), True, joint("hips", "chest", 0.65, 0.3))
    face = [(0.07, 0.89), (0.17, 0.96), (0.2, 1.06), (0.18, 1.17)]
    skin.add(turned(10, face), True, rigid("head"))
    skin.add(turned(5, [(0, 0.99), (0.04, 1.03), (0, 1.07)], z=0.205), True, rigid("head"))
    cap = [(0.17, 1.14), (0.225, 1.16), (0.15, 1.27), (0.085, 1.37), (0, 1.52)]
    cloth.add(turned(10, cap), True, joint("head", "cap", 1.31, 0.24))

    for side, sign in SIDES:
        eye = [(0, 1.06), (0.024, 1.09), (0, 1.125)]
        dark.add(turned(4, eye, sign * 0.075, 0.175), True, rigid("head"))
        sleeve = [(0.05, 0.52), (0.055, 0.62), (0.058, 0.7), (0.07, 0.82), (0, 0.88)]
        smock.add(turned(6, sleeve, sign * SHOULDER_X), True,
                  joint(f"forearm.{side}", f"arm.{side}", 0.66, 0.16))
        hand = [(0, 0.41), (0.055, 0.45), (0.05, 0.52)]
        skin.add(turned(6, hand, sign * SHOULDER_X), True, rigid(f"forearm.{side}"))
        leg = [(0.055, 0.09), (0.062, 0.23), (0.068, 0.31), (0.08, 0.48)]
        cloth.add(turned(6, leg, sign * HIP_X), True,
                  joint(f"shin.{side}", f"thigh.{side}", 0.27, 0.16))
        boot = [(0, 0), (0.08, 0), (0.08, 0.06), (0, 0.13)]
        dark.add(turned(6, boot, sign * HIP_X, 0.035, 1.6), True, rigid(f"shin.{side}"))
    return [smock, skin, cloth, dark]


def wave(phase: float) -> float:
    return math.sin(math.tau * phase)


def idle(phase: float) -> Pose:
    pose: Pose = {"chest": (3 * wave(phase), 0), "head": (0, 6 * wave(phase + 0.2)),
                  "cap": (-10, 14 * wave(phase))}
    for side, sign in SIDES:
        pose[f"arm.{side}"] = 0, sign * (9 + 4 * wave(phase))
        pose[f"forearm.{side}"] = -14 - 6 * wave(phase), 0
    return pose


def walk(phase: float) -> Pose:
    pose: Pose = {"rise": (-0.02 - 0.02 * wave(2 * phase - 0.25), 0), "chest": (7, 4 * wave(phase)),
                  "head": (-4, -3 * wave(phase)), "cap": (-20 + 14 * wave(2 * phase), 0)}
    for side, sign in SIDES:
        swing = sign * wave(phase)
        pose[f"thigh.{side}"] = -8 - 32 * swing, 0
        pose[f"shin.{side}"] = 28 + 26 * sign * wave(phase + 0.3), 0
        pose[f"arm.{side}"] = 38 * swing, sign * 10
        pose[f"forearm.{side}"] = -35 + 18 * swing, 0
    return pose


def jump(phase: float) -> Pose:
    """A crouch, a leap and a landing, which start and end standing."""
    def hump(start: float, end: float) -> float:
        return math.sin(math.pi * min(max((phase - start) / (end - start), 0), 1))

    crouch, air = hump(0, 0.28) ** 2 + hump(0.72, 1) ** 2, hump(0.24, 0.76)
    pose: Pose = {"rise": (0.3 * air - 0.11 * crouch, 0), "chest": (24 * crouch - 8 * air, 0),
                  "cap": (35 * crouch - 35 * air, 0)}
    for side, sign in SIDES:
        pose[f"thigh.{side}"] = -42 * crouch - (25 + 20 * sign) * air, 0
        pose[f"shin.{side}"] = 78 * crouch + 55 * air, 0
        pose[f"arm.{side}"] = 35 * crouch, sign * (9 + 115 * air)
        pose[f"forearm.{side}"] = -14 - 30 * crouch, 0
    return pose


CLIPS = [Clip("idle", 60, idle), Clip("walk", 24, walk), Clip("jump", 30, jump)]

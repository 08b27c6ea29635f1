"""The GameCube and Wii preview, beside Dolphin."""

import math
import random
from pathlib import Path

from bench import shapes
from bench.corpus import BUILD, MODELS
from bench.process import POLYKILN, build_programs, run
from bench.report import Figure, Row, Section, print_table


def _write_textured_torus(folder: Path) -> Path:
    """4,096 triangles with 256 x 256 texels of RGBA8, upright so that it fills much of the view."""
    side = 64, 32
    lines = ["mtllib torus.mtl", "usemtl Noise"]
    for ring in range(side[0] + 1):
        for step in range(side[1] + 1):
            around, tube = math.tau * ring / side[0], math.tau * step / side[1]
            radius = 1 + 0.7 * math.cos(tube)
            x, y = radius * math.cos(around), radius * math.sin(around)
            lines.append(f"v {x:.5f} {y:.5f} {0.7 * math.sin(tube):.5f}")
            lines.append(f"vt {ring / side[0]} {step / side[1]}")
            if ring and step:
                last = ring * (side[1] + 1) + step + 1
                quad = last - side[1] - 2, last - 1, last, last - side[1] - 1
                lines.append("f " + " ".join(f"{corner}/{corner}" for corner in quad))
    header = bytes([0, 0, 2, *[0] * 9, 0, 1, 0, 1, 24, 0])
    (folder / "noise.rgba8.tga").write_bytes(header + random.Random(0).randbytes(3 * 256 * 256))
    (folder / "torus.mtl").write_text("newmtl Noise\nKd 1 1 1\nKs 0 0 0\nmap_Kd noise.rgba8.tga\n")
    (folder / "torus.obj").write_text("\n".join(lines) + "\n")
    return folder / "torus.obj"


def _time(scratch: Path, model: Path, *arguments: str) -> list[float]:
    block = scratch / "model.bin"
    run([POLYKILN, "build", model, "-t", "wii", "--static", "-o", block])
    return [*map(float, run([BUILD / "bench_gx_preview", block, *arguments]).stdout.split())]


def speed(scratch: Path) -> list[Figure]:
    """CPU ms a frame over a turntable of 60, without Dolphin's start-up. Ours is on one thread."""
    build_programs("bench_gx_preview")
    torus = _write_textured_torus(scratch)
    pixels, ours, software, llvmpipe = _time(scratch, torus, "1.65", "dolphin")
    rows: list[Row] = [["torus", int(pixels), ours, software, llvmpipe]]
    large = shapes.write_glb(scratch / "large.glb", shapes.torus(100_000))
    others = {name: MODELS[name] for name in ("knight", "dungeon", "tree")}
    for name, model in {**others, "100,000 triangles": large}.items():
        drawn, taken = _time(scratch, model, "1.65")
        rows.append([name, int(drawn), taken, "", ""])
    print_table(["model", "pixels", "polykiln", "Dolphin, software", "Dolphin, llvmpipe"], rows)
    return [
        Figure("GX preview, times as fast as Dolphin in software", software / ours, 15, True),
        Figure("GX preview, times as fast as Dolphin on llvmpipe", llvmpipe / ours, 3, True),
    ]


def agreement(_scratch: Path) -> list[Figure]:
    """The drawn pixels that are within 2 levels of Dolphin's software renderer."""
    build_programs("test_dolphin_preview")
    lines = run([BUILD / "test_dolphin_preview"]).stdout.splitlines()
    results = [line.split()[1:] for line in lines if line.startswith("figures:")]
    pictures = [(name, float(percent)) for name, percent in results]
    print_table(["picture", "alike, %"], pictures)
    worst = min(percent for _, percent in pictures)
    return [Figure("GX preview, pixels like Dolphin's in the worst picture, %", worst, 99.5, True)]


SECTIONS: list[Section] = [speed, agreement]

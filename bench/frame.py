"""What culling, the order of faces and levels of detail save on the N64, against --plain."""

from pathlib import Path
from typing import NamedTuple

from bench.corpus import CHECKOUT, MODELS
from bench.process import POLYKILN, run
from bench.report import Figure, Row, Section, print_table

BUILD = CHECKOUT / "build"
WRITE_MS_PER_PIXEL = 4.95 / (320 * 240)
HEADINGS = ["model", "RSP ms", "RDP ms", "frame ms", "vertices", "triangles", "pixels"]


class Means(NamedTuple):
    rsp_ms: float
    rdp_ms: float
    frame_ms: float
    vertices: float
    triangles: float
    covered_pixels: float


class Comparison(NamedTuple):
    plain: Means
    ours: Means
    changed_pixels: float
    stray_pixels: float


def compare(scratch: Path, name: str, cameras: str, options: list[str]) -> Comparison:
    run(["cmake", "--build", BUILD, "--target", "bench_frame"])
    blocks = [scratch / "plain.bin", scratch / "ours.bin"]
    for block, extra in zip(blocks, [["--plain"], options], strict=True):
        run([POLYKILN, "build", MODELS[name], "-t", "n64", "-o", block, *extra])
    output = run([BUILD / "bench_frame", cameras, *blocks]).stdout
    plain, ours, pixels = ([float(word) for word in line.split()] for line in output.splitlines())
    return Comparison(Means(*plain), Means(*ours), *pixels)


def levels(scratch: Path) -> list[Figure]:
    """Means over 64 cameras at eye height."""
    rows: list[Row] = []
    figures: list[Figure] = []
    for name in ["dungeon", "floatland"]:
        plain, ours, changed, _ = compare(scratch, name, "walk", [])
        rows += [[f"{name} --plain", *plain], [name, *ours]]
        one_write_ms = ours.covered_pixels * WRITE_MS_PER_PIXEL
        figures += [
            Figure(f"{name}: RSP time over plain", ours.rsp_ms / plain.rsp_ms, 0.5),
            Figure(f"{name}: RDP time over one write a pixel", ours.rdp_ms / one_write_ms, 1.15),
            Figure(f"{name}: percent of pixels changed", 100 * changed / ours.covered_pixels, 0.1),
        ]
    print_table(HEADINGS, rows)
    return figures


def characters(scratch: Path) -> list[Figure]:
    """Means over 8 cameras, with the model a quarter of the screen high."""
    rows: list[Row] = []
    figures: list[Figure] = []
    for name in ["cesium_man", "knight", "spot"]:
        plain, ours, _, stray = compare(scratch, name, "far", ["--lods", "4"])
        rows += [[f"{name} --plain", *plain], [f"{name} --lods 4", *ours]]
        figures += [
            Figure(f"{name}: frame time over plain", ours.frame_ms / plain.frame_ms, 0.5),
            Figure(f"{name}: pixels more than one from the outline", stray, 0),
        ]
    print_table(HEADINGS, rows)
    return figures


SECTIONS: list[Section] = [levels, characters]

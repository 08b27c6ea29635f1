"""What culling and the order of faces save against --plain."""

from pathlib import Path
from typing import NamedTuple

from bench.corpus import BUILD, MODELS, read_baseline
from bench.process import POLYKILN, build_programs, run
from bench.report import Figure, Row, Section, print_table

WRITE_MS_PER_PIXEL = 4.95 / (320 * 240)
# Half an unlit pair and its transfer, at 62.5 MHz.
LEAST_MS_PER_VERTEX = (54 / 2 + 16 / 2.2) / 62500
HEADINGS = ["model", "RSP ms", "RDP ms", "frame ms", "vertices", "triangles", "changed"]
LEVELS = ["dungeon", "floatland"]


class Means(NamedTuple):
    rsp_ms: float
    rdp_ms: float
    frame_ms: float
    vertices: float
    triangles: float
    changed_pixels: float


class Floors(NamedTuple):
    covered_pixels: float
    sorted_ms: float
    ordered_ms: float
    occluded_ms: float


class Comparison(NamedTuple):
    plain: Means
    ours: Means
    chosen: Means
    floors: Floors

    def percent_changed(self, means: Means) -> float:
        return 100 * means.changed_pixels / self.floors.covered_pixels

    def over_one_write(self, rdp_ms: float) -> float:
        return rdp_ms / (self.floors.covered_pixels * WRITE_MS_PER_PIXEL)


def _build_both(scratch: Path, name: str, *options: str) -> list[Path]:
    blocks = [scratch / "plain.bin", scratch / "ours.bin"]
    extras: list[list[str]] = [["--plain"], []]
    for block, extra in zip(blocks, extras, strict=True):
        run([POLYKILN, "build", MODELS[name], "-o", block, *options, *extra])
    return blocks


def _compare(cameras: str, blocks: list[Path]) -> Comparison:
    build_programs("bench_frame")
    output = run([BUILD / "bench_frame", cameras, *blocks]).stdout
    *sides, floors = ([float(word) for word in line.split()] for line in output.splitlines())
    plain, ours, chosen = (Means(*side) for side in sides)
    return Comparison(plain, ours, chosen, Floors(*floors))


def levels(scratch: Path) -> list[Figure]:
    """Means over 64 cameras at eye height: at offset 0, and with the list chosen by the view."""
    peer_loads, unique = (read_baseline("n64", key) for key in ("best_peer_loads", "unique_verts"))
    rows: list[Row] = []
    floor_rows: list[Row] = []
    figures: list[Figure] = []
    for name in LEVELS:
        blocks = _build_both(scratch, name, "-t", "n64")
        result = _compare("walk", blocks)
        plain, ours, chosen, floors = result
        rows += [[f"{name} --plain", *plain], [name, *ours], [f"{name}, chosen", *chosen]]
        times = [plain.rdp_ms, ours.rdp_ms, chosen.rdp_ms, *floors[1:]]
        floor_rows.append([name, *(f"{result.over_one_write(ms):.2f}" for ms in times)])
        peer_ms = plain.rsp_ms + (peer_loads[name] - unique[name]) * LEAST_MS_PER_VERTEX
        figures += [
            Figure(f"{name}: RSP time over plain", ours.rsp_ms / plain.rsp_ms, 0.5),
            Figure(f"{name}: the same with the best peer's loads", ours.rsp_ms / peer_ms, 0.5),
        ]
        for label, means in [(name, ours), (f"{name}, chosen", chosen)]:
            figures += [
                Figure(f"{label}: RDP over one write", result.over_one_write(means.rdp_ms), 1.15),
                Figure(f"{label}: percent of pixels changed", result.percent_changed(means), 0.1),
            ]
    print_table(HEADINGS, rows)
    floor_headings = ["triangles sorted", "perfect order", "perfect occlusion"]
    print_table(["RDP over one write", "plain", "offset 0", "chosen", *floor_headings], floor_rows)
    return figures


def corpus(scratch: Path) -> list[Figure]:
    """Every model standing still, over --plain, from 24 views around it."""
    build_programs("bench_frame_gx")
    rows: list[Row] = []
    worst_n64 = worst_gx = 0.0
    for name in MODELS:
        result = _compare("around", _build_both(scratch, name, "-t", "n64", "--static"))
        plain, ours, chosen, _ = result
        blocks = _build_both(scratch, name, "-t", "wii", "--static")
        gx_percent = 100 * float(run([BUILD / "bench_frame_gx", *blocks]).stdout)
        percent = result.percent_changed(ours)
        rsp = [ours.rsp_ms / plain.rsp_ms, chosen.rsp_ms / plain.rsp_ms]
        rows.append([name, *rsp, ours.rdp_ms / plain.rdp_ms, percent, gx_percent])
        if name != "tree":  # its translucent leaves are sorted in order to change them
            worst_n64, worst_gx = max(worst_n64, percent), max(worst_gx, gx_percent)
    print_table(["model", "RSP", "RSP, chosen", "RDP", "% changed", "% changed on GX"], rows)
    return [
        Figure("percent of pixels changed, on the worst opaque model", worst_n64, 0.1),
        Figure("the same on GX", worst_gx, 0.1),
    ]


SECTIONS: list[Section] = [levels, corpus]

"""Models with no z-buffer beside the same with one, and the time that baking takes."""

from pathlib import Path

from bench.corpus import CHECKOUT, MODELS
from bench.process import POLYKILN, Command, median_cpu_ms, run
from bench.report import Figure, Row, Section, print_table

BUILD = CHECKOUT / "build"
LOGO = str(CHECKOUT / "examples" / "logo.glb")
SOURCES = {
    "logo": [LOGO],
    "logo, sharing flat": [LOGO, "--share-flat"],
    "N64": ["--text", "N64"],
    "Polykiln": ["--text", "Polykiln"],
}
FILLING_ZOOM, CLOSE_ZOOM = 1.2, 2.0
COLUMNS = ["frame ms", "RSP ms", "RDP ms", "vertices", "triangles", "pixels"]


def orders(scratch: Path) -> list[Figure]:
    """Means over 200 random views, with the z-buffer and then without."""
    run(["cmake", "--build", BUILD, "--target", "bench_orders"])
    blocks = [scratch / "plain.bin", scratch / "ordered.bin"]
    rows: list[Row] = []
    figures = []
    for name, source in SOURCES.items():
        run([POLYKILN, "build", *source, "-t", "n64", "-o", blocks[0]])
        run([POLYKILN, "build", *source, "-t", "n64", "--no-zbuffer", "-o", blocks[1]])
        sizes = ", ".join(str(block.stat().st_size) for block in blocks)
        for zoom in FILLING_ZOOM, CLOSE_ZOOM:
            output = run([BUILD / "bench_orders", *blocks, str(zoom)]).stdout
            *costs, wrong = map(float, output.split())
            half = len(COLUMNS)
            pairs = list(zip(costs[:half], costs[half:], strict=True))
            share = pairs[0][1] / pairs[0][0]
            times = [f"{plain:.2f}, {ours:.2f}" for plain, ours in pairs[:3]]
            counts = [f"{plain:.0f}, {ours:.0f}" for plain, ours in pairs[3:]]
            rows.append([name, zoom, share, *times, *counts, wrong, sizes])
            if zoom == FILLING_ZOOM:
                figures.append(Figure(f"{name}: share of the frame time", share, 0.5))
                figures.append(Figure(f"{name}: wrong pixels, %", wrong, 0.25))
    print_table(["model", "zoom", "share", *COLUMNS, "wrong, %", "bytes"], rows)
    return figures


def baking(scratch: Path) -> list[Figure]:
    """CPU milliseconds of a whole N64 build: plain, and with each option."""
    options: list[Command] = [[], ["--bake-light"], ["--strip-hidden"]]
    rows: list[Row] = []
    for name, model in MODELS.items():
        output = scratch / "out.bin"
        command: Command = [POLYKILN, "build", model, "-t", "n64", "--static", "-o", output]
        rows.append([name, *median_cpu_ms([[*command, *option] for option in options], 1)])
    print_table(["model", "plain", "--bake-light", "--strip-hidden"], rows)
    return []


SECTIONS: list[Section] = [orders, baking]

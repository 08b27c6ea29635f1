"""Models with no z-buffer beside the same with one, and the time that baking takes."""

from pathlib import Path

from bench.corpus import CHECKOUT, MODELS
from bench.process import POLYKILN, Command, median_cpu_ms, run
from bench.report import Figure, Row, Section, print_table

BUILD = CHECKOUT / "build"
LOGO = str(CHECKOUT / "examples" / "logo.glb")
SERIF = "/usr/share/fonts/truetype/dejavu/DejaVuSerif-Bold.ttf"
SOURCES = {
    "logo": [LOGO],
    "N64": ["--text", "N64"],
    "PAUSE": ["--text", "PAUSE"],
    "Polykiln": ["--text", "Polykiln"],
    "Game Over, serif": ["--text", "Game Over", "--font", SERIF],
}
COLUMNS = ["frame ms", "RSP ms", "RDP ms", "vertices", "sent", "drawn", "pixels"]


def orders(scratch: Path) -> list[Figure]:
    """Means over 200 views that the model fills: one plain list with depth, and then the orders."""
    run(["cmake", "--build", BUILD, "--target", "bench_orders"])
    blocks = [scratch / "plain.bin", scratch / "ordered.bin"]
    rows: list[Row] = []
    figures = []
    for name, source in SOURCES.items():
        build: Command = [POLYKILN, "build", *source, "-t", "n64", "--antialias", "reduced", "-o"]
        run([*build, blocks[0], "--plain"])
        run([*build, blocks[1], "--no-zbuffer"])
        lines = run([BUILD / "bench_orders", *blocks]).stdout.splitlines()
        plain, ours, [wrong] = ([float(word) for word in line.split()] for line in lines)
        share, first_share = ours[0] / plain[0], ours[-1] / plain[-1]
        pairs = [f"{plain[i]:.2f}, {ours[i]:.2f}" for i in range(3)]
        pairs += [f"{plain[i]:.0f}, {ours[i]:.0f}" for i in range(3, len(COLUMNS))]
        sizes = ", ".join(str(block.stat().st_size) for block in blocks)
        rows.append([name, share, first_share, *pairs, wrong, sizes])
        figures.append(Figure(f"{name}: share of the frame time", share, 0.5))
        figures.append(Figure(f"{name}: wrong pixels, %", wrong, 0.25))
    print_table(["model", "share", "first view", *COLUMNS, "wrong, %", "bytes"], rows)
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

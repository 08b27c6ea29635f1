"""Models with no z-buffer beside the same with one, and the time that baking takes."""

from pathlib import Path

from bench import shapes
from bench.corpus import BUILD, CHECKOUT, MODELS
from bench.process import POLYKILN, Command, build_programs, least_cpu_ms, peak_megabytes, run
from bench.report import Figure, Row, Section, print_table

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
    build_programs("bench_orders")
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


def _build(model: Path, scratch: Path, target: str, *options: str) -> Command:
    return [POLYKILN, "build", model, "-t", target, "--static", "-o", scratch / "m.bin", *options]


def speed(scratch: Path) -> list[Figure]:
    """CPU milliseconds of a whole N64 build: plain, and with each option that the model allows."""
    options = ["--plain", "--bake-light", "--strip-hidden", "--no-zbuffer"]
    rows: list[Row] = []
    for name in ["truck", "cake", "knight", "floatland"]:
        allowed = options[:-1] if name == "floatland" else options
        commands = [_build(MODELS[name], scratch, "n64", option) for option in allowed]
        rows.append([name, *least_cpu_ms(commands, 2), *[""] * (len(options) - len(allowed))])
    print_table(["model", *options], rows)
    return []


def scaling(scratch: Path) -> list[Figure]:
    """Rows of spheres that each half bury a smaller one, for the Wii."""
    ball = shapes.icosphere(3)
    count = len(ball.positions)
    pair = shapes.Mesh(
        ball.positions + [tuple(0.8 * x + 0.25 for x in point) for point in ball.positions],
        2 * ball.normals,
        ball.triangles + [tuple(count + i for i in triangle) for triangle in ball.triangles],
    )
    rows: list[Row] = []
    for copies in 6, 60, 240:
        model = shapes.write_glb(scratch / "pairs.glb", shapes.repeated(pair, copies))
        for option in "--bake-light", "--strip-hidden":
            command = _build(model, scratch, "wii", option)
            taken = least_cpu_ms([command], 1)
            rows.append([option, copies * len(pair.triangles), *taken, peak_megabytes(command)])
    print_table(["option", "triangles", "CPU ms", "peak MB"], rows)
    return []


SECTIONS: list[Section] = [orders, speed, scaling]

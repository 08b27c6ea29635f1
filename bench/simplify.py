"""The simplifier, beside meshoptimizer and gltfpack."""

from pathlib import Path

from bench import shapes
from bench.corpus import CHECKOUT, MODELS
from bench.process import POLYKILN, Command, median_cpu_ms, peak_megabytes, run
from bench.report import Figure, Row, Section, print_table


def likeness(_scratch: Path) -> list[Figure]:
    """At 400 triangles, in ten views: the least overlap of silhouettes, and the error in levels."""
    run(["ninja", "-C", CHECKOUT / "build", "bench_simplify"])
    program = next((CHECKOUT / "build").rglob("bench_simplify"))
    rows: list[Row] = []
    overlaps, ratios = [], []
    for name, path in MODELS.items():
        _, overlap, error, _, peer_overlap, peer_error = map(
            float, run([program, path, "400"]).stdout.split()
        )
        rows.append((name, overlap, error, peer_overlap, peer_error))
        overlaps.append(overlap)
        ratios.append(error / peer_error)
    print_table(["model", "overlap", "error", "meshoptimizer's overlap", "its error"], rows)
    return [
        Figure("least overlap at 400 triangles", min(overlaps), 0.9, higher_is_better=True),
        Figure("worst image error over meshoptimizer's", max(ratios), 1),
    ]


def speed(scratch: Path) -> list[Figure]:
    """A torus of 500,000 triangles to 2,000, from file to file."""
    model = shapes.write_glb(scratch / "torus.glb", shapes.torus(500_000))
    commands: list[Command] = [
        [POLYKILN, "build", model, "-t", "wii", "--triangles", "2000", "-o", scratch / "a.bin"],
        ["gltfpack", "-i", model, "-si", "0.004", "-o", scratch / "a.glb"],
    ]
    times = median_cpu_ms(commands, rounds=3)
    peaks = [peak_megabytes(command) for command in commands]
    print_table(["program", "CPU ms", "peak MB"], list(zip(["polykiln", "gltfpack"], times, peaks)))
    return [Figure("simplifying time over gltfpack's", times[0] / times[1], 1)]


SECTIONS: list[Section] = [likeness, speed]

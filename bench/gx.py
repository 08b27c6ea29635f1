"""GX geometry: the vertices and bytes that are sent, and the cost of finding them."""

from dataclasses import dataclass, fields
from pathlib import Path
from statistics import geometric_mean

from bench import shapes
from bench.corpus import BUILD, LIKE_THE_PEERS, MODELS, read_baseline
from bench.process import (
    POLYKILN,
    Command,
    build_programs,
    median_cpu_ms,
    peak_megabytes,
    read_report,
    run,
)
from bench.report import Figure, Row, Section, print_table


@dataclass(frozen=True)
class Geometry:
    triangles: int
    vertices_sent: int
    primitive_bytes: int
    list_bytes: int
    array_bytes: int

    @property
    def bytes_per_triangle(self) -> float:
        return (self.list_bytes + self.array_bytes) / self.triangles


def _build(model: Path, scratch: Path, *options: str) -> Command:
    return [POLYKILN, "build", model, "-t", "wii", "-o", scratch / "model.bin", *options]


def _measure(model: Path, scratch: Path, effort: str) -> Geometry:
    run(_build(model, scratch, *LIKE_THE_PEERS, "--effort", effort))
    report = read_report(scratch / "model.bin")
    return Geometry(*(report[field.name] for field in fields(Geometry)))


def corpus(scratch: Path) -> list[Figure]:
    """Vertices and bytes are over the best peer's, at `best` unless it says otherwise."""
    peer_vertices = read_baseline("gx", "best_peer_verts")
    peer_bytes = read_baseline("gx", "best_peer_bytes")
    results: dict[str, dict[str, float]] = {}
    rows: list[Row] = []
    for name, model in MODELS.items():
        normal, best = _measure(model, scratch, "normal"), _measure(model, scratch, "best")
        results[name] = {
            "vertices": best.vertices_sent / peer_vertices[name],
            "normal vertices": normal.vertices_sent / peer_vertices[name],
            "primitive bytes": best.primitive_bytes / peer_bytes[name],
            "bytes a triangle": best.bytes_per_triangle,
        }
        rows.append([name, best.triangles, best.vertices_sent, *results[name].values()])
    means = {key: geometric_mean(each[key] for each in results.values()) for key in results["cat"]}
    worst = {key: max(each[key] for each in results.values()) for key in means}
    rows.append(["geometric mean", "", "", *means.values()])
    print_table(["model", "triangles", "sent", *means], rows)
    return [
        Figure("vertices sent, `best`", means["vertices"], 0.95),
        Figure("vertices sent, `best`, on the worst model", worst["vertices"], 1),
        Figure("vertices sent, `normal`", means["normal vertices"], 0.96),
        Figure("primitive bytes", means["primitive bytes"], 0.43),
        Figure("primitive bytes on the worst model", worst["primitive bytes"], 0.52),
        Figure("lists and arrays, bytes a triangle", means["bytes a triangle"], 10.5),
    ]


def generated(scratch: Path) -> list[Figure]:
    """Vertices sent for each triangle, which cannot be under 1, and bytes of lists and arrays."""
    meshes = {
        "icosphere": shapes.icosphere(4),
        "torus": shapes.torus(10_000),
        "shuffled torus": shapes.shuffled(shapes.torus(10_000)),
        "large torus": shapes.torus(100_000),
        "small spheres": shapes.repeated(shapes.icosphere(1), 100),
        "faceted torus": shapes.faceted(shapes.torus(4000)),
    }
    rows: list[Row] = []
    for name, mesh in meshes.items():
        model = shapes.write_glb(scratch / "model.glb", mesh)
        results = [_measure(model, scratch, effort) for effort in ("fast", "normal", "best")]
        sent = [result.vertices_sent / result.triangles for result in results]
        rows.append([name, results[1].triangles, *sent, results[1].bytes_per_triangle])
    print_table(["model", "triangles", "fast", "normal", "best", "normal, bytes"], rows)
    return []


def animated(scratch: Path) -> list[Figure]:
    """The skinned models with the default options. Each matrix in use is loaded at least once."""
    rows: list[Row] = []
    for name in ("fox", "cesium_man", "knight", "cat", "snake", "bee"):
        run(_build(MODELS[name], scratch, "--static"))
        static = read_report(scratch / "model.bin")
        run(_build(MODELS[name], scratch))
        report = read_report(scratch / "model.bin")
        skeleton = report["skeleton"]
        sent = report["vertices_sent"] / static["vertices_sent"]
        error = skeleton["worst_weight_error_percent"]
        rows.append([name, skeleton["matrices"], report["matrix_loads"], sent, error])
    print_table(["model", "matrices", "loads", "sent over static", "weight error, %"], rows)
    return []


def speed(_scratch: Path) -> list[Figure]:
    """The search on one thread, beside meshoptimizer's cache ordering and stripifier."""
    build_programs("bench_strips")
    rows: list[Row] = []
    over_peer, over_normal = [], []
    for name, model in MODELS.items():
        peer, normal, best = map(float, run([BUILD / "bench_strips", model]).stdout.split())
        over_peer.append(normal / peer)
        over_normal.append(best / normal)
        rows.append([name, normal, over_peer[-1], best, over_normal[-1]])
    print_table(["model", "normal, ms", "over meshoptimizer", "best, ms", "over normal"], rows)
    return [
        Figure("search at `normal` over meshoptimizer's", geometric_mean(over_peer), 9),
        Figure("search at `best` over `normal`", geometric_mean(over_normal), 30),
    ]


def scaling(scratch: Path) -> list[Figure]:
    """The whole process, on a smooth torus from GLB."""
    counts = [50_000, 500_000]
    commands = [
        _build(shapes.write_glb(scratch / f"{count}.glb", shapes.torus(count)), scratch)
        for count in counts
    ]
    times = median_cpu_ms(commands, rounds=3)
    peaks = [peak_megabytes(command) for command in commands]
    print_table(["triangles", "CPU ms", "peak MB"], list(zip(counts, times, peaks)))
    return [
        Figure("time, 500,000 triangles over 50,000", times[1] / times[0], 10),
        Figure("memory, 500,000 triangles over 50,000", peaks[1] / peaks[0], 10),
    ]


SECTIONS: list[Section] = [corpus, generated, animated, speed, scaling]

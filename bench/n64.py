"""N64 geometry: the quality of the display lists, and the cost of making them."""

from dataclasses import dataclass, fields
from pathlib import Path
from statistics import geometric_mean

from bench import shapes
from bench.corpus import LIKE_THE_PEERS, MODELS, read_baseline
from bench.process import POLYKILN, Command, median_cpu_ms, peak_megabytes, read_report, run
from bench.report import Figure, Row, Section, print_table

BEST = ["--effort", "best"]


@dataclass(frozen=True)
class Geometry:
    triangles: int
    unique_vertices: int
    vertices_loaded: int
    load_commands: int
    geometry_bytes: int


def _build(model: Path, scratch: Path, *options: str) -> Command:
    return [POLYKILN, "build", model, "-t", "n64", "-o", scratch / "model.bin", *options]


def _measure(model: Path, scratch: Path, *options: str) -> Geometry:
    run(_build(model, scratch, *LIKE_THE_PEERS, *options))
    report = read_report(scratch / "model.bin")
    return Geometry(*(report[field.name] for field in fields(Geometry)))


def _measure_modes(model: Path, scratch: Path) -> tuple[Geometry, Geometry, Geometry]:
    return (
        _measure(model, scratch),
        _measure(model, scratch, *BEST),
        _measure(model, scratch, *BEST, "--share-flat"),
    )


def corpus(scratch: Path) -> list[Figure]:
    """Each figure is over the best peer's for that model, at `best` unless it says otherwise."""
    peer_loads, peer_commands, peer_bytes = (
        read_baseline("n64", f"best_peer_{figure}") for figure in ("loads", "vtx_cmds", "bytes")
    )
    ratios: dict[str, dict[str, float]] = {}
    rows: list[Row] = []
    for name, model in MODELS.items():
        normal, best, flat = _measure_modes(model, scratch)
        ratios[name] = {
            "floor": best.unique_vertices / peer_loads[name],
            "loads": best.vertices_loaded / peer_loads[name],
            "bytes": best.geometry_bytes / peer_bytes[name],
            "commands": best.load_commands / peer_commands[name],
            "normal loads": normal.vertices_loaded / peer_loads[name],
            "flat loads": flat.vertices_loaded / peer_loads[name],
            "flat bytes": flat.geometry_bytes / peer_bytes[name],
        }
        rows.append([name, best.triangles, best.vertices_loaded, *ratios[name].values()])
    means = {key: geometric_mean(each[key] for each in ratios.values()) for key in ratios["cat"]}
    rows.append(["geometric mean", "", "", *means.values()])
    print_table(["model", "triangles", "loaded", *means], rows)

    worst = max(each["loads"] for each in ratios.values())
    return [
        Figure("vertices loaded, `best`", means["loads"], 0.89),
        Figure("vertices loaded, `best`, on the worst model", worst, 1),
        Figure("geometry bytes, `best`", means["bytes"], 0.92),
        Figure("load commands, `best`", means["commands"], 1.5),
        Figure("vertices loaded, `normal`", means["normal loads"], 0.895),
        Figure("vertices loaded, `best --share-flat`", means["flat loads"], 0.78),
        Figure("the same on `cat`, which is wholly faceted", ratios["cat"]["flat loads"], 0.5),
    ]


def bones(scratch: Path) -> list[Figure]:
    """The corpus's animated models with no options, beside the same with `--static`."""
    rows: list[Row] = []
    worst = 0.0
    for name, model in MODELS.items():
        run(_build(model, scratch))
        posed = read_report(scratch / "model.bin")
        if "skeleton" not in posed:
            continue
        run(_build(model, scratch, "--static"))
        still = read_report(scratch / "model.bin")
        ratio = posed["vertices_loaded"] / still["vertices_loaded"]
        worst = max(worst, ratio)
        rows.append(
            [name, posed["vertices_loaded"], ratio, posed["skeleton"]["matrices"]]
            + [posed["matrix_loads"], posed["load_commands"], still["load_commands"]]
            + [posed["estimated_frame"]["rsp_ms"] / still["estimated_frame"]["rsp_ms"]]
        )
    headings = ["loaded", "over static", "matrices", "matrix loads", "load commands", "static"]
    print_table(["model", *headings, "RSP over static"], rows)
    return [Figure("vertices loaded, animated over `--static`, on the worst model", worst, 1.15)]


def microcodes(scratch: Path) -> list[Figure]:
    """Each microcode with no other option. Figures are over F3DEX2's unless they are counts."""
    rows: list[Row] = []
    same_vertices: list[float] = []
    every_model: list[float] = []
    for name, model in MODELS.items():
        reports = {}
        for microcode in ("f3d", "f3dex2", "f3dex3"):
            run(_build(model, scratch, "--microcode", microcode))
            reports[microcode] = read_report(scratch / "model.bin")
        first, second, third = reports.values()
        loaded, unique = second["vertices_loaded"], second["unique_vertices"]
        ratio = third["vertices_loaded"] / loaded
        every_model.append(ratio)
        if third["unique_vertices"] == unique:
            same_vertices.append(ratio)
        rows.append(
            [name, loaded, unique / loaded, first["vertices_loaded"] / loaded, ratio]
            + [third["unique_vertices"] / unique, third["commands"] / second["commands"]]
            + [third["estimated_frame"]["rsp_ms"] / second["estimated_frame"]["rsp_ms"]]
        )
    headings = ["F3DEX2 loaded", "floor", "F3D", "F3DEX3", "its unique", "its commands", "its RSP"]
    print_table(["model", *headings], rows)
    return [
        Figure("F3DEX3's loads, on the worst model", max(every_model), 0.999),
        Figure("the same where the vertices are the same", max(same_vertices), 1),
    ]


def generated(scratch: Path) -> list[Figure]:
    """Vertices loaded over unique vertices, which no peer can beat."""
    meshes = {
        "icosphere": shapes.icosphere(4),
        "torus": shapes.torus(10_000),
        "shuffled torus": shapes.shuffled(shapes.torus(10_000)),
        "small spheres": shapes.repeated(shapes.icosphere(1), 100),
        "faceted small icosphere": shapes.faceted(shapes.icosphere(1)),
        "faceted icosphere": shapes.faceted(shapes.icosphere(3)),
        "faceted small torus": shapes.faceted(shapes.torus(144)),
        "faceted torus": shapes.faceted(shapes.torus(4000)),
    }
    rows: list[Row] = []
    worst_faceted = 0.0
    for name, mesh in meshes.items():
        results = _measure_modes(shapes.write_glb(scratch / "model.glb", mesh), scratch)
        unique = results[0].unique_vertices
        ratios = [result.vertices_loaded / unique for result in results]
        rows.append([name, results[0].triangles, unique, *ratios])
        if name.startswith("faceted"):
            worst_faceted = max(worst_faceted, ratios[-1])
    print_table(["model", "triangles", "unique", "normal", "best", "best, flat"], rows)
    return [Figure("`best --share-flat` on the worst generated faceted model", worst_faceted, 0.5)]


def speed(scratch: Path) -> list[Figure]:
    """CPU time of the whole process. `everywhere.gltfpack` puts it beside a peer's."""
    rows: list[Row] = []
    slowest_best = 0.0
    for name, model in MODELS.items():
        commands = [_build(model, scratch), _build(model, scratch, *BEST)]
        normal, best = median_cpu_ms(commands, rounds=3)
        rows.append([name, normal, best, best / normal])
        slowest_best = max(slowest_best, best / normal)
    print_table(["model", "normal, ms", "best, ms", "over normal"], rows)
    return [Figure("time of `best` over `normal`, on the worst model", slowest_best, 30)]


def _write_torus(scratch: Path, triangle_count: int) -> Path:
    return shapes.write_glb(scratch / f"{triangle_count}.glb", shapes.torus(triangle_count))


def scaling(scratch: Path) -> list[Figure]:
    """A smooth torus from GLB. If the console cannot hold it, the refusal is what is measured."""
    small, large = 50_000, 500_000
    commands: dict[int, Command] = {}
    for count in range(large, 0, -small):
        commands[count] = _build(_write_torus(scratch, count), scratch)
        if run(commands[count], check=False).returncode == 0:
            break
    largest_built = min(commands)
    commands = {
        small: _build(_write_torus(scratch, small), scratch),
        largest_built: commands[largest_built],
        large: commands[large],
    }
    times = dict(zip(commands, median_cpu_ms(list(commands.values()), rounds=3, check=False)))
    peaks = {count: peak_megabytes(commands[count], check=False) for count in commands}
    rows: list[Row] = [
        [count, "built" if count <= largest_built else "refused", times[count], peaks[count]]
        for count in commands
    ]
    print_table(["triangles", "result", "CPU ms", "peak MB"], rows)
    return [
        Figure("time, 500,000 triangles over 50,000", times[large] / times[small], 10),
        Figure("memory, 500,000 triangles over 50,000", peaks[large] / peaks[small], 10),
        Figure("peak MB, 500,000 triangles", peaks[large], 250),
    ]


SECTIONS: list[Section] = [corpus, bones, microcodes, generated, speed, scaling]

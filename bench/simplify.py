"""The simplifier, beside meshoptimizer, Blender and gltfpack; budgets; and levels of detail."""

import shutil
from pathlib import Path
from typing import NamedTuple

from bench import shapes
from bench.corpus import CHECKOUT, MODELS
from bench.process import POLYKILN, Command, median_cpu_ms, peak_megabytes, run
from bench.report import Figure, Row, Section, print_table

BUILD = CHECKOUT / "build"
COUNT = "400"

# From Debian's assimp-testmodels. No weight of the simplifier was chosen on these.
OTHERS = {
    name: Path("/usr/share/assimp/models") / file
    for name, file in [
        ("duck", "Collada/duck.dae"),
        ("teapots", "Collada/teapots.DAE"),
        ("engine", "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"),
        ("spider", "OBJ/spider.obj"),
        ("wuson", "OBJ/WusonOBJ.obj"),
        ("building", "OBJ/regr01.obj"),
        ("house", "IFC/AC14-FZK-Haus.ifc"),
        ("faerie", "MD2/faerie.md2"),
        ("sydney", "MD2/sydney.md2"),
        ("man", "X/BCN_Epileptic.X"),
    ]
}


class Likeness(NamedTuple):
    triangles: float
    overlap: float
    overlap_from_above: float
    error: float


def program(name: str) -> Path:
    run(["cmake", "--build", BUILD, "--target", name])
    return next(BUILD.rglob(name))


def decimate_in_blender(tool: Path, scratch: Path, models: dict[str, Path]) -> dict[str, Path]:
    if not shutil.which("blender"):
        print("Blender is not installed, and is left out.\n")
        return {}
    soups = {name: scratch / f"{name}.txt" for name in models}
    for name, soup in soups.items():
        soup.write_text(run([tool, models[name]]).stdout)
    script = CHECKOUT / "bench" / "simplify_programs" / "decimate.py"
    run(["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", script, "--",
         COUNT, *soups.values()])
    return soups


def compare(scratch: Path, models: dict[str, Path], label: str) -> list[Figure]:
    tool = program("bench_simplify")
    soups = decimate_in_blender(tool, scratch, models)
    peers = ["meshoptimizer", "Blender"] if soups else ["meshoptimizer"]
    results = {}
    for name, path in models.items():
        output = run([tool, path, COUNT, *([soups[name]] if soups else [])]).stdout
        results[name] = [Likeness(*map(float, line.split())) for line in output.splitlines()]
    rows: list[Row] = [
        (name, *ours[1:], *(f"{it.triangles:.0f}, {it.overlap:.3f}, {it.error:.1f}" for it in rest))
        for name, (ours, *rest) in results.items()
    ]
    print_table(["model", "overlap", "from above", "error",
                 *(f"{peer}: triangles, overlap, error" for peer in peers)], rows)
    least = min(result[0].overlap for result in results.values())
    return [Figure(f"{label}: least overlap", least, 0.9, higher_is_better=True)] + [
        Figure(f"{label}: worst image error over {peer}'s",
               max(result[0].error / result[i].error for result in results.values()), 1)
        for i, peer in enumerate(peers, 1)
    ]


def likeness(scratch: Path) -> list[Figure]:
    """At 400 triangles, in ten views: the least overlap of silhouettes, and the error in levels."""
    return compare(scratch, MODELS, "corpus")


def untuned(scratch: Path) -> list[Figure]:
    """The same on other models."""
    if not all(path.exists() for path in OTHERS.values()):
        print("Debian's assimp-testmodels is not installed.\n")
        return []
    return compare(scratch, OTHERS, "other models")


def characters(scratch: Path) -> list[Figure]:
    """On the N64 with --lods 4, a quarter of the screen high: means over 8 sides."""
    tool = program("bench_levels")
    rows: list[Row] = []
    ratios, strays = [], 0
    for name in ["cesium_man", "knight", "spot", "fox", "cat", "bee", "snake"]:
        # The fox is modelled in centimetres.
        camera = ["--lod-near", "25", "--lod-far", "10000"] if name == "fox" else []
        blocks = {scratch / "plain.bin": ["--plain"], scratch / "ours.bin": ["--lods", "4"]}
        for block, options in blocks.items():
            run([POLYKILN, "build", MODELS[name], "-t", "n64", "--static", *options, *camera,
                 "-o", block])
        numbers = list(map(float, run([tool, *blocks]).stdout.split()))
        plain, ours, stray = numbers[:3], numbers[3:6], int(numbers[6])
        counts = (f"{plain[i]:,.0f} to {ours[i]:,.0f}" for i in (1, 2))
        rows.append((name, plain[0], ours[0], ours[0] / plain[0], *counts, stray))
        ratios.append(ours[0] / plain[0])
        strays += stray
    print_table(["model", "plain ms", "ms", "ratio", "vertices", "triangles", "strays"], rows)
    return [
        Figure("worst frame time with --lods over plain", max(ratios), 0.5),
        Figure("pixels more than one from the plain outline", strays, 0),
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


def searches(scratch: Path) -> list[Figure]:
    """CPU milliseconds of N64 builds that must give something up."""
    models = {name: MODELS[name] for name in ["cake", "spot", "floatland"]}
    models["torus"] = shapes.write_glb(scratch / "torus.glb", shapes.torus(500_000))
    limits = ["--triangles 400", "--budget 3", "--max-bytes 20000"]
    rows: list[Row] = []
    for name, path in models.items():
        build: Command = [POLYKILN, "build", path, "-t", "n64", "-o", scratch / "a.bin"]
        rows.append((name, *median_cpu_ms([[*build, *it.split()] for it in limits], rounds=1)))
    print_table(["model", *limits], rows)
    return []


SECTIONS: list[Section] = [likeness, untuned, characters, speed, searches]

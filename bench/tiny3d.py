"""Tiny3D models, beside what its own importer makes of the same sources."""

from pathlib import Path
from statistics import geometric_mean

from bench.corpus import LIKE_THE_PEERS, MODELS, SHARED, read_baseline
from bench.process import POLYKILN, Command, median_cpu_ms, read_report, run
from bench.report import Figure, Row, Section, print_table

# The importer's CPU time over gltfpack's, measured in one run.
IMPORTER_OVER_GLTFPACK = {"dungeon": 3.9, "floatland": 7.1}


def _build(name: str, scratch: Path, *options: str) -> Command:
    return [POLYKILN, "build", MODELS[name], "-o", scratch / f"{name}.t3dm", *options]


def loads(scratch: Path) -> list[Figure]:
    """Vertices loaded at `best`, over those of the importer's batches for 70 slots."""
    peer = read_baseline("n64", "tiny3d70_loads")
    rows: list[Row] = []
    ratios: list[float] = []
    for name in MODELS:
        run(_build(name, scratch, *LIKE_THE_PEERS, "--effort", "best"))
        report = read_report(scratch / f"{name}.t3dm")
        loaded = report["vertices_loaded"]
        ratios.append(loaded / peer[name])
        rows.append([name, len(report["objects"]), report["parts"], loaded, ratios[-1]])
    print_table(["model", "objects", "parts", "loaded", "over Tiny3D"], rows)
    return [Figure("vertices loaded in `.t3dm`", geometric_mean(ratios), 0.95)]


def files(scratch: Path) -> list[Figure]:
    """Default builds over the importer's own files; the dungeon has a BVH in both."""
    keys = ["bytes", "sdata_bytes", "vertices_loaded", "parts"]
    rows: list[Row] = []
    figures: list[Figure] = []
    for name, *options in [["dungeon", "--bvh"], ["snake"]]:
        run(_build(name, scratch, *options))
        ours = read_report(scratch / f"{name}.t3dm")
        theirs = read_report(SHARED / "corpus" / "tiny3d" / f"{name}.t3dm")
        rows.append([name, *(f"{ours[key]:,} / {theirs[key]:,}" for key in keys)])
        figures.append(Figure(f"`.t3dm` bytes, `{name}`", ours["bytes"] / theirs["bytes"], 1))
    print_table(["model", *keys], rows)
    return figures


def speed(scratch: Path) -> list[Figure]:
    """CPU time of the whole process, sprites included, beside `gltfpack -i IN -o OUT.glb`."""
    rows: list[Row] = []
    figures: list[Figure] = []
    for name, importer in IMPORTER_OVER_GLTFPACK.items():
        pack: Command = ["gltfpack", "-i", MODELS[name], "-o", scratch / "packed.glb"]
        ours, peer = median_cpu_ms([_build(name, scratch), pack], rounds=25)
        rows.append([name, ours, ours / peer, importer])
        figures.append(Figure(f"time over the importer's, `{name}`", ours / peer / importer, 0.5))
    print_table(["model", "ms", "over gltfpack", "the importer's"], rows)
    return figures


SECTIONS: list[Section] = [loads, files, speed]

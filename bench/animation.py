"""Clips beside Tiny3D's, and what playing them costs. TINY3D_IMPORTER names its gltf_to_t3d;
without that, only the files for `snake` in the corpus are compared."""

import os
from pathlib import Path

from bench.corpus import BUILD, MODELS, SHARED
from bench.mips import count_instructions
from bench.process import POLYKILN, Command, build_programs, median_cpu_ms, run
from bench.report import Figure, Row, Section, print_table

IMPORTER = os.environ.get("TINY3D_IMPORTER")
ANIMATED = ["snake", "bee", "knight", "fox", "cesium_man", "cat"]
TINY3D_CONVERTS = ["snake", "bee", "knight"]
DEFAULT_ERROR_PERCENT = 0.2
FRAMES = 120


def _measure(name: str, percent: float, block: Path, *peer: Path) -> list[float]:
    build_programs("bench_animation")
    output = run([BUILD / "bench_animation", MODELS[name], str(percent), block, *peer]).stdout
    return [float(word) for word in output.split()]


def _import_command(importer: str, name: str, scratch: Path) -> Command:
    return [importer, MODELS[name], scratch / f"{name}.t3dm", "--ignore-materials"]


def _tiny3d_stems(name: str, scratch: Path) -> list[Path]:
    if name == "snake":
        return [SHARED / "corpus" / "tiny3d" / name]
    if not IMPORTER or name not in TINY3D_CONVERTS:
        return []
    run(_import_command(IMPORTER, name, scratch))
    return [scratch / name]


def clips(scratch: Path) -> list[Figure]:
    """Bytes of all clips, and the worst vertex's error in percent of the model's size."""
    rows: list[Row] = []
    figures, errors = [], []
    for name in ANIMATED:
        stems = _tiny3d_stems(name, scratch)
        _, size, error, peer_error = _measure(name, DEFAULT_ERROR_PERCENT, scratch / "b", *stems)
        errors.append(error)
        peer: Row = ["", ""]
        for stem in stems:
            peer_size = sum(path.stat().st_size for path in stem.parent.glob(f"{name}.*.sdata"))
            peer = [peer_size, peer_error]
            matched = size if error <= peer_error else _measure(name, peer_error, scratch / "b")[1]
            figures.append(Figure(f"{name}: clip bytes over Tiny3D's", matched / peer_size, 0.5))
        rows.append([name, int(size), error, *peer])
    print_table(["model", "bytes", "error", "Tiny3D's bytes", "its error"], rows)
    return [*figures, Figure("worst clip error, percent", max(errors), DEFAULT_ERROR_PERCENT)]


def _count_instructions(block: Path, frames: int, makes_matrices: bool) -> int:
    macros = [f'BLOCK="{block}"', f"FRAMES={frames}", f"MAKES_MATRICES={int(makes_matrices)}"]
    sources = ["bench/animation_programs/mips.c", "runtime/common/polykiln_animation.c"]
    return count_instructions(sources, macros, block.parent)


def mips(scratch: Path) -> list[Figure]:
    """MIPS II instructions for each bone and frame, looping the first clip at 60 Hz."""
    rows: list[Row] = []
    for name in "snake", "fox", "cesium_man":
        block = scratch / f"{name}.bin"
        poses = _measure(name, DEFAULT_ERROR_PERCENT, block)[0] * FRAMES
        idle, sampled, whole = (_count_instructions(block, frames, matrices)
                                for frames, matrices in ((0, False), (FRAMES, False),
                                                         (FRAMES, True)))
        rows.append([name, round((sampled - idle) / poses), round((whole - sampled) / poses)])
    print_table(["model", "sampling", "matrices"], rows)
    return []


def compiling(scratch: Path) -> list[Figure]:
    """CPU time to build `knight` for the N64, textures included; Tiny3D's importer skips them."""
    build: Command = [POLYKILN, "build", MODELS["knight"], "-t", "n64", "-o", scratch / "k.bin"]
    commands = {"76 clips": build, "--static": [*build, "--static"]}
    if IMPORTER:
        commands["Tiny3D"] = _import_command(IMPORTER, "knight", scratch)
    times = median_cpu_ms(list(commands.values()), 3)
    print_table(["build", "ms"], list(zip(commands, times)))
    return [Figure("knight: CPU time over Tiny3D's", times[0] / times[-1], 0.5)] if IMPORTER else []


SECTIONS: list[Section] = [clips, mips, compiling]

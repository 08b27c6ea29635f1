"""The palette encoder's quality beside the best peer's, and its speed beside libimagequant's."""

import csv
from collections import defaultdict
from pathlib import Path
from statistics import mean

from bench.corpus import BUILD, SHARED
from bench.process import build_programs, run
from bench.report import Figure, Row, Section, print_table

SPEED_TARGET = 5


def _read_best_peers(entries: int) -> dict[tuple[str, str], dict[str, float]]:
    """The highest PSNR of any peer, by mode and entry type, and then by image."""
    best: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    with open(SHARED / "baselines" / "palette.tsv", newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if int(row["colours"]) == entries and not row["encoder"].startswith("proto_"):
                images = best[row["mode"], row["entry"]]
                images[row["image"]] = max(images.get(row["image"], 0), float(row["psnr_db"]))
    return best


def _quantize(
    encoder: str, vectors: str, effort: str, case: list[str], image: str
) -> tuple[float, float]:
    """The PSNR, and the call's CPU time in milliseconds."""
    program = BUILD / f"bench_palette_{encoder}"
    path = SHARED / "corpus" / "textures" / f"{image}.png"
    # Debian builds libimagequant with OpenMP, whose idle threads would count as its time.
    limits = [f"POLYKILN_SIMD={vectors}", "OMP_NUM_THREADS=1"]
    output = run(["env", *limits, program, effort, *case, path]).stdout
    _texels, psnr_db, cpu_ms = map(float, output.split())
    return psnr_db, cpu_ms


def _compare(entries: int, gain_target_db: float) -> list[Figure]:
    programs = ["bench_palette_polykiln", "bench_palette_imagequant"]
    build_programs(*programs)
    figures = []
    for (mode, entry_type), peers in _read_best_peers(entries).items():
        case, name = [mode, entry_type, str(entries)], f"{entries} colours, {mode} {entry_type}"
        results = []
        for image, peer_db in peers.items():
            normal_db, ours_ms = _quantize("polykiln", "avx512", "normal", case, image)
            _, avx2_ms = _quantize("polykiln", "avx2", "normal", case, image)
            _, peer_ms = _quantize("imagequant", "avx512", "normal", case, image)
            fast_db, _ = _quantize("polykiln", "avx512", "fast", case, image)
            best_db, _ = _quantize("polykiln", "avx512", "best", case, image)
            gains_db = [db - peer_db for db in (fast_db, normal_db, best_db)]
            results.append([*gains_db, ours_ms, avx2_ms, peer_ms])
        means = [mean(column) for column in zip(*results, strict=True)]
        rows: list[Row] = [[image, *result] for image, result in zip(peers, results, strict=True)]
        headings = ["fast, dB", "normal", "best", "normal, ms", "on AVX2", "libimagequant"]
        print_table([name, *headings], [*rows, ["mean", *means]])
        _, gain_db, _, ours_ms, avx2_ms, peer_ms = means
        figures += [
            Figure(f"{name}: dB above the best peer", gain_db, gain_target_db, True),
            Figure(f"{name}: speed over libimagequant's", peer_ms / ours_ms, SPEED_TARGET, True),
            Figure(f"{name}: the same on AVX2", peer_ms / avx2_ms, SPEED_TARGET, True),
        ]
    return figures


def four_bit(_: Path) -> list[Figure]:
    """16 colours: dB above each image's best peer, and the time to choose and map on one thread."""
    return _compare(16, 0.3)


def eight_bit(_: Path) -> list[Figure]:
    """The same for 256 colours."""
    return _compare(256, 0.15)


def cutout_bound(_: Path) -> list[Figure]:
    """16 colours on the cut-outs: dB above the best peer, beside what no palette can pass."""
    build_programs("bench_palette_polykiln", "bench_palette_bound")
    gains = {}
    for image, peer_db in _read_best_peers(16)["cutout", "RGBA5551"].items():
        path = SHARED / "corpus" / "textures" / f"{image}.png"
        bound_db = float(run([BUILD / "bench_palette_bound", "16", path]).stdout)
        case = ["cutout", "RGBA5551", "16"]
        ours_db, _ms = _quantize("polykiln", "avx512", "normal", case, image)
        gains[image] = [ours_db - peer_db, bound_db - peer_db]
    gains["mean"] = [mean(column) for column in zip(*gains.values(), strict=True)]
    print_table(["image", "normal", "bound"], [[name, *row] for name, row in gains.items()])
    return []


SECTIONS: list[Section] = [four_bit, eight_bit, cutout_bound]

"""The CMPR encoder's quality and speed, beside libsquish and stb_dxt."""

import csv
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from bench.corpus import BUILD, SHARED
from bench.process import build_programs, run
from bench.report import Figure, Row, Section, print_table

EFFORTS = ["fast", "normal", "best"]


@dataclass(frozen=True)
class Encoder:
    program: str
    effort: str = "normal"
    widest_vectors: str = "avx512"


@dataclass(frozen=True)
class Result:
    texels: float
    psnr_db: float
    cpu_ms: float


OURS = {effort: Encoder("polykiln", effort) for effort in EFFORTS}
OURS_ON_AVX2 = {f"{effort}, AVX2": Encoder("polykiln", effort, "avx2") for effort in EFFORTS}
LIBSQUISH = {"libsquish": Encoder("squish")}
STB_DXT = {"stb_dxt": Encoder("stb")}

# The peer of each effort, and how many times as fast as that it should be.
SPEED_TARGETS = {"fast": ("stb_dxt", 2), "normal": ("libsquish", 20), "best": ("libsquish", 4)}
BEST_PEER_DB = 36.60


def _read_optimum(mode: str) -> dict[str, float]:
    with open(SHARED / "baselines" / "cmpr.tsv", newline="", encoding="utf-8") as file:
        return {
            row["image"]: float(row["psnr_db"])
            for row in csv.DictReader(file, delimiter="\t")
            if row["encoder"] == "optimum" and row["mode"] == mode
        }


def _encode(encoder: Encoder, mode: str, image: str) -> Result:
    program = BUILD / f"bench_cmpr_{encoder.program}"
    path = SHARED / "corpus" / "textures" / f"{image}.png"
    limit = f"POLYKILN_SIMD={encoder.widest_vectors}"
    output = run(["env", limit, program, encoder.effort, mode, path]).stdout
    return Result(*map(float, output.split()))


def _compare(encoders: dict[str, Encoder], mode: str) -> tuple[dict[str, float], dict[str, float]]:
    """Prints and returns each encoder's mean PSNR, the optimum's too, and its texels a second."""
    programs = {f"bench_cmpr_{encoder.program}" for encoder in encoders.values()}
    build_programs(*programs)
    optimum = _read_optimum(mode)
    results: dict[str, list[Result]] = {name: [] for name in encoders}
    rows: list[Row] = []
    for image, ceiling in optimum.items():
        for name, encoder in encoders.items():
            results[name].append(_encode(encoder, mode, image))
        rows.append([image, f"{ceiling:.3f}", *(f"{r[-1].psnr_db:.3f}" for r in results.values())])

    quality = {"optimum": mean(optimum.values())}
    speed = {}
    for name, each in results.items():
        quality[name] = mean(result.psnr_db for result in each)
        speed[name] = sum(r.texels for r in each) / sum(r.cpu_ms for r in each) / 1000
    rows.append(["mean", *(f"{value:.3f}" for value in quality.values())])
    rows.append(["million texels a second", "", *speed.values()])
    print_table(["image, dB", *quality], rows)
    return quality, speed


def opaque(_: Path) -> list[Figure]:
    """Every image with its alpha ignored. Speed is the call on one thread."""
    quality, speed = _compare(OURS | OURS_ON_AVX2 | LIBSQUISH | STB_DXT, "opaque")
    figures = [
        Figure("CMPR dB, fast", quality["fast"], BEST_PEER_DB, higher_is_better=True),
        Figure("CMPR dB below the optimum, normal", quality["optimum"] - quality["normal"], 0.08),
        Figure("CMPR dB below the optimum, best", quality["optimum"] - quality["best"], 0.01),
    ]
    for name, encoder in (OURS | OURS_ON_AVX2).items():
        peer, target = SPEED_TARGETS[encoder.effort]
        ratio = speed[name] / speed[peer]
        figures.append(Figure(f"CMPR speed over {peer}'s, {name}", ratio, target, True))
    return figures


def cutout(_: Path) -> list[Figure]:
    """The images that have alpha, cut at a half. Only visible texels count."""
    quality, _speed = _compare(OURS | LIBSQUISH, "cutout")
    return [
        Figure(f"cut-out dB below the optimum, {name}", quality["optimum"] - quality[name], gap)
        for name, gap in [("normal", 0.08), ("best", 0.01)]
    ]


SECTIONS: list[Section] = [opaque, cutout]

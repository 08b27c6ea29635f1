"""Resizing beside stb_image_resize, and what fitting into TMEM makes of the corpus."""

from pathlib import Path

from bench.corpus import BUILD, MODELS, SHARED
from bench.process import build_programs, read_report, run
from bench.report import Figure, Row, Section, print_table

MIPMAPS = 0
RESIZES = [(32, 16), (32, 64), (32, MIPMAPS), (4096, 64), (4096, 1024), (4096, MIPMAPS)]


def resize(_: Path) -> list[Figure]:
    """The call on one thread, in linear light with alpha weighting and repeating edges."""
    build_programs("bench_resize")
    image = SHARED / "corpus" / "textures" / "painted_plane.png"
    rows: list[Row] = []
    ratios = []
    for side, new_side in RESIZES:
        output = run([BUILD / "bench_resize", image, str(side), str(new_side)]).stdout
        ours, peer = map(float, output.split())
        ratios.append(peer / ours)
        rows.append([f"{side} to {new_side or 'mipmaps'}", ours, peer, peer / ours])
    print_table(["sides", "polykiln, ms", "stb, ms", "times as fast"], rows)
    return [Figure("resizing speed over stb's, at worst", min(ratios), 2, higher_is_better=True)]


def _fitted_textures(model: Path, *options: str) -> list[dict[str, str | int | float]]:
    report = read_report(model, "-t", "n64", *options)
    return list(report["choices"].get("textures", []))


def tmem(_: Path) -> list[Figure]:
    """Each textured material by default, and its PSNR with `--texture-loads 1`."""
    keys = ["layout", "format", "width", "height", "loads", "psnr_db"]
    rows: list[Row] = [
        [name, *(chosen[key] for key in keys), alone["psnr_db"]]
        for name, model in MODELS.items()
        for chosen, alone in zip(
            _fitted_textures(model), _fitted_textures(model, "--texture-loads", "1"), strict=True
        )
    ]
    print_table(["model", *keys, "in one load"], rows)
    return []


SECTIONS: list[Section] = [resize, tmem]

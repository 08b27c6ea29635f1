"""Prints polykiln's figures beside their targets. It needs a release build and ../shared."""

import argparse
import sys
import tempfile
from pathlib import Path

from bench import (
    animation,
    cmpr,
    collision,
    everywhere,
    fit,
    frame,
    gx,
    gx_preview,
    letters,
    n64,
    outlines,
    painter,
    palette,
    preview,
    rdp,
    simplify,
    superfx,
    textures,
    tiny3d,
)
from bench.process import CommandFailed
from bench.report import Figure, Section, print_figures

AREAS: dict[str, list[Section]] = {
    "everywhere": everywhere.SECTIONS,
    "n64": n64.SECTIONS,
    "tiny3d": tiny3d.SECTIONS,
    "fit": fit.SECTIONS,
    "frame": frame.SECTIONS,
    "gx": gx.SECTIONS,
    "gx_preview": gx_preview.SECTIONS,
    "animation": animation.SECTIONS,
    "collision": collision.SECTIONS,
    "cmpr": cmpr.SECTIONS,
    "textures": textures.SECTIONS,
    "outlines": outlines.SECTIONS,
    "letters": letters.SECTIONS,
    "painter": painter.SECTIONS,
    "palette": palette.SECTIONS,
    "preview": preview.SECTIONS,
    "rdp": rdp.SECTIONS,
    "simplify": simplify.SECTIONS,
    "superfx": superfx.SECTIONS,
}


def main() -> None:
    sections = {
        f"{area}.{section.__name__}": section for area in AREAS for section in AREAS[area]
    }
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    choices = ", ".join([*AREAS, *sections])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{choices}; all by default")
    wanted = parser.parse_args().names or list(AREAS)
    for name in wanted:
        if name not in AREAS and name not in sections:
            parser.error(f"no benchmark is called '{name}'; choose from: {choices}")

    figures: list[Figure] = []
    for name, section in sections.items():
        if name in wanted or name.partition(".")[0] in wanted:
            print(f"## {name}\n\n{section.__doc__}\n", flush=True)
            with tempfile.TemporaryDirectory(prefix="polykiln-") as scratch:
                figures += section(Path(scratch))
    print("## Targets\n")
    print_figures(figures)


try:
    main()
except (CommandFailed, FileNotFoundError) as error:
    sys.exit(f"bench: {error}")

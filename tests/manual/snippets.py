"""Compiles the C, the assembly and the settings that a page shows."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from commands import succeeds
from pages import CHECKOUT, Passage
from stand_ins import LAST_SETTINGS, provide

# Tiny3D, a decompilation and libogc's loader come in no package.
NEEDS_FOREIGN_HEADERS = re.compile(r"\b(t3d_|GEO_|TPL_)")
IS_FOR_GX = re.compile(r"\b(pk_gx_|GX_)")
GAME = Path(__file__).resolve().parent / "console/game.h"


def check_c(passage: Passage, folder: Path) -> Iterator[str]:
    """It is a function's body, in a game that has the headers of stand_ins.MODELS_IN_C for its
    console. game.h declares whatever else the manual takes a game to have."""
    if NEEDS_FOREIGN_HEADERS.search(passage.text):
        return
    is_for_gx = bool(IS_FOR_GX.search(passage.text))
    headers = folder / "headers" / ("wii" if is_for_gx else "n64")
    lines = passage.text.splitlines()
    source = [f'#include "{header}"' for header in (GAME, *sorted(headers.glob("*.h")))]
    source += [line for line in lines if line.startswith("#include")]
    source += ["void play(void) {", *(line for line in lines if line not in source), "}"]
    (headers / "snippet.c").write_text("\n".join(source))
    console = ("-Iruntime/gx -Iruntime/gx/bare -DGAME_ON_GX" if is_for_gx
               else f"-Iruntime/n64 -I'{CHECKOUT}/tests/n64/console' -DF3DEX_GBI_2")
    yield from succeeds(passage.place, "clang -fsyntax-only -std=c11 -Wall -Wextra -Werror "
                        f"-Wno-unused -Iruntime/common {console} '{headers}/snippet.c'", folder)


def check_assembly(passage: Passage, folder: Path) -> Iterator[str]:
    """It is an excerpt of the Super FX example, which a test runs; or else it must assemble."""
    def code_of(text: str) -> str:
        return " ".join(re.sub(";.*", "", text).split())

    if code_of(passage.text) not in code_of((folder / "examples/superfx/main.s").read_text()):
        (folder / "snippet.s").write_text('.p816\n.include "polykiln.inc"\n' + passage.text)
        yield from succeeds(passage.place, "ca65 -U -I runtime/superfx snippet.s", folder)


def check_settings(passage: Passage, folder: Path) -> Iterator[str]:
    """Builds a textured triangle for each material that the settings name."""
    names = [name.replace("*", "any") for name in json.loads(passage.text).get("materials", "*")]
    for image in "snippet.png", *re.findall(r'"([^"]*\.png)"', passage.text):
        provide(folder / image)
    (folder / LAST_SETTINGS).write_text(passage.text)
    (folder / "snippet.mtl").write_text("".join(f"newmtl {name}\nmap_Kd snippet.png\n"
                                                for name in names))
    (folder / "snippet.obj").write_text(
        "mtllib snippet.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 2 0\nvt 0 2\n"
        + "".join(f"usemtl {name}\nf 1/1 2/2 3/3\n" for name in names))
    for console in "n64", "wii":
        command = f"polykiln info snippet.obj -t {console} --settings {LAST_SETTINGS}"
        yield from succeeds(passage.place, command, folder)

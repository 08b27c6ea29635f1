"""Follows each page from top to bottom in a folder of its own, as a reader would."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from commands import check_commands, check_make_rules
from pages import Page, Passage
from program import command_names, help_of
from snippets import check_assembly, check_c, check_settings
from stand_ins import lay_out_checkout

# The one block of CMake is built by tests/install.
CHECKS = {"": check_commands, "inline": check_commands, "sh": check_commands,
          "make": check_make_rules, "c": check_c, "asm": check_assembly, "json": check_settings}
UNCHECKED = "cmake", "text"


def follow(passages: list[Passage], checkout: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in checkout.iterdir():
            (folder / part.name).symlink_to(part)
        for passage in passages:
            if passage.language in CHECKS:
                yield from CHECKS[passage.language](passage, folder)
            elif passage.language not in UNCHECKED:
                yield f"{passage.place}: no check is known for a block of {passage.language}"


def help_passages(command: str) -> list[Passage]:
    lines = re.findall(r"^  (polykiln .*)", help_of(command), re.MULTILINE)
    return [Passage(f"polykiln {command} --help", line) for line in lines]


def check_examples(pages: list[Page]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        lay_out_checkout(Path(name))
        for page in pages:
            yield from follow(list(page.code()), Path(name))
        for command in command_names():
            yield from follow(help_passages(command), Path(name))

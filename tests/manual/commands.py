"""Runs the commands and the make rules that a page shows."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from pages import Passage
from program import all_options, command_names, options_in, options_of, run
from stand_ins import provide

CALLS_POLYKILN = re.compile(r"(^|[\s(/])polykiln +[a-zA-Z-]")
PLACEHOLDER = re.compile(r"\b(COMMAND|CONSOLE|FILE|IMAGE|MODEL|NAME|OUT|TEXT)\b|\[|\.\.\.")
NAMES_AN_INPUT = re.compile(r"\w\.\w|--text")
WRITES_NEXT_WORD = "-o", "--output", "--depfile"


def succeeds(place: str, command: str, folder: Path) -> Iterator[str]:
    result = run(command, folder)
    if result.returncode != 0:
        yield f"{place}: {command}\n    {(result.stderr or result.stdout).strip()}"


def provide_inputs(words: list[str], folder: Path) -> None:
    for before, word in zip(words, words[1:]):
        if before not in WRITES_NEXT_WORD:
            for stem in "first", "second":
                provide(folder / word.replace("*", stem))


def check_synopsis(place: str, line: str) -> Iterator[str]:
    """It cannot be run, but its command and its options must exist."""
    command = line.split()[1]
    if command in command_names():
        known = set(options_of(command))
    elif command == "COMMAND" or command.startswith("--"):
        known = all_options() | {"--version"}
    else:
        yield f"{place}: there is no command {command}"
        return
    for option in sorted(options_in(line) - known):
        yield f"{place}: polykiln {command} has no option {option}"


def check_viewer(place: str, line: str, folder: Path) -> Iterator[str]:
    """The viewer must get as far as its window, and `info` must build what it would show."""
    result = run(f"timeout -k 5 20 {line}", folder)
    if "no display" not in result.stderr:
        yield f"{place}: {line}\n    {result.stderr.strip()}"
    yield from succeeds(place, line.replace("view", "info -o viewed.html", 1), folder)


def check_line(place: str, line: str, folder: Path) -> Iterator[str]:
    if line.startswith(("ca65 ", "make -C examples/superfx")):
        yield from succeeds(place, line, folder)
    elif not CALLS_POLYKILN.search(line):
        return
    elif not line.startswith("polykiln "):
        yield f"{place}: this is neither a command nor part of a ```make block: {line}"
    elif PLACEHOLDER.search(line.partition(" #")[0]) or not NAMES_AN_INPUT.search(line):
        yield from check_synopsis(place, line)
    else:
        words = shlex.split(line, comments=True)
        provide_inputs(words, folder)
        yield from (check_viewer if words[1] == "view" else succeeds)(place, line, folder)


def check_commands(passage: Passage, folder: Path) -> Iterator[str]:
    for line in passage.text.replace("\\\n", " ").splitlines():
        yield from check_line(passage.place, line.strip(), folder)


def check_make_rules(passage: Passage, folder: Path) -> Iterator[str]:
    """Has make build `ship` by each pattern rule that calls polykiln, and then find it fresh."""
    rules = re.findall(r"^(\S*%\S*).*: (\S+)\n(?:\t.*\n)*?\tpolykiln ", passage.text, re.MULTILINE)
    if len(rules) != passage.text.count("\tpolykiln "):
        yield f"{passage.place}: polykiln is called outside a pattern rule"
    folder = folder / passage.place.replace("/", "-").replace(":", "-")
    for rule in rules:
        goal, source = (name.replace("%", "ship").replace("$(BUILD_DIR)", "build") for name in rule)
        provide(folder / source)
        if "mkdir" not in passage.text:
            (folder / goal).parent.mkdir(parents=True, exist_ok=True)
        (folder / "Makefile").write_text(passage.text)
        make = f"make BUILD_DIR=build DEPSDIR=. {goal}"
        yield from succeeds(passage.place, f"{make} && test -s {goal} && {make} -q", folder)

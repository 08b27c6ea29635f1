"""Running commands, and what polykiln's help says."""

import functools
import os
import re
import subprocess
from pathlib import Path


def run(command: str, folder: Path) -> subprocess.CompletedProcess[str]:
    """There is no display, so no window opens."""
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    return subprocess.run(["bash", "-e", "-o", "pipefail", "-c", command], cwd=folder, text=True,
                          capture_output=True, env=environment)


@functools.cache
def help_of(*command: str) -> str:
    return subprocess.check_output(["polykiln", *command, "--help"], text=True)


def command_names() -> list[str]:
    return re.findall(r"^  ([a-z]+)  ", help_of(), re.MULTILINE)


def options_of(command: str) -> dict[str, str]:
    """Each long option, with what stands for its value."""
    return dict(re.findall(r"^  (?:-., |    )(--[\w-]+) ?(\S*)", help_of(command), re.MULTILINE))


def all_options() -> set[str]:
    return {option for command in command_names() for option in options_of(command)}


def options_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])--[a-z][\w-]*", text))

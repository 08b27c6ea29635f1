"""Running programs, and what they cost. Times are CPU time, over all threads and children."""

import json
import resource
import shlex
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench.corpus import BUILD

POLYKILN = BUILD / "polykiln"

Command = Sequence[str | Path]


class CommandFailed(Exception):
    pass


def run(command: Command, check: bool = True) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if check and result.returncode != 0:
        raise CommandFailed(f"{shlex.join(map(str, command))}\n{result.stderr.strip()}")
    return result


def build_programs(*targets: str) -> None:
    """They then lie in BUILD."""
    run(["cmake", "--build", BUILD, "--target", *targets])


def read_report(*arguments: str | Path) -> Any:
    """What `polykiln info --json` says."""
    return json.loads(run([POLYKILN, "info", "--json", *arguments]).stdout)


def _children_cpu_ms() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (usage.ru_utime + usage.ru_stime)


def _cpu_ms(command: Command, check: bool = True) -> float:
    before = _children_cpu_ms()
    run(command, check)
    return _children_cpu_ms() - before


def median_cpu_ms(commands: Sequence[Command], rounds: int, check: bool = True) -> list[float]:
    """The commands take turns, so that a busy machine slows them alike and their ratios hold."""
    times = [[_cpu_ms(command, check) for command in commands] for _ in range(rounds)]
    return [statistics.median(taken) for taken in zip(*times)]


def least_cpu_ms(commands: Sequence[Command], rounds: int = 3) -> list[float]:
    """The best of each command's turns, which needs fewer of them than a median does."""
    times = [[_cpu_ms(command) for command in commands] for _ in range(rounds)]
    return [min(taken) for taken in zip(*times)]


def peak_megabytes(command: Command, check: bool = True) -> float:
    """A child's peak starts from its parent's size, so a small program, GNU time, is the parent."""
    errors = run(["time", "--format", "%M", *command], check).stderr
    return int(errors.split()[-1]) * 1024 / 1e6

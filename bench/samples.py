"""Builds every model in a folder for each target, and counts the refusals by their reason."""

import argparse
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from bench.process import POLYKILN, run
from bench.report import Row, print_table

OUTPUTS = {
    "N64": ("n64", "out.bin"),
    "Tiny3D": ("n64", "out.t3dm"),
    "GameCube, Wii": ("wii", "out.bin"),
    "SNES": ("snes", "out.bin"),
}

# Assimp's folders of files that are broken on purpose, or are no models.
LEFT_OUT = {"invalid", "fuzzer_data", "ParsingFiles", "SourceFiles", "ReferenceImages"}

BUILT = "built"
BUILT_WITH_CHECKER = "built with `--placeholders`, as a texture is not there"
BUILT_SIMPLIFIED = "built with `--triangles`, as it is too large for the console"
BUILT_RESIZED = "built with `--size`, as 64 units a metre do not suit it"
BUILT_CENTRED = "built with `--origin`, as it lies far from its origin"
UNEXPLAINED = "refused for another reason"

# The first reason that has one of its phrases in the message counts.
REASONS = {
    "refused: a Blender project": ["Blender project"],
    "refused: no faces with an area": ["no face", "no triangle", "0 m long"],
    "refused: its buffer is not there": ["cannot find the buffer"],
    "refused: it requires a glTF extension": ["requires the extension"],
    "refused: Assimp cannot read it, or misreads it": ["Assimp"],
    "refused: invalid glTF": [
        "out of range",
        "must be",
        "not a whole number",
        "NaN",
        "whole triangles",
        "cycle",
    ],
}

# What a refusal may advise, and the options that follow the advice.
RETRIES = [
    ("--placeholders", ["--placeholders"], BUILT_WITH_CHECKER),
    ("--triangles", ["--triangles", "150"], BUILT_SIMPLIFIED),
    ("--size", ["--size", "4096"], BUILT_RESIZED),
    ("--origin", ["--origin", "centre"], BUILT_CENTRED),
]


def find_models(folder: Path) -> list[Path]:
    patterns = run(["assimp", "listext"]).stdout.strip().split(";")
    endings = tuple(pattern.lstrip("*") for pattern in patterns)
    return sorted(
        path
        for path in folder.rglob("*")
        if path.name.lower().endswith(endings) and LEFT_OUT.isdisjoint(path.parts)
    )


def judge(model: Path, target: str, output: Path) -> tuple[str, str]:
    """The outcome, and the last message."""
    command: list[str | Path] = [POLYKILN, "build", model, "-t", target, "-o", output]
    outcome = BUILT
    while True:
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if result.returncode == 0:
            return outcome, ""
        message = result.stderr.strip().rpartition("\n")[2]
        untried = [retry for retry in RETRIES if retry[0] in message and retry[0] not in command]
        if not untried:
            break
        _, options, outcome = untried[0]
        command += options
    for reason, phrases in REASONS.items():
        if result.returncode == 1 and any(phrase in message for phrase in phrases):
            return reason, message
    return UNEXPLAINED, message


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.samples", description=__doc__)
    parser.add_argument("folder", type=Path)
    models = find_models(parser.parse_args().folder)
    counts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory(prefix="polykiln-") as scratch:
        for model in models:
            for name, (target, output) in OUTPUTS.items():
                outcome, message = judge(model, target, Path(scratch) / output)
                counts[outcome, name] += 1
                if outcome == UNEXPLAINED:
                    print(f"{name}: {message or model}", flush=True)
    rows: list[Row] = [
        [outcome, *(counts[outcome, name] for name in OUTPUTS)]
        for outcome in [BUILT, *(retry[2] for retry in RETRIES), *REASONS, UNEXPLAINED]
        if any(counts[outcome, name] for name in OUTPUTS)
    ]
    print_table([f"{len(models)} files", *OUTPUTS], rows)


if __name__ == "__main__":
    main()

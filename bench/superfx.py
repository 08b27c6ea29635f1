"""The GSU routine's time in bsnes-mercury, beside that of Yoshi's Island's routine."""

from pathlib import Path

from bench.corpus import BUILD
from bench.process import build_programs, run
from bench.report import Figure, Row, Section, print_table

GAME_CLOCKS = {48: 21_607, 96: 34_628}
TARGET_CLOCKS = {48: 10_800, 96: 17_300}


def clocks(_: Path) -> list[Figure]:
    """Master clocks a letter, for the built-in font's capitals and digits at --size 128."""
    build_programs("bench_superfx")
    output = run(["timeout", "-k", "10", "300", BUILD / "bench_superfx"]).stdout
    complexity, *lines = output.splitlines()
    print("A letter has {} vertices and {} faces.\n".format(*complexity.split()))
    rows: list[Row] = []
    figures = []
    for line in lines:
        layout, *numbers = line.split()
        scale, pixels, in_list, predicted, alone, cold, in_word = map(int, numbers)
        game = GAME_CLOCKS[scale]
        rows.append([layout, scale, pixels, game, in_word or "", in_list, predicted, alone, cold])
        target = TARGET_CLOCKS[scale] if layout == ".bin" else game
        figures.append(Figure(f"clocks, {layout} at scale {scale}", alone, target))
        error = abs(predicted / in_list - 1)
        figures.append(Figure(f"prediction's error, {layout} at scale {scale}", error, 0.05))
    ways = ["in a word", "in a list", "predicted", "a call each", "cold"]
    print_table(["layout", "scale", "pixels", "the game", *ways], rows)
    return figures


SECTIONS: list[Section] = [clocks]

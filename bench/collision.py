"""The size of a level's collision, and what a query costs on the host and on a MIPS II."""

from pathlib import Path

from bench.corpus import BUILD, MODELS
from bench.mips import count_instructions
from bench.process import build_programs, run
from bench.report import Figure, Row, Section, print_table

KINDS = ["floor", "ray", "sphere"]
MIPS_SOURCES = ["bench/collision_programs/mips.c", "runtime/common/polykiln_collision.c"]
MIPS_QUERIES = 100
RUNS = 5


def _measure(name: str, trials: list[Path]) -> list[list[float]]:
    """For the level and for its ten copies: the least of each figure, then the instructions."""
    command = [BUILD / "bench_collision", MODELS[name], *trials]
    runs = [run(command).stdout.splitlines() for _ in range(RUNS)]
    results = []
    for trial, *lines in zip(trials, *runs, strict=True):
        figures = [min(map(float, words)) for words in zip(*map(str.split, lines), strict=True)]
        for kind in range(len(KINDS)):
            macros = [f'TRIAL="{trial}"', f"KIND={kind}"]
            figures.append(count_instructions(MIPS_SOURCES, macros, trial.parent) / MIPS_QUERIES)
        results.append(figures)
    return results


def queries(scratch: Path) -> list[Figure]:
    """Queries from half a metre above the walkable area, on a level and on ten copies of it."""
    build_programs("bench_collision")
    rows: list[Row] = []
    figures = []
    for name in "dungeon", "floatland":
        one, ten = _measure(name, [scratch / "one", scratch / "ten"])
        for label, (triangles, size, tested, *costs) in (name, one), (f"{name} x 10", ten):
            rounded = [round(cost) for cost in costs]
            rows.append([label, int(triangles), size / triangles, tested, *rounded])
        growth = [large / small for small, large in zip(one[3:], ten[3:], strict=True)]
        figures += [
            Figure(f"{name}: triangles tested for a floor", one[2], 8),
            Figure(f"{name}: collision bytes a triangle", one[1] / one[0], 20),
            Figure(f"{name}: worst growth of a query's time", max(growth[:3]), 1.5),
            Figure(f"{name}: the same in MIPS instructions", max(growth[3:]), 1.5),
        ]
    units = [f"{kind} {unit}" for unit in ("ns", "MIPS") for kind in KINDS]
    print_table(["level", "triangles", "bytes each", "tested", *units], rows)
    return figures


SECTIONS: list[Section] = [queries]

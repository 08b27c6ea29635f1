"""Results, printed as Markdown tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    name: str
    measured: float
    target: float
    higher_is_better: bool = False

    @property
    def is_met(self) -> bool:
        if self.higher_is_better:
            return self.measured >= self.target
        return self.measured <= self.target


# A section works in an empty folder, prints its details and returns its headline figures.
# Its name selects it on the command line, and its docstring introduces its output.
Section = Callable[[Path], list[Figure]]

Row = Sequence[str | int | float]


def _format_cell(value: str | int | float) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.3f}" if value < 2 else f"{value:,.1f}"


def print_table(headings: Sequence[str], rows: Sequence[Row]) -> None:
    """The first column is set to the left, and the others to the right."""
    lines = [[_format_cell(value) for value in row] for row in [headings, *rows]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    for first, *others in lines:
        cells = [first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def print_figures(figures: Sequence[Figure]) -> None:
    rows: list[Row] = [
        (
            figure.name,
            f"at {'least' if figure.higher_is_better else 'most'} {figure.target:g}",
            figure.measured,
            "met" if figure.is_met else "MISSED",
        )
        for figure in figures
    ]
    print_table(["figure", "target", "measured", "result"], rows)

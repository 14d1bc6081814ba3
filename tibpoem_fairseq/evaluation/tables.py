"""Figures with their protocol, as text and as Markdown."""

import textwrap
from dataclasses import dataclass

from .bootstrap import Estimate

Cell = Estimate | float | str | None


def _shown(value: Cell) -> str:
    return "-" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


@dataclass
class Table:
    name: str
    protocol: str
    rows: dict[str, dict[str, Cell]]

    def _grid(self) -> list[list[str]]:
        measures = list(dict.fromkeys(measure for row in self.rows.values() for measure in row))
        body = [[name, *(_shown(row.get(measure)) for measure in measures)] for name, row in self.rows.items()]
        return [["", *(measure.replace("_", " ") for measure in measures)], *body]

    def _caption(self) -> str:
        return textwrap.fill(f"Protocol: {self.protocol}.", 110)

    def text(self) -> str:
        grid = self._grid()
        if len(grid[0]) > len(grid):
            grid = list(map(list, zip(*grid, strict=True)))
        first, *widths = (max(map(len, column)) for column in zip(*grid, strict=True))
        rows = (
            " ".join(
                [" ", name.ljust(first), *(cell.rjust(width + 2) for cell, width in zip(cells, widths, strict=True))]
            )
            for name, *cells in grid
        )
        return "\n".join([self.name.capitalize(), self._caption(), *rows, ""])

    def markdown(self) -> str:
        head, *body = self._grid()
        rows = (f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))
        return "\n".join([f"## {self.name}", "", self._caption(), "", *rows, ""])

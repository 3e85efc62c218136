"""The results as a table for the terminal."""

from collections.abc import Sequence
from dataclasses import astuple

from rich import box
from rich.table import Column, Table

from summarizer.evaluation.budgets import COUNTINGS, PERCENT
from summarizer.evaluation.metrics import Row

_FIGURES = ("F", "Prec.", "Recall", "Pyramid", "R-1", "R-2", "Controv.")
_NOTES = {
    "brief-refitted": "brief-refitted learns from the gold summaries, which BugSum does not. Users get brief.",
    "quoted:BugSum": "quoted: the figures that the BugSum paper gives. They were not measured here.",
}


def tables(rows: Sequence[Row]) -> list[Table | str]:
    """One table for each data set and budget, and then what a reader must know of the rows."""
    found: list[Table | str] = []
    for dataset in dict.fromkeys(row.dataset for row in rows):
        for counting in COUNTINGS:
            columns = (Column(name, justify="right") for name in _FIGURES)
            method = Column(f"{dataset}, {PERCENT}% of {counting}", overflow="fold")
            table = Table(method, *columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
            for row in rows:
                if (row.dataset, row.budget) == (dataset, counting):
                    table.add_row(row.method, *map(cell, astuple(row)[-len(_FIGURES) :]))
            found += [table] * bool(table.rows)
    return found + [note for method, note in _NOTES.items() if any(row.method == method for row in rows)]


def cell(figure: float | None) -> str:
    """A count as it is, a share to three places, and a dash for what the data set cannot give."""
    return "-" if figure is None else f"{figure:.3f}" if isinstance(figure, float) else str(figure)

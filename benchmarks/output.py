"""The tables and plots that benchmarks make for the docs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure


RESAMPLES = 2000


def figure(per_thread: list[list[float]]) -> str:
    """The mean of all observations, and its interval from resampling whole threads."""
    sums, counts = np.array([(sum(values), len(values)) for values in per_thread], float).T
    if not counts.any():
        return "–"
    draws = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    low, high = np.percentile(sums[draws].sum(1) / counts[draws].sum(1).clip(1), [2.5, 97.5])
    digits = 0 if high > 10 else 2
    return f"{sums.sum() / counts.sum():.{digits and 3}f} ({low:.{digits}f}–{high:.{digits}f})"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """In Markdown."""
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


def save_svg(figure: "Figure", path: Path) -> None:
    """With no date and no random ids, the same figures give the same file."""
    from matplotlib import rc_context

    with rc_context({"svg.hashsalt": path.stem, "svg.fonttype": "none"}):
        figure.savefig(path, format="svg", metadata={"Date": None})

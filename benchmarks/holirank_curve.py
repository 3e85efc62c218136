"""`holirank` against plain LexRank, at the paper's summary sizes, on the keyed threads that hold code.

python -m benchmarks.holirank_curve DATA [--plot docs/holirank-curve.svg]
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from benchmarks.output import save_svg, table
from summarizer.errors import BugbriefError
from summarizer.extracts import Extract, ranked, units_of
from summarizer.holirank.meta import Meta, meta_of
from summarizer.holirank.method import centrality
from summarizer.holirank.names import Names
from summarizer.summary import Request
from summarizer.text.posts import Post, read_posts
from summarizer.thread import Thread
from summarizer.training.keys import Key, Span, read_records

Floats = NDArray[np.float64]

PERCENTS = (5, 10, 15, 25, 35, 50)
MEASURES = ("Precision", "Key facts stated")
METHODS: dict[str, Callable[[list[Meta]], Floats]] = {
    "holirank": centrality,
    "LexRank": lambda units: centrality([Meta(unit.terms, Names()) for unit in units]),
    "random": lambda units: np.random.default_rng(len(units)).random(len(units)),
}


def holds_code(thread: Thread) -> bool:
    return any(unit.kind != "text" for unit in units_of(read_posts(thread)))


def covering(posts: Sequence[Post], spans: Sequence[Span]) -> set[int]:
    """The units that share at least half of their own or a span's length with it."""
    places = [(post.comment.number, unit.start, unit.end) for post in posts for unit in post.units]
    return {
        at
        for at, (comment, first, last) in enumerate(places)
        for number, start, end in spans
        if number == comment and 2 * (min(end, last) - max(start, first)) >= min(end - start, last - first)
    }


def measure(thread: Thread, key: Key) -> Floats:
    """One figure for each method, measure and size."""
    posts = read_posts(thread)
    units = [meta_of(unit, thread.markup) for unit in units_of(posts)]
    facts = [covering(posts, fact.evidence) for fact in key.facts]
    golden = covering(posts, [claim.span for claim in key.claims]).union(*facts)
    figures = np.zeros((len(METHODS), len(MEASURES), len(PERCENTS)))
    for row, score in enumerate(METHODS.values()):
        ranking = ranked(score(units))
        for column, percent in enumerate(PERCENTS):
            chosen = set(Extract(Request(thread, percent=percent), posts).choose(ranking))
            stated = sum(not chosen.isdisjoint(fact) for fact in facts)
            figures[row, :, column] = len(chosen & golden) / len(chosen), stated / len(facts)
    return figures


def print_tables(figures: Floats) -> None:
    """Means over threads, and the 95% interval of the paired difference."""
    lead = figures[:, 0] - figures[:, 1]
    margins = 1.96 * lead.std(0, ddof=1) / np.sqrt(len(figures))
    for at, name in enumerate(MEASURES):
        methods = zip(METHODS, figures.mean(0)[:, at], strict=True)
        rows = [[method, *(f"{mean:.3f}" for mean in means)] for method, means in methods]
        gaps = zip(lead.mean(0)[at], margins[at], strict=True)
        rows.append(["holirank − LexRank", *(f"{gap:+.3f} ± {margin:.3f}" for gap, margin in gaps)])
        print(table([name, *(f"{percent}%" for percent in PERCENTS)], rows), end="\n\n")


def plot(figures: Floats, path: Path) -> None:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for at, axes in enumerate(figure.subplots(1, len(MEASURES))):
        for method, means, style in zip(METHODS, figures.mean(0)[:, at], ("o-", "s--", "k:"), strict=True):
            axes.plot(PERCENTS, means, style, label=method)
        axes.set(title=MEASURES[at], xlabel="Size of the summary, in % of the units", xticks=PERCENTS, ylim=(0, None))
        axes.legend()
    save_svg(figure, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the data folder, with threads/keyed.jsonl and threads/key.jsonl")
    parser.add_argument("--plot", type=Path, help="an SVG file to draw the curves in")
    arguments = parser.parse_args()
    try:
        keys = {key.id: key for key in read_records(arguments.data / "threads/key.jsonl", Key)}
        keyed = list(read_records(arguments.data / "threads/keyed.jsonl", Thread))
    except BugbriefError as error:
        sys.exit(str(error))
    figures = np.array([measure(thread, keys[thread.id]) for thread in keyed if holds_code(thread)])
    print(f"{len(figures)} of {len(keyed)} keyed threads hold code, XML or a log.\n")
    print_tables(figures)
    if arguments.plot:
        plot(figures, arguments.plot)


if __name__ == "__main__":
    main()

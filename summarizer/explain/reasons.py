"""Adds the explanation to a finished summary, so that asking for one can never change the lines.

A unit is named by its position in `units_of(posts)`.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from summarizer.explain.ratings import firmest
from summarizer.extracts import Extract
from summarizer.summary import Item, Judgment, Rating, Reason, Request, Summary


class Grounds(NamedTuple):
    """A method's own account of one line."""

    why: str
    scores: Mapping[str, float]
    judgments: tuple[Judgment, ...]


def explained(
    summary: Summary,
    request: Request,
    units: tuple[Rating, ...],
    grounds: Callable[[Item, list[int]], Grounds],
    units_of: Mapping[tuple[int, str], list[int]],
) -> Summary:
    """The summary with `units`, and with a reason for each line.

    `units_of` gives the units behind a line, by its comment's number and its text. `grounds` gets the line and those.
    """

    def with_reason(item: Item) -> Item:
        quoted = units_of[item.comment, item.text]
        best = min((units[at] for at in quoted), key=lambda unit: unit.rank)
        why, own, judgments = grounds(item, quoted)
        scores = {"importance": best.importance, "believability": item.believability}
        reason = Reason(
            why=f"Its comment is pinned. {why}" if item.comment in request.pinned else why,
            units=tuple(quoted),
            rank=best.rank,
            scores=scores | {name: round(score, 2) for name, score in own.items()},
            judgments=judgments,
        )
        return item.model_copy(update={"reason": reason})

    return summary.model_copy(update={"items": tuple(map(with_reason, summary.items)), "units": units})


def explained_extract(
    summary: Summary, request: Request, extract: Extract, units: tuple[Rating, ...], why: str
) -> Summary:
    """Explain the last summary that `extract` made. `why` says what the method looks for in a unit."""
    ranking = sorted(range(len(units)), key=lambda at: units[at].rank)
    required = extract.choose(ranking, ())

    def grounds(item: Item, quoted: list[int]) -> Grounds:
        side = "report" if item.section == "problem" else "replies"
        always = not set(quoted).isdisjoint(required) and item.comment not in request.pinned
        said = f"A summary always quotes the {side}, and this is the best unit there that fits." if always else why
        return Grounds(said, {}, firmest(one for at in quoted for one in units[at].judgments))

    return explained(summary, request, units, grounds, extract.quoted)

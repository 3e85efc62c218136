"""Lay the corrections over a finished summary. No other line moves, so putting one right makes no other wrong."""

from summarizer.corrections.matching import touches
from summarizer.summary import SECTIONS, Item, Reason, Request, Summary, says_enough
from summarizer.text.cues import offers_fix
from summarizer.trust.marks import is_reporter


def corrected(summary: Summary, request: Request) -> Summary:
    corrections = request.corrections
    if not any(corrections):
        return summary
    comments = {comment.number: comment for comment in request.thread.comments}
    kept, overturned = (
        [
            _unmarked(one, request)
            for one in lines
            if not touches(one.text, comments[one.comment], corrections.displaced)
        ]
        for lines in (summary.items, summary.overturned)
    )
    pinned = (_explained(pin.item, summary, request) for pin in corrections.pins)
    items = sorted([*pinned, *kept], key=_place)
    has_fix = any(item.section == "solution" for item in items)
    update = {
        "items": tuple(items),
        "overturned": tuple(item for item in overturned if item.reply),
        "sure": (summary.sure or bool(corrections.pins)) and says_enough(items),
        "unsolved": summary.unsolved and not (has_fix or corrections.fix_known),
    }
    return summary.model_copy(update=update)


def _place(item: Item) -> tuple[int, bool, bool, bool]:
    return SECTIONS.index(item.section), item.pinned == "note", item.certainty != "decided", bool(item.certainty)


def _unmarked(item: Item, request: Request) -> Item:
    """The line less the marks that were taken off, under the heading that it has without them."""
    comments = {comment.number: comment for comment in request.thread.comments}
    source, corrections = comments[item.comment], request.corrections
    both = touches(item.text, source, corrections.unmarked)
    tick, cross = (
        reply is not None
        and (both or touches(reply.text, comments[reply.comment], [*corrections.unmarked, *corrections.dropped]))
        for reply in (item.confirmation, item.reply)
    )
    if tick:
        item = item.model_copy(update={"confirmation": None, "confirmed_by": ()})
    if cross:
        item = item.model_copy(update={"reply": None, "disputed_by": ()})
    moves = cross and item.section == "disputed"
    if moves:
        item = item.model_copy(update={"section": "solution" if offers_fix(item.text) else "cause"})
    backed = source.role == "maintainer" or is_reporter(source, request.thread) or source.number in request.pinned
    if (moves or (tick and not backed)) and item.section in ("cause", "solution"):
        item = item.model_copy(update={"certainty": "suggested"})
    return item


def _explained(item: Item, summary: Summary, request: Request) -> Item:
    words = [each for pin in request.corrections.pins if pin.item is item for each in pin.words]
    units = {
        at: unit
        for at, unit in enumerate(summary.units or ())
        if any(each.meets((unit.comment, unit.start, unit.end)) for each in words)
    }
    if not units:
        return item
    best = min(units.values(), key=lambda unit: unit.rank)
    scores = {"importance": best.importance}
    reason = Reason(why="A maintainer chose it.", units=tuple(units), rank=best.rank, scores=scores, judgments=())
    return item.model_copy(update={"reason": reason})

"""From a checked answer to a reading."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from summarizer.readers.llm.answer import Answer, Picked
from summarizer.readers.llm.excerpt import Excerpt
from summarizer.readers.reading import SECTION_OF_FACT, VERDICTS, Link, Reading, Statement, blank
from summarizer.summary import Request
from summarizer.text.passages import Passages
from summarizer.text.posts import words_of

_SURE = 0.95  # The model gives no chances, so all that it says counts alike.
_UNREAD = 0.5
_SPARE = 0.25  # A further problem or status line adds so little that it is shown only in place of the first.
_MOST_UNITS = 20


def reading_of(answer: Answer, excerpt: Excerpt, request: Request) -> Reading:
    discussion, passages = excerpt.discussion, Passages(excerpt.discussion)
    unit_of, post_of = {entry.id: entry.unit for entry in excerpt.entries}, discussion.post_of
    picks = [(_statement(line, unit_of), line.held == "refuted") for line in answer.lines]
    # "Cannot reproduce" does not make a report a false claim.
    reported = {unit for pick, _ in picks if pick.section in ("problem", "reproduction") for unit in pick.units}
    links = [
        Link(post_of[reply], post_of[claim], 1 if one.says == "confirms" else -1, 1.0, {claim: 1.0}, reply)
        for one in dict.fromkeys(answer.judgments)
        for claim, reply in [(unit_of[one.claim], unit_of[one.reply])]
        if claim not in reported
    ]
    reading, statements, unfit = blank(discussion), list[Statement](), list[Statement]()
    # What is disputed and not picked may still be a line of the standing summary.
    reading.verdict[[unit for link in links if link.sign < 0 for unit in link.about], VERDICTS.index("refuted")] = 1
    for pick, refuted in picks:
        if not (fitted := _fitted(pick, passages, excerpt.title if pick.section == "problem" else "")):
            unfit += [] if refuted else [pick]
            continue
        is_spare = pick.section in ("problem", "status") and any(one.section == pick.section for one in statements)
        reading.fact[fitted.units.start, SECTION_OF_FACT.index(pick.section)] = _SPARE if is_spare else _SURE
        statements.append(fitted)
        signs = {link.sign for link in links if not link.about.keys().isdisjoint(pick.units)}
        verdicts = {"confirmed": 1 in signs and not refuted, "refuted": refuted, "mixed": -1 in signs and not refuted}
        reading.verdict[pick.units] = [verdicts[name] for name in VERDICTS]
    pinned = {
        post.comment.number: _for_pin(discussion.units_of(at), statements, passages)
        for at, post in enumerate(discussion.posts)
        if post.comment.number in request.pinned
    }
    unsolved = answer.unsolved and all(refuted for pick, refuted in picks if pick.section == "solution")
    return replace(
        reading, links=links, statements=statements, pinned=pinned, topic=answer.topic, unsolved=unsolved, unfit=unfit
    )


def _statement(line: Picked, unit_of: Mapping[str, int]) -> Statement:
    held = "suggested" if line.held == "refuted" else line.held
    return Statement(line.units(unit_of), line.section, confidence=_SURE, held=held)


def _fitted(pick: Statement, passages: Passages, title: str = "") -> Statement | None:
    """Models count words badly. A pick that is too long for a line loses its end.

    Given a `title`, it loses its start instead where that keeps more of the title's words.
    """
    lengths = range(min(len(pick.units), _MOST_UNITS), 0, -1)
    ends = ((pick.units[:length] for length in lengths), (pick.units[-length:] for length in lengths))
    named, shared = set(words_of(title)), dict[range, int]()
    for runs in ends[: 1 + bool(title)]:
        for run in runs:
            if passage := passages.of(run):
                shared[run] = len(named.intersection(words_of(passage.quotation.text)))
                break
    return replace(pick, units=max(shared, key=shared.__getitem__)) if shared else None


def _for_pin(units: range, statements: list[Statement], passages: Passages) -> list[Statement]:
    """A pin holds though the model passed the comment over."""
    picked = [one for one in statements if one.units.start in units]
    openings = (
        _fitted(Statement(units[at : at + 3], "status", confidence=_UNREAD), passages) for at in range(len(units))
    )
    return picked or list(islice(filter(None, openings), 1))

"""From a checked answer to a reading."""

from dataclasses import replace
from itertools import islice

from summarizer.readers.llm.answer import Answer
from summarizer.readers.llm.excerpt import Excerpt
from summarizer.readers.reading import FACTS, SECTION_OF_FACT, VERDICTS, Link, Reading, Statement, blank
from summarizer.summary import Request
from summarizer.text.discussion import Discussion
from summarizer.text.passages import Passages

_SURE = 0.95  # The model gives no chances, so all that it says counts alike.


def reading_of(answer: Answer, excerpt: Excerpt, request: Request) -> Reading:
    discussion, passages = excerpt.discussion, Passages(excerpt.discussion)
    unit_of, post_of = {entry.id: entry.unit for entry in excerpt.entries}, discussion.post_of
    picks = [Statement(range(unit_of[line.first], unit_of[line.last] + 1), line.section) for line in answer.lines]
    # "Cannot reproduce" does not make a report a false claim.
    reported = {unit for pick in picks if pick.section in ("problem", "reproduction") for unit in pick.units}
    links = [
        Link(post_of[reply], post_of[claim], 1 if one.says == "confirms" else -1, 1.0, {claim: 1.0}, reply)
        for one in dict.fromkeys(answer.judgments)
        for claim, reply in [(unit_of[one.claim], unit_of[one.reply])]
        if claim not in reported
    ]
    reading = blank(discussion)
    for pick in picks:
        fact = FACTS.index("solution") if pick.section == "disputed" else SECTION_OF_FACT.index(pick.section)
        reading.fact[pick.units.start, fact] = reading.worth[pick.units.start, fact] = _SURE
        signs = {link.sign for link in links if not link.about.keys().isdisjoint(pick.units)}
        if pick.section == "disputed" or signs:
            verdict = "refuted" if pick.section == "disputed" else "mixed" if -1 in signs else "confirmed"
            reading.verdict[pick.units, VERDICTS.index(verdict)] = 1.0
        if pick.section != "disputed" and 1 in signs:
            reading.verdict[pick.units, VERDICTS.index("confirmed")] = 1.0
    statements = [fitted for pick in picks if (fitted := _fitted(pick, discussion, passages))]
    pinned = {
        post.comment.number: _for_pin(discussion.units_of(at), statements, discussion, passages)
        for at, post in enumerate(discussion.posts)
        if post.comment.number in request.pinned
    }
    return replace(reading, links=links, statements=statements, pinned=pinned)


def _fitted(pick: Statement, discussion: Discussion, passages: Passages) -> Statement | None:
    """Models count words badly, so a pick that is too long for one line loses its last passages."""
    for stop in reversed(pick.units):
        run = range(pick.units.start, stop + 1)
        if passages.of(run) and not discussion.units[stop].text.endswith(":"):
            return replace(pick, units=run)
    return None


def _for_pin(units: range, statements: list[Statement], discussion: Discussion, passages: Passages) -> list[Statement]:
    """A pin holds though the model passed the comment over."""
    picked = [one for one in statements if one.units.start in units]
    openings = (_fitted(Statement(units[at : at + 3], "status"), discussion, passages) for at in range(len(units)))
    return picked or list(islice(filter(None, openings), 1))

"""Says what the network made of each unit, and why each line of a summary was chosen."""

from collections.abc import Collection

from summarizer.brief.network import CLAIMS, FACTS
from summarizer.brief.passages import Passages
from summarizer.brief.ranking import scores
from summarizer.brief.reading import Reading
from summarizer.brief.trust import may_confirm
from summarizer.brief.tuning import Tuning
from summarizer.brief.verdicts import Jury, Verdict, Witness
from summarizer.discussion import read_posts
from summarizer.explaining import Grounds, explained, explained_extract, firmest, judgment, rate
from summarizer.explanation import Judgment
from summarizer.summary import Item, Request, Section, Summary

_FAINT = 0.1
_STATES: dict[Section, str] = {
    "problem": "It states the problem",
    "reproduction": "It tells how to reproduce the problem",
    "cause": "It names a cause",
    "solution": "It offers a fix or a workaround",
    "status": "It tells how things stand",
    "disputed": "The thread speaks against it, so it is shown as a warning",
}
_BY_SHARE = "It is among the units most likely to state a fact that the replies leave standing."


def explain(summary: Summary, reading: Reading, request: Request) -> Summary:
    """The summary with its explanation. Units that the network did not read have no importance."""
    posts, graph, court = read_posts(request.thread), reading.graph, _Court(reading, request)
    row_of = {
        (graph.posts[post].comment.number, unit.start): row
        for row, (post, unit) in enumerate(zip(graph.post_of, graph.units, strict=True))
    }
    rows = [row_of.get((post.comment.number, unit.start)) for post in posts for unit in post.units]
    merit = scores(reading).tolist()
    heard = {at: found for at, row in enumerate(rows) if row is not None and (found := court.hear(row))}
    units = rate(
        posts,
        [0.0 if row is None else merit[row] for row in rows],
        [heard[at][0] if at in heard else 1.0 for at in range(len(rows))],
        {at: judgments for at, (_, judgments) in heard.items()},
    )
    if request.percent:
        return explained_extract(summary, request, posts, units, _BY_SHARE)

    def grounds(item: Item, quoted: list[int]) -> Grounds:
        read = [row for at in quoted if (row := rows[at]) is not None]
        return court.grounds(item, range(read[0], read[-1] + 1) if read else range(0))

    return explained(summary, request, units, grounds)


class _Court:
    """Puts the jury's verdicts into the explanation's terms. Units are named by their rows in the reading."""

    def __init__(self, reading: Reading, request: Request) -> None:
        self._reading, self._request, self._graph = reading, request, reading.graph
        self._passages, self._jury = Passages(reading), Jury(reading, Tuning())
        self._judged = {link.target for link in reading.links}

    def hear(self, row: int) -> tuple[float, tuple[Judgment, ...]] | None:
        """A unit's believability and the judgments on it, or None if no reply judges its comment."""
        if self._graph.post_of[row] not in self._judged or not (passage := self._passages.of(range(row, row + 1))):
            return None
        verdict = self._jury.verdict(passage)
        return verdict.believability, self._judgments(
            verdict, set() if self._request.percent else self._marks(row, verdict)
        )

    def grounds(self, item: Item, rows: range) -> Grounds:
        why = _STATES[item.section] + (", and the thread bears it out." if item.confirmed_by else ".")
        if not (passage := self._passages.of(rows)):
            return Grounds(why, {}, ())
        verdict = self._jury.verdict(passage)
        chances = {
            "fact": float(1 - (1 - self._reading.fact[rows].sum(1)).prod()),
            "clarity": passage.clarity,
            "confirmed": verdict.confirmed,
            "refuted": verdict.refuted,
        }
        marks = {(1, number) for number in item.confirmed_by} | {(-1, number) for number in item.disputed_by}
        return Grounds(why, chances, self._judgments(verdict, marks))

    def _marks(self, row: int, verdict: Verdict) -> set[tuple[int, int]]:
        """The sign and number of each mark that a unit would have as a line: ✓ needs a claim, and ✗ words to show."""
        is_claim = FACTS[int(self._reading.fact[row].argmax())] in CLAIMS
        marks = {(1, one.comment.number) for one in verdict.confirmed_by if is_claim and self._vouches_for_all(one)}
        return marks | {(-1, one.comment.number) for one in verdict.disputed_by if self._judgment(one, -1).text}

    def _judgments(self, verdict: Verdict, marks: Collection[tuple[int, int]]) -> tuple[Judgment, ...]:
        return firmest(
            self._judgment(one, sign, marked=marked)
            for sign, witnesses in ((1, verdict.supporters), (-1, verdict.opponents))
            for one in witnesses
            if (marked := (sign, one.comment.number) in marks) or one.sure >= _FAINT
        )

    def _judgment(self, witness: Witness, sign: int, *, marked: bool = False) -> Judgment:
        words = self._graph.units[witness.link.source]
        return judgment(witness.comment, words, sign * witness.sure, self._request, marked=marked)

    def _vouches_for_all(self, witness: Witness) -> bool:
        """A unit is shown amid its comment, where a ✓ on "Run this." would seem to cover the command below it."""
        claim, words = self._graph.posts[witness.link.target].comment, self._graph.units[witness.link.source].text
        return may_confirm(witness.comment, words, claim, claim.body, self._graph.thread)

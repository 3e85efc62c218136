"""Says what the reader made of each unit, and why each line of a summary was chosen."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from summarizer.brief.candidates import Candidate
from summarizer.brief.ranking import scores
from summarizer.brief.replies import Assessment, Replies, Stance
from summarizer.brief.tuning import Tuning
from summarizer.explain.ratings import firmest, judgment, rate
from summarizer.explain.reasons import Grounds, explained, explained_extract
from summarizer.extracts import Extract
from summarizer.readers.reading import CLAIMS, FACTS, SECTION_OF_FACT, Link, Reading
from summarizer.summary import Item, Judgment, Rating, Request, Section, Summary
from summarizer.text.passages import Passages
from summarizer.text.posts import Post, read_posts
from summarizer.text.references import find_references
from summarizer.trust.rules import may_quote

_FAINT = 0.1
_FOLLOWING = 2
_READ = 5000
_STATES: dict[Section, str] = {
    "problem": "It states the problem",
    "reproduction": "It tells how to reproduce the problem",
    "cause": "It names a cause",
    "solution": "It offers a fix or a workaround",
    "status": "It tells how things stand",
    "disputed": "The thread speaks against it, so it is shown as a warning",
}
_BY_SHARE = "It is among the units most likely to state a fact that the replies leave standing."


def explain(summary: Summary, lines: Sequence[Candidate], reading: Reading, request: Request) -> Summary:
    """The summary of `lines`, with its explanation."""
    posts, account = read_posts(request.thread), _Account(reading, request)
    places, units = reading.discussion.places_in(posts), account.ratings(posts)
    line_of = {(line.comment, line.passage.quotation.text): line for line in lines}
    quoted = {key: [places[unit] for unit in line.passage.units] for key, line in line_of.items()}
    return explained(
        summary, request, units, lambda item, _: account.of_line(item, line_of[item.comment, item.text]), quoted
    )


def explain_share(summary: Summary, extract: Extract, reading: Reading, request: Request) -> Summary:
    """The same for a summary that is a share of the units."""
    return explained_extract(summary, request, extract, _Account(reading, request).ratings(extract.posts), _BY_SHARE)


def _at_quoted_claims(reading: Reading) -> Reading:
    """A reply that quotes one of a comment's claims judges that one, whichever the reader guessed."""
    discussion = reading.discussion
    quoted: dict[tuple[int, int], list[int]] = {}
    for found in find_references(discussion.posts, numbered=False):
        claims, reply = discussion.units_of(found.target), discussion.units_of(found.reply)
        for source in found.sources if found.quoted else ():
            quoted.setdefault((reply[source], found.target), []).extend(claims[at] for at in found.quoted)

    def moved(link: Link) -> Link:
        claims = quoted.get((link.source, link.target))
        if not claims or not link.about or link.claim in claims:
            return link
        claim = max(claims, key=lambda unit: link.about.get(unit, 0.0))
        return replace(link, about={claim: link.about[link.claim]})

    return replace(reading, links=[moved(link) for link in reading.links])


class _Account:
    """Puts what the replies make of units and lines into the explanation's terms."""

    def __init__(self, reading: Reading, request: Request) -> None:
        self._reading, self._request, self._discussion = reading, request, reading.discussion
        self._passages, self._replies = Passages(reading.discussion), Replies(_at_quoted_claims(reading), Tuning())

    def ratings(self, posts: list[Post]) -> tuple[Rating, ...]:
        """One for each unit of the thread's `posts`. Those that were not read have no importance."""
        places, size = self._discussion.places_in(posts), sum(len(post.units) for post in posts)
        merit = dict(zip(places, scores(self._reading).tolist(), strict=True))
        judged = {place: found for unit, place in enumerate(places) if (found := self._of_unit(unit))}
        return rate(
            posts,
            [merit.get(at, 0.0) for at in range(size)],
            [judged[at][0] if at in judged else 1.0 for at in range(size)],
            {at: judgments for at, (_, judgments) in judged.items()},
        )

    def _of_unit(self, unit: int) -> tuple[float, tuple[Judgment, ...]] | None:
        """A unit's believability and the judgments on it, or None if no reply bears on it."""
        if not self._replies.judges(unit) or not (passage := self._passages.of(range(unit, unit + 1), widen=False)):
            return None
        found = self._replies.assess(passage, SECTION_OF_FACT[int(self._reading.fact[unit].argmax())])
        return found.believability, self._judgments(found, set() if self._request.percent else self._marks(unit, found))

    def of_line(self, item: Item, line: Candidate) -> Grounds:
        why = _STATES[item.section] + (", and the thread bears it out." if item.confirmed_by else ".")
        chances = {
            "fact": float(1 - (1 - self._reading.fact[line.passage.units].sum(1)).prod()),
            "clarity": line.clarity,
            "confirmed": line.assessment.confirmed,
            "refuted": line.assessment.refuted,
        }
        marks = {(1, number) for number in item.confirmed_by} | {(-1, number) for number in item.disputed_by}
        return Grounds(why, chances, self._judgments(line.assessment, marks))

    def _marks(self, unit: int, found: Assessment) -> set[tuple[int, int]]:
        """The sign and number of each mark that a unit would have as a line: ✓ needs a claim, and ✗ words to show."""
        is_claim = FACTS[int(self._reading.fact[unit].argmax())] in CLAIMS
        confirming = (
            found.confirmed_by if found.confirmed_by and is_claim and self._may_bear_a_tick(unit, found) else []
        )
        marks = {(1, one.comment.number) for one in confirming}
        return marks | {(-1, one.comment.number) for one in found.disputed_by if self._judgment(one, -1).text}

    def _judgments(self, found: Assessment, marks: Collection[tuple[int, int]]) -> tuple[Judgment, ...]:
        return firmest(
            self._judgment(one, sign, marked=marked)
            for sign, stances in ((1, found.supporters), (-1, found.opponents))
            for one in stances
            if (marked := (sign, one.comment.number) in marks) or one.sure >= _FAINT
        )

    def _judgment(self, stance: Stance, sign: int, *, marked: bool = False) -> Judgment:
        source, reply = stance.link.source, self._discussion.units_of(stance.link.reply)
        words = self._discussion.units[source : min(reply.stop, source + 1 + _FOLLOWING * marked)]
        return judgment(stance.comment, words, sign * stance.sure, self._request, marked=marked)

    def _may_bear_a_tick(self, unit: int, found: Assessment) -> bool:
        """A unit is shown amid its comment, where a ✓ on "Run this." would seem to cover the command below it."""
        claim, vouched = self._discussion.comment_of(unit), self._replies.vouched_for(found)
        return may_quote(claim.body[:_READ], claim, self._discussion.thread, vouched=vouched)

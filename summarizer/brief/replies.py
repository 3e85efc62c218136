"""What the replies make of a passage: how believable it is, and who surely confirms or disputes it."""

import re
from dataclasses import dataclass
from math import prod

from summarizer.believability import Opinion, believability
from summarizer.brief.tuning import Tuning
from summarizer.readers.reading import Link, Reading
from summarizer.summary import Reply, Section
from summarizer.text.cues import offers_fix
from summarizer.text.parsing.units import Unit
from summarizer.text.passages import Passage
from summarizer.text.quoting import sentence
from summarizer.thread import Comment, Thread
from summarizer.trust.marks import is_reporter, is_stranger, may_confirm, may_dispute, vouches
from summarizer.trust.rules import may_quote

_REPLY_WORDS = 50
_TERSE = 4
_LIKELY = 0.3
_ADDRESSEE = re.compile(r"(?:@[\w-]+[,:]?\s+)+")


@dataclass(frozen=True)
class Stance:
    """A reply that judges a passage. `sure` is the chance that it judges this very passage in this way."""

    link: Link
    comment: Comment
    sure: float


@dataclass(frozen=True)
class Assessment:
    believability: float
    confirmed: float
    refuted: float
    mixed: float
    """The chances that the thread ends with each verdict on some unit of the passage."""
    supporters: list[Stance]
    opponents: list[Stance]
    """One reply for each person, the surest first."""
    confirmed_by: list[Stance]
    disputed_by: list[Stance]
    """Those of them that are sure enough for a mark."""
    protected: bool
    """Only strangers dispute it, and they cannot move it to Disputed or out of the summary."""


def words_in(comment: Comment, unit: Unit, thread: Thread) -> Reply | None:
    """A sentence of a reply as a mark shows it, if it can be shown."""
    said = sentence(comment.body, unit)
    if not said or len(said.split()) > _REPLY_WORDS or not may_quote(said, comment, thread):
        return None
    name = _ADDRESSEE.match(said)
    return Reply(comment=comment.number, text=said[name.end() if name else 0 :])


class Replies:
    """Weighs the replies of one thread."""

    def __init__(self, reading: Reading, tuning: Tuning) -> None:
        self._discussion, self._tuning = reading.discussion, tuning
        self._posts, self._thread = reading.discussion.posts, reading.discussion.thread
        self._verdicts: list[list[float]] = reading.verdict.tolist()
        links = list(filter(self._counts, reading.links))
        opinions = (
            Opinion(link.source, unit, link.sign * link.chance)
            for link in links
            if link.chance > 0.5 and not self._shouts_down(link)
            for unit in link.about
        )
        self._standing = believability(len(reading.discussion.units), opinions)
        self._on: dict[int, list[Link]] = {}
        for link in links:
            self._on.setdefault(link.target, []).append(link)
        self._confirms: dict[tuple[int, int], bool] = {}

    def assess(self, passage: Passage, section: Section) -> Assessment:
        tuning = self._tuning
        columns = zip(*self._verdicts[passage.units.start : passage.units.stop], strict=True)
        confirmed, refuted, mixed = (1 - prod((1 - p for p in column), start=1.0) for column in columns)
        supporters, opponents = self._stances(passage, 1), self._stances(passage, -1)
        score = 1 + sum(self._standing[one.link.source] * one.link.sign * one.sure for one in supporters + opponents)
        doubted = refuted + mixed >= max(tuning.doubt, confirmed)
        disputed_by = self._sure(opponents, passage, tuning.dispute) if doubted else []
        confirming = self._sure(supporters, passage, tuning.confirm)
        is_fix = section == "solution" or (section in ("cause", "status") and offers_fix(passage.quotation.text))
        if protected := is_fix and self._is_protected(passage, confirming, opponents):
            refuted, mixed = 0.0, min(1.0, refuted + mixed)
        stands = protected or confirmed + mixed * bool(disputed_by) >= max(tuning.borne_out, refuted)
        confirmed_by = confirming if stands else []
        return Assessment(
            max(0.0, score), confirmed, refuted, mixed, supporters, opponents, confirmed_by, disputed_by, protected
        )

    def judges(self, unit: int) -> bool:
        """Whether some reply may bear on the unit."""
        return any(unit in link.about for link in self._on.get(self._discussion.post_of[unit], ()))

    def words(self, stance: Stance) -> Reply | None:
        """The sentence in which a reply takes its stance, if it can be shown."""
        return words_in(stance.comment, self._discussion.units[stance.link.source], self._thread)

    def vouched_for(self, found: Assessment) -> bool:
        return any(vouches(one.comment, self._discussion.units[one.link.source].text) for one in found.confirmed_by)

    def _counts(self, link: Link) -> bool:
        reply, claim = self._posts[link.reply].comment, self._posts[link.target].comment
        return may_dispute(reply) if link.sign < 0 else reply.author != claim.author

    def _shouts_down(self, link: Link) -> bool:
        """Strangers cannot take the weight out of what the reporter or a maintainer found."""
        reply, claim = self._posts[link.reply].comment, self._posts[link.target].comment
        return link.sign < 0 and is_stranger(reply, self._thread) and not is_stranger(claim, self._thread)

    def _is_protected(self, passage: Passage, confirming: list[Stance], opponents: list[Stance]) -> bool:
        """Whether a maintainer's fix, or one that the reporter confirmed, is disputed by strangers alone."""
        claim = passage.source.comment
        against = [one.comment for one in opponents if one.sure >= _LIKELY]
        backers = [
            claim.role == "maintainer",
            *(one.comment.role == "maintainer" or is_reporter(one.comment, self._thread) for one in confirming),
        ]
        return (
            any(backers)
            and bool(against)
            and all(is_stranger(each, self._thread) and each.author != claim.author for each in against)
        )

    def _stances(self, passage: Passage, sign: int) -> list[Stance]:
        found = []
        for link in self._on.get(passage.post, []):
            if link.sign != sign or self._standing[link.source] < self._tuning.least_standing:
                continue
            if sign < 0 or self._may_confirm(link):
                about = min(1.0, sum(link.about.get(unit, 0.0) for unit in passage.units))
                found.append(Stance(link, self._posts[link.reply].comment, link.chance * about))
        surest = {one.comment.author: one for one in sorted(found, key=lambda one: one.sure) if one.sure}
        return sorted(surest.values(), key=lambda one: -one.sure)

    def _may_confirm(self, link: Link) -> bool:
        """The sentences right after the confirming one count with it, as do those that share words with the claim."""
        discussion, claim = self._discussion, link.claim
        if (link.source, claim) not in self._confirms:
            words = discussion.units[link.source].text
            first = link.source - (len(words.split()) <= _TERSE)
            around = (
                discussion.units[at].text
                for at in discussion.units_of(link.reply)
                if discussion.units[at].kind == "text"
                and (first <= at <= link.source + 2 or len(discussion.terms[at] & discussion.terms[claim]) >= 2)
            )
            reply = self._posts[link.reply].comment
            self._confirms[link.source, claim] = may_confirm(reply, words, around, discussion.comment_of(claim))
        return self._confirms[link.source, claim]

    def _sure(self, stances: list[Stance], passage: Passage, least: float) -> list[Stance]:
        """Those that surely judge the comment, and judge this passage sooner than any other in it."""
        return [one for one in stances if one.sure >= least and one.link.claim in passage.units]

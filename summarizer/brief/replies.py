"""What the replies make of a passage: how believable it is, and who surely confirms or disputes it."""

import re
from dataclasses import dataclass
from math import prod

from summarizer.believability import Opinion, believability
from summarizer.brief.tuning import Tuning
from summarizer.readers.reading import Link, Reading
from summarizer.summary import Reply
from summarizer.text.passages import Passage
from summarizer.text.quoting import clip, quote
from summarizer.thread import Comment
from summarizer.trust.marks import may_confirm, may_dispute

_REPLY_WORDS = 30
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


class Replies:
    """Weighs the replies of one thread."""

    def __init__(self, reading: Reading, tuning: Tuning) -> None:
        self._discussion, self._tuning = reading.discussion, tuning
        self._posts = reading.discussion.posts
        self._verdicts: list[list[float]] = reading.verdict.tolist()
        links = [
            link
            for link in reading.links
            if (
                may_dispute(self._posts[link.reply].comment)
                if link.sign < 0
                else self._author(link.reply) != self._author(link.target)
            )
        ]
        opinions = (
            Opinion(link.source, unit, link.sign * link.chance)
            for link in links
            if link.chance > 0.5
            for unit in link.about
        )
        self._standing = believability(len(reading.discussion.units), opinions)
        self._on: dict[int, list[Link]] = {}
        for link in links:
            self._on.setdefault(link.target, []).append(link)

    def assess(self, passage: Passage) -> Assessment:
        tuning = self._tuning
        columns = zip(*self._verdicts[passage.units.start : passage.units.stop], strict=True)
        confirmed, refuted, mixed = (1 - prod(1 - p for p in column) for column in columns)
        supporters, opponents = self._stances(passage, 1), self._stances(passage, -1)
        score = 1 + sum(self._standing[one.link.source] * one.link.sign * one.sure for one in supporters + opponents)
        doubted = refuted + mixed >= max(tuning.doubt, confirmed)
        disputed_by = self._sure(opponents, passage, tuning.dispute) if doubted else []
        stands = confirmed + mixed * bool(disputed_by) >= max(tuning.borne_out, refuted)
        confirmed_by = self._sure(supporters, passage, tuning.confirm) if stands else []
        return Assessment(max(0.0, score), confirmed, refuted, mixed, supporters, opponents, confirmed_by, disputed_by)

    def judges(self, unit: int) -> bool:
        """Whether some reply may bear on the unit."""
        return any(unit in link.about for link in self._on.get(self._discussion.post_of[unit], ()))

    def objection(self, stance: Stance) -> Reply | None:
        """The few words in which a reply objects, if they can be shown."""
        unit = self._discussion.units[stance.link.source]
        said = quote(stance.comment.body, [unit])
        if said is None or unit.kind != "text":
            return None
        name = _ADDRESSEE.match(said.text)
        return Reply(comment=stance.comment.number, text=clip(said.text[name.end() if name else 0 :], _REPLY_WORDS))

    def _author(self, post: int) -> str:
        return self._posts[post].comment.author

    def _stances(self, passage: Passage, sign: int) -> list[Stance]:
        discussion = self._discussion
        claim = self._posts[passage.post].comment
        found = []
        for link in self._on.get(passage.post, []):
            reply, words = self._posts[link.reply].comment, discussion.units[link.source].text
            if link.sign != sign or self._standing[link.source] < self._tuning.least_standing:
                continue
            if sign < 0 or may_confirm(reply, words, claim, passage.quotation.text, discussion.thread):
                about = min(1.0, sum(link.about.get(unit, 0.0) for unit in passage.units))
                found.append(Stance(link, reply, link.chance * about))
        surest = {one.comment.author: one for one in sorted(found, key=lambda one: one.sure)}
        return sorted(surest.values(), key=lambda one: -one.sure)

    def _sure(self, stances: list[Stance], passage: Passage, least: tuple[float, float]) -> list[Stance]:
        """Those that surely judge the comment, and judge this passage sooner than any other in it."""
        return [
            one
            for one in stances
            if one.link.chance >= least[0]
            and one.sure >= least[1]
            and max(one.link.about, key=one.link.about.__getitem__) in passage.units
        ]

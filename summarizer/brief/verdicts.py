"""What the replies make of a passage: how believable it is, and who surely confirms or disputes it."""

import re
from dataclasses import dataclass
from math import prod

from summarizer.believability import Opinion, believability
from summarizer.brief.passages import Passage
from summarizer.brief.reading import Link, Reading
from summarizer.brief.trust import may_confirm
from summarizer.brief.tuning import Tuning
from summarizer.discussion import words_of
from summarizer.quoting import clip, quote
from summarizer.summary import Reply
from summarizer.thread import Comment

_REPLY_WORDS = 30
_ENGLISH = frozenset(
    "the and that this with for not but it you have was are when can be of same works there should from".split()  # noqa: SIM905
)
_ADDRESSEE = re.compile(r"(?:@[\w-]+[,:]?\s+)+")


@dataclass(frozen=True)
class Witness:
    """A reply that judges a passage. `sure` is the chance that it judges this very passage in this way."""

    link: Link
    comment: Comment
    sure: float


@dataclass(frozen=True)
class Verdict:
    believability: float
    confirmed: float
    refuted: float
    mixed: float
    """The chances that the thread ends with each verdict on some unit of the passage."""
    supporters: list[Witness]
    opponents: list[Witness]
    """One reply for each person, the surest first."""
    confirmed_by: list[Witness]
    disputed_by: list[Witness]
    """Those of them that are sure enough for a mark."""


class Jury:
    """Weighs the replies of one thread."""

    def __init__(self, reading: Reading, tuning: Tuning) -> None:
        self._reading, self._tuning = reading, tuning
        self._posts = reading.graph.posts
        self._verdicts: list[list[float]] = reading.verdict.tolist()
        links = [
            link for link in reading.links if link.sign < 0 or self._author(link.reply) != self._author(link.target)
        ]
        opinions = [Opinion(link.reply, link.target, link.sign * link.chance) for link in links if link.chance > 0.5]
        self._standing = believability(len(self._posts), opinions)
        self._on: dict[int, list[Link]] = {}
        # The network learned from English alone, so it backs no mark in another language.
        if tuning.hear_replies and _is_english(reading):
            for link in links:
                self._on.setdefault(link.target, []).append(link)

    def verdict(self, passage: Passage) -> Verdict:
        tuning = self._tuning
        columns = zip(*self._verdicts[passage.units.start : passage.units.stop], strict=True)
        confirmed, refuted, mixed = (tuning.hear_replies * (1 - prod(1 - p for p in column)) for column in columns)
        supporters, opponents = self._witnesses(passage, 1), self._witnesses(passage, -1)
        score = 1 + sum(self._standing[one.link.reply] * one.link.sign * one.sure for one in supporters + opponents)
        doubted = refuted + mixed >= max(tuning.doubt, confirmed)
        disputed_by = self._sure(opponents, passage, tuning.dispute) if doubted else []
        stands = confirmed + mixed * bool(disputed_by) >= max(tuning.borne_out, refuted)
        confirmed_by = self._sure(supporters, passage, tuning.confirm) if stands else []
        return Verdict(max(0.0, score), confirmed, refuted, mixed, supporters, opponents, confirmed_by, disputed_by)

    def objection(self, witness: Witness) -> Reply | None:
        """The few words in which a witness objects, if they can be shown."""
        unit = self._reading.graph.units[witness.link.source]
        said = quote(witness.comment.body, [unit])
        if said is None or unit.kind != "text":
            return None
        name = _ADDRESSEE.match(said.text)
        return Reply(comment=witness.comment.number, text=clip(said.text[name.end() if name else 0 :], _REPLY_WORDS))

    def _author(self, post: int) -> str:
        return self._posts[post].comment.author

    def _witnesses(self, passage: Passage, sign: int) -> list[Witness]:
        graph = self._reading.graph
        claim = self._posts[passage.post].comment
        found = []
        for link in self._on.get(passage.post, []):
            reply, words = self._posts[link.reply].comment, graph.units[link.source].text
            if link.sign != sign or self._standing[link.reply] < self._tuning.least_standing:
                continue
            if sign < 0 or may_confirm(reply, words, claim, passage.quotation.text, graph.thread):
                about = min(1.0, sum(link.about[unit] for unit in passage.units))
                found.append(Witness(link, reply, link.chance * about))
        surest = {one.comment.author: one for one in sorted(found, key=lambda one: one.sure)}
        return sorted(surest.values(), key=lambda one: -one.sure)

    def _sure(self, witnesses: list[Witness], passage: Passage, least: tuple[float, float]) -> list[Witness]:
        """Those that surely judge the comment, and judge this passage sooner than any other in it."""
        return [
            one
            for one in witnesses
            if one.link.chance >= least[0]
            and one.sure >= least[1]
            and max(one.link.about, key=one.link.about.__getitem__) in passage.units
        ]


def _is_english(reading: Reading) -> bool:
    words = words_of(" ".join(unit.text[:200] for unit in reading.graph.units[:100] if unit.kind == "text"))
    return 20 * sum(word in _ENGLISH for word in words) >= len(words)

"""Passages: whole thoughts that can be quoted as one line. A reader names units, and gets the thought around them."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from summarizer.summary import CUT, Section
from summarizer.text.discussion import Discussion
from summarizer.text.posts import Post
from summarizer.text.quoting import Quotation, quote
from summarizer.text.thoughts import Thought, Thoughts
from summarizer.thread import Thread
from summarizer.trust.rules import bot_may_say, may_quote
from summarizer.trust.secrets.check import private_keys

_MOST_CHECKED = 20_000


@dataclass(frozen=True)
class Passage:
    """`post` and `units` are positions in a `Discussion`."""

    post: int
    units: range
    quotation: Quotation
    withdrawn: bool
    """Its own author says that it did not help, or is not to be done."""
    dangles: bool
    """It opens with a word that points back at something which it does not hold."""
    source: Post
    thought: Thought

    @cached_property
    def words(self) -> int:
        return len(self.quotation.text.split())

    @property
    def has_words(self) -> bool:
        """False if it only points at a snippet or table."""
        return self.quotation.text != CUT

    @property
    def ragged(self) -> bool:
        """Whether it is of a kind that often reads as broken, so that another is to be preferred."""
        return self.thought.goes_on or self.thought.tangled

    def may_stand(self, section: Section, thread: Thread, *, vouched: bool) -> bool:
        """Whether the trust rules let it be a line there. What it links to or leaves in its comment counts too."""
        comment, parsed, text = self.source.comment, self.source.parsed, self.quotation.text
        if self.withdrawn and section in ("cause", "solution"):
            return False
        if comment.bot and not parsed.imported and not bot_may_say(text, comment, section):
            return False
        run = self.thought.run
        behind = [address for label, address in parsed.links.items() if f"[{label}]" in text.upper()]
        if self.quotation.omitted in ("snippet", "table", "list"):
            start, end = parsed.units[run.start].start, parsed.units[max(run.stop, self.thought.reach) - 1].end
            behind.append(comment.body[start : min(end, start + _MOST_CHECKED)])
        return may_quote("\n".join([text, *behind]), comment, thread, vouched=vouched)


class Passages:
    """Builds each passage of a thread once."""

    def __init__(self, discussion: Discussion) -> None:
        self._discussion = discussion
        self._thoughts: dict[int, Thoughts] = {}
        self._keys: dict[int, list[tuple[int, int]]] = {}
        self._named: dict[tuple[range, bool], Passage | None] = {}
        self._built: dict[tuple[int, range], Passage | None] = {}

    def of(self, units: range, *, widen: bool = True) -> Passage | None:
        """The passage around these units of one post, or None if it is too long for a line or holds a secret.

        With `widen`, it also takes in what makes it clearer, as far as that fits.
        """
        if (units, widen) not in self._named:
            post = self._discussion.post_of[units.start]
            first, last = (self._position(unit) for unit in (units.start, units[-1]))
            found = (self._build(post, run) for run in self._thoughts_of(post).runs_around(first, last, widen=widen))
            self._named[units, widen] = next(filter(None, found), None)
        return self._named[units, widen]

    def follows(self, unit: int) -> bool:
        """Whether a unit stands right after the one before it, with nothing set aside or unread between them."""
        post_of = self._discussion.post_of
        if not 0 < unit < len(post_of) or post_of[unit - 1] != post_of[unit]:
            return False
        at = self._position(unit)
        return self._position(unit - 1) == at - 1 and self._thoughts_of(post_of[unit]).adjoins(at)

    def _thoughts_of(self, post: int) -> Thoughts:
        if post not in self._thoughts:
            self._thoughts[post] = Thoughts(self._discussion.posts[post])
            self._keys[post] = private_keys(self._discussion.posts[post].comment.body)
        return self._thoughts[post]

    def _position(self, unit: int) -> int:
        return self._thoughts_of(self._discussion.post_of[unit]).position(self._discussion.units[unit].start)

    def _build(self, post: int, run: range) -> Passage | None:
        if (post, run) not in self._built:
            self._built[post, run] = self._passage(post, run)
        return self._built[post, run]

    def _passage(self, post: int, run: range) -> Passage | None:
        source, thoughts = self._discussion.posts[post], self._thoughts[post]
        start, end = source.parsed.units[run.start].start, source.parsed.units[run[-1]].end
        if any(first < end and start < last for first, last in self._keys[post]):
            return None
        thought = thoughts.of(run)
        if not thought or not (quotation := quote(source.comment.body, source.parsed.units, thought)):
            return None
        among = self._discussion.units_of(post)
        units = range(
            *(
                bisect_left(self._discussion.units, at, among.start, among.stop, key=lambda unit: unit.start)
                for at in (start, end)
            )
        )
        return Passage(post, units, quotation, thought.withdrawn, not thoughts.leans_on_nothing(run), source, thought)

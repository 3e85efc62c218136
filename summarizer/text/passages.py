"""The runs of units that can be quoted as one line."""

from dataclasses import dataclass
from itertools import zip_longest

from summarizer.summary import CUT, MAX_ITEM_WORDS
from summarizer.text.discussion import Discussion
from summarizer.text.quoting import Quotation, adjoin, clip, quote


@dataclass(frozen=True)
class Passage:
    """Neighbouring units of one post, as positions in a `Discussion`."""

    post: int
    units: range
    quotation: Quotation
    words: int


class Passages:
    """Builds each passage of a thread once."""

    def __init__(self, discussion: Discussion) -> None:
        self._discussion = discussion
        self._built: dict[range, Passage | None] = {}
        self.joins = [
            after is not None and adjoin(post.comment.body, unit, after)
            for post in discussion.posts
            for unit, after in zip_longest(post.units, post.units[1:])
        ]
        """Whether one line can hold each unit and the next."""

    def of(self, units: range) -> Passage | None:
        """The passage of these units, or None if they cannot be one line or are not safe to show."""
        if units not in self._built:
            self._built[units] = self._build(units)
        return self._built[units]

    def is_run(self, span: range) -> bool:
        return 0 <= span.start < span.stop <= len(self.joins) and all(self.joins[span.start : span.stop - 1])

    def breaks_off(self, span: range) -> bool:
        """Whether the span shows steps or a list, and that goes on. One item of an unnumbered list is whole."""
        units, post_of = self._discussion.units, self._discussion.post_of
        if span.stop == len(units) or post_of[span.stop] != post_of[span.start] or units[span.stop].step is None:
            return False
        several = units[span.start].block != units[span[-1]].block
        return any(units[at].step or (several and units[at].step == 0) for at in span)

    def _build(self, span: range) -> Passage | None:
        if not self.is_run(span):
            return None
        units = self._discussion.units[span.start : span.stop]
        if len(units) > 1 and sum(len(unit.text[:2000].split()) for unit in units) > MAX_ITEM_WORDS:
            return None
        quotation = quote(self._discussion.comment_of(span.start).body, units)
        if quotation and self.breaks_off(span) and not quotation.text.endswith(CUT):
            text = quotation.text + (" " if units[-1].kind == "text" else "\n") + CUT
            quotation = quotation._replace(text=text) if text == clip(text, MAX_ITEM_WORDS) else None
        post = self._discussion.post_of[span.start]
        return quotation and Passage(post, span, quotation, len(quotation.text.split()))

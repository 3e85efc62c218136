"""Evaluation behaviours (section 3.2.1): which sentence passes judgment on which earlier one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from summarizer.believability import Opinion
from summarizer.text.posts import Post
from summarizer.text.references import Reference

_JUDGED = 100  # Unless quoted, only so many sentences of a comment can be judged, which keeps the work linear.


class Behaviours:
    """For each sentence in thread order, `opinions` has its OPscore and `topics` its topic-related words."""

    def __init__(self, posts: Sequence[Post], opinions: Sequence[float], topics: Sequence[frozenset[str]]) -> None:
        firsts = [0, *accumulate(len(post.units) for post in posts)]
        self._sentences = [range(start, end) for start, end in pairwise(firsts)]
        self._has_description = bool(posts) and posts[0].comment.number == 0
        self._opinions = opinions
        self._topics = topics

    def explicit(self, references: Iterable[Reference]) -> Iterator[Opinion]:
        """A quote judges what it quotes. A name or a number judges the sentences on the reply's topic, or else all."""
        for reference in references:
            reply, target = self._sentences[reference.reply], self._sentences[reference.target]
            if not (judges := [reply[at] for at in reference.sources]):
                continue
            topics = frozenset[str]().union(*(self._topics[judge] for judge in judges))
            on_topic = [judged for judged in target[:_JUDGED] if topics & self._topics[judged]]
            judge = self._firmest(judges)
            for judged in [target[at] for at in reference.quoted] or on_topic or target[:_JUDGED]:
                yield Opinion(judge, judged, self._opinions[judge])

    def ambiguous(self, references: Iterable[Reference], clear: float) -> Iterator[Opinion]:
        """The three rules, for replies that name no target: a clear opinion, a shared topic word, and nearness."""
        explicit = {reference.reply for reference in references}
        for reply, sentences in enumerate(self._sentences):
            if reply == 0 or reply in explicit:
                continue
            judges: dict[str, int] = {}
            for judge in sentences:
                for word in self._topics[judge] if abs(self._opinions[judge]) >= clear else ():
                    judges[word] = self._firmest([judges.get(word, judge), judge])
            for target in sorted({reply - 1, 0 if self._has_description else reply - 1}):
                for judged in self._sentences[target][:_JUDGED]:
                    if shared := self._topics[judged] & judges.keys():
                        judge = self._firmest(judges[word] for word in shared)
                        yield Opinion(judge, judged, self._opinions[judge])

    def _firmest(self, judges: Iterable[int]) -> int:
        """A reply has one vote on a sentence, however long it is."""
        return max(judges, key=lambda judge: (abs(self._opinions[judge]), -judge))

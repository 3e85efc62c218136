"""The posts that a reader was given, with their units in one row."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from summarizer.text.overlap import Overlap
from summarizer.text.parsing.units import Unit
from summarizer.text.posts import Post
from summarizer.thread import Comment, Thread


@dataclass(frozen=True)
class Discussion:
    """A reader may leave posts and units out. The rest are named by their positions in `posts` and `units`."""

    thread: Thread
    posts: list[Post]

    @cached_property
    def units(self) -> list[Unit]:
        return [unit for post in self.posts for unit in post.units]

    @cached_property
    def post_of(self) -> list[int]:
        """For each unit, its post."""
        return [at for at, post in enumerate(self.posts) for _ in post.units]

    @cached_property
    def overlap(self) -> Overlap:
        return Overlap(self.posts)

    @cached_property
    def terms(self) -> list[frozenset[str]]:
        """For each unit, the words that carry its meaning."""
        return [terms for post in self.overlap.unit_terms for terms in post]

    def comment_of(self, unit: int) -> Comment:
        return self.posts[self.post_of[unit]].comment

    def units_of(self, post: int) -> range:
        return range(bisect_left(self.post_of, post), bisect_left(self.post_of, post + 1))

    def places_in(self, posts: list[Post]) -> list[int]:
        """For each unit, its position among the units of `posts`, which are the whole thread's."""
        starts = ((post.comment.number, unit.start) for post in posts for unit in post.units)
        place = {start: at for at, start in enumerate(starts)}
        return [place[post.comment.number, unit.start] for post in self.posts for unit in post.units]

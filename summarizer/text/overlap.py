"""Words that posts share, weighted by how rare they are in the thread."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import fsum, log, sqrt

from summarizer.text.posts import Post, words_of

_COMMON = frozenset(
    "the and that this with for not but are was have has you can its from when will would should there what which "  # noqa: SIM905
    "also just all any some been does don more than then they one like think http https www com org".split()
)


def terms_of(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning. Six letters stand for a stem; numbers and hashes stay distinct."""
    return _terms(text[:2000])


@lru_cache(maxsize=8192)
def _terms(text: str) -> frozenset[str]:
    words = words_of(text)
    return frozenset(word[:6] if word.isalpha() else word[:24] for word in words if len(word) > 2) - _COMMON


class Overlap:
    """Rarity-weighted overlap between the units and posts of one thread. No sum depends on the order of a set."""

    def __init__(self, posts: Sequence[Post]) -> None:
        self.unit_terms = [[terms_of(unit.text) for unit in post.units] for post in posts]
        self.places: list[dict[str, list[int]]] = [{} for _ in posts]
        """For each post, the units that hold each term."""
        for places, units in zip(self.places, self.unit_terms, strict=True):
            for at, terms in enumerate(units):
                for term in terms:
                    places.setdefault(term, []).append(at)
        self.spread = Counter(term for places in self.places for term in places)
        weights = {term: log((min(len(posts), 100) + 1) / min(n, 100)) for term, n in self.spread.items()}
        self.weight = defaultdict(float, weights)
        self._reach = {term: log(min(n, 30)) for term, n in self.spread.items()}

    def mass(self, terms: Iterable[str]) -> float:
        """How much the terms weigh together."""
        return fsum(map(self.weight.__getitem__, terms))

    def cosine(self, one: frozenset[str], other: frozenset[str]) -> float:
        """From 0 for no shared term to about 1 for the same terms."""
        shared = one & other
        return self.mass(shared) / sqrt((self.mass(one) + 1) * (self.mass(other) + 1)) if shared else 0.0

    def centrality(self, terms: frozenset[str]) -> float:
        """How widely the thread uses these terms."""
        return fsum(map(self._reach.__getitem__, terms)) / (len(terms) + 3)

    def between(self, one: int, other: int) -> tuple[float, list[float], list[float]]:
        """The weight of the terms that two posts share: in all, and in each unit of either."""
        ours, theirs = self.places[one], self.places[other]
        total, in_ours, in_theirs = 0.0, [0.0] * len(self.unit_terms[one]), [0.0] * len(self.unit_terms[other])
        for term in sorted(ours.keys() & theirs.keys()):
            weight = self.weight[term]
            total += weight
            for at in ours[term]:
                in_ours[at] += weight
            for at in theirs[term]:
                in_theirs[at] += weight
        return total, in_ours, in_theirs

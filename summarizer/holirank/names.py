"""The names that a piece of a discussion mentions: three of the paper's four kinds of meta-information."""

from collections.abc import Iterable
from typing import NamedTuple, Self


class Names(NamedTuple):
    types: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()
    invocations: frozenset[str] = frozenset()

    @classmethod
    def by_convention(cls, names: Iterable[str], types: Iterable[str] = (), invocations: Iterable[str] = ()) -> Self:
        """Sort `names`, whose syntax leaves their role open: `Reader` is a type, `reader` and `EOF` are variables."""
        unsorted = frozenset(names)
        classes = frozenset(filter(is_class, unsorted))
        return cls(classes.union(types), unsorted - classes, frozenset(invocations))

    @classmethod
    def union(cls, parts: Iterable[Self]) -> Self:
        return cls(*(frozenset[str]().union(*kind) for kind in zip(*parts, strict=True)))


def is_class(name: str) -> bool:
    return name[:1].isupper() and not name.isupper()

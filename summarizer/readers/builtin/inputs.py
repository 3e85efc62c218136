"""The numbers that the network reads, for one thread or for several laid end to end."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor


class Side(NamedTuple):
    """One row for each unit on one side of each pair."""

    pair: Tensor  # [rows]
    unit: Tensor  # [rows]
    features: Tensor  # [rows, SIDE_FEATURES]


class Inputs(NamedTuple):
    """Threads, posts, units and pairs are named by position."""

    posts: Tensor  # [posts, POST_FEATURES]
    units: Tensor  # [units, UNIT_FEATURES]
    post_of: Tensor  # [units]
    pairs: Tensor  # [pairs, PAIR_FEATURES]
    reply: Tensor  # [pairs]
    target: Tensor  # [pairs]
    sources: Side
    """The units of each pair's reply."""
    claims: Side
    """The units of each pair's target."""
    thread_of: Tensor  # [posts]
    sizes: tuple[int, ...]
    """The posts of each thread."""


def end_to_end(tables: Sequence[Tensor], device: torch.device) -> Tensor:
    """A single table is not copied, since it may be that of a very long thread."""
    return (tables[0] if len(tables) == 1 else torch.cat(list(tables))).to(device)


def joined(threads: Sequence[Inputs], device: torch.device) -> Inputs:
    """The inputs of single threads as one batch."""

    def rows(tables: Sequence[Tensor]) -> Tensor:
        return end_to_end(tables, device)

    def places(indexes: Sequence[Tensor], among: Sequence[Tensor]) -> Tensor:
        starts = accumulate(map(len, among), initial=0)
        return rows([index + start if start else index for index, start in zip(indexes, starts, strict=False)])

    def side(sides: Sequence[Side]) -> Side:
        pair, unit, features = zip(*sides, strict=True)
        return Side(places(pair, pairs), places(unit, units), rows(features))

    posts, units, post_of, pairs, reply, target, sources, claims, thread_of, _ = zip(*threads, strict=True)
    return Inputs(
        posts=rows(posts),
        units=rows(units),
        post_of=places(post_of, posts),
        pairs=rows(pairs),
        reply=places(reply, posts),
        target=places(target, posts),
        sources=side(sources),
        claims=side(claims),
        thread_of=rows([index + at for at, index in enumerate(thread_of)]),
        sizes=tuple(map(len, posts)),
    )

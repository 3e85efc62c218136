"""How similar every two units are, over the kinds of meta-information that both carry (section II-C)."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from summarizer.holirank.meta import Meta

Matrix = NDArray[np.float32]


def similarity(units: Sequence[Meta]) -> Matrix:
    """f(U₁, U₂) = ‖V‖ / √dim(V), where V has one similarity for each kind that the two units share."""
    squares = np.zeros((len(units), len(units)), np.float32)
    shared = np.zeros(squares.shape, np.uint8)
    for carriers, alike in _by_kind(units):
        pairs = np.ix_(carriers, carriers)
        squares[pairs] += np.square(alike, out=alike)
        shared[pairs] += 1
    squares /= shared.clip(min=1)
    return np.sqrt(squares, out=squares)


def _by_kind(units: Sequence[Meta]) -> Iterator[tuple[list[int], Matrix]]:
    """For each kind, the units that carry it, and how similar they are in it."""
    for kind, bags in enumerate(zip(*((unit.terms, *unit.names) for unit in units), strict=True)):
        if carriers := [at for at, bag in enumerate(bags) if bag]:
            yield carriers, (jaccard if kind else cosine)([bags[at] for at in carriers])


def cosine(texts: Sequence[Collection[str]]) -> Matrix:
    """The cosine of each two texts' tf-idf vectors, with idf = log(texts / texts that hold the term)."""
    vectors = _counts(texts)
    vectors.data *= np.log(len(texts) / np.bincount(vectors.indices))[vectors.indices]
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    vectors.data /= np.repeat(lengths.clip(min=1e-12), np.diff(vectors.indptr))
    return _products(vectors)


def jaccard(sets: Sequence[Collection[str]]) -> Matrix:
    """For each two sets, none of them empty, the share of their names that both hold."""
    both = _products(_counts(sets))
    sizes = both.diagonal().copy()
    both /= sizes[:, None] + sizes - both
    return both


def _counts(bags: Sequence[Collection[str]]) -> sparse.csr_array:
    column: dict[str, int] = {}
    columns = [column.setdefault(term, len(column)) for bag in bags for term in bag]
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    return sparse.csr_array((np.ones(len(columns), np.float32), (rows, columns)), shape=(len(bags), len(column)))


def _products(vectors: sparse.csr_array) -> Matrix:
    products: Matrix = (vectors @ vectors.T).toarray()
    return products

"""LexRank (Erkan and Radev, 2004): PageRank over the graph that joins every two units that are similar enough."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

THRESHOLD = 0.1
"""Two units are joined if their similarity is above this."""
DAMPING = 0.85
"""The chance that the random surfer follows an edge instead of jumping to any unit."""

_TOLERANCE = 1e-10
_MOST_STEPS = 200  # Each step shrinks the error by `DAMPING`, so this many always reach the tolerance.


def lexrank(edges: sparse.csr_array | NDArray[np.bool_]) -> NDArray[np.float64]:
    """The share of time that the surfer spends on each unit. Row i of `edges` holds the edges that leave unit i.

    From a unit with no edge the surfer jumps, so the shares add up to 1.
    """
    size = edges.shape[0]
    if not size:
        return np.zeros(0)
    graph = sparse.csr_array(edges, dtype=np.float64)
    degree, arriving = graph.sum(axis=1), graph.T
    step = np.divide(DAMPING, degree, out=np.zeros(size), where=degree > 0)
    rank = np.full(size, 1 / size)
    for _ in range(_MOST_STEPS):
        followed = arriving @ (rank * step)
        before, rank = rank, followed + (1 - followed.sum()) / size
        if np.abs(rank - before).sum() < _TOLERANCE:
            break
    return rank

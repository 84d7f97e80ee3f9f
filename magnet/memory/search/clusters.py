"""Group goals so that every two in a group are alike: the maximal cliques of their graph."""

import networkx
import numpy as np
from numpy.typing import NDArray

from magnet.memory.search.encoder import Vectors

THRESHOLD = 0.8
MAX_EXACT_NEIGHBOURS = 16


def cliques(vectors: Vectors, threshold: float = THRESHOLD) -> list[tuple[int, ...]]:
    """Maximal cliques of rows, largest first. They cover every row, and may overlap.

    A crowd of near-identical goals has exponentially many, so only a goal with few neighbours
    brings all of its cliques. Any other brings one, unless it is covered already.
    """
    alike = np.empty((len(vectors), len(vectors)), bool)
    for start in range(0, len(vectors), 1000):
        alike[start : start + 1000] = vectors[start : start + 1000] @ vectors.T > threshold
    alike &= alike.T
    np.fill_diagonal(alike, False)

    found: set[tuple[int, ...]] = set()
    covered = np.zeros(len(vectors), bool)
    for goal, row in enumerate(alike):
        neighbours = np.flatnonzero(row)
        if len(neighbours) <= MAX_EXACT_NEIGHBOURS:
            graph = networkx.from_numpy_array(alike[np.ix_(neighbours, neighbours)])
            groups = [neighbours[clique].tolist() for clique in networkx.find_cliques(graph)]
        elif covered[goal]:
            continue
        else:
            groups = [_grow(alike, neighbours[np.argsort(covered[neighbours], kind="stable")])]
        for group in groups or [[]]:
            covered[[goal, *group]] = True
            found.add(tuple(sorted([goal, *group])))
    return sorted(found, key=lambda clique: (-len(clique), clique))


def _grow(alike: NDArray[np.bool_], candidates: NDArray[np.intp]) -> list[int]:
    """One maximal clique among the candidates, preferring the first."""
    clique = []
    while len(candidates):
        clique.append(int(candidates[0]))
        candidates = candidates[alike[candidates[0], candidates]]
    return clique

"""Group goals so that every two in a group are alike: the maximal cliques of their graph."""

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
            groups = _all_cliques(alike, neighbours)
        elif covered[goal]:
            continue
        else:
            groups = [_grow(alike, neighbours[np.argsort(covered[neighbours], kind="stable")])]
        for group in groups:
            covered[[goal, *group]] = True
            found.add(tuple(sorted([goal, *group])))
    return sorted(found, key=lambda clique: (-len(clique), clique))


def _all_cliques(alike: NDArray[np.bool_], members: NDArray[np.intp]) -> list[list[int]]:
    """Most often they are all alike, and no graph has to be built."""
    among = alike[np.ix_(members, members)]
    if among.sum() == len(members) * (len(members) - 1):
        return [members.tolist()]

    import networkx

    pairs = networkx.from_edgelist(np.argwhere(np.triu(among)).tolist())
    pairs.add_nodes_from(range(len(members)))
    return [members[clique].tolist() for clique in networkx.find_cliques(pairs)]


def _grow(alike: NDArray[np.bool_], candidates: NDArray[np.intp]) -> list[int]:
    """One maximal clique among the candidates, preferring the first."""
    clique = []
    while len(candidates):
        clique.append(int(candidates[0]))
        candidates = candidates[alike[candidates[0], candidates]]
    return clique

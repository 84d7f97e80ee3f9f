import networkx
import numpy as np
import pytest

from magnet.memory.search.clusters import THRESHOLD, cliques


def scattered(count, width, spread, seed=0):
    rows = 1 + spread * np.random.default_rng(seed).standard_normal((count, width), np.float32)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.mark.parametrize("seed", range(5))
def test_a_small_graph_gives_every_maximal_clique(seed):
    vectors = scattered(16, 6, 0.8, seed)
    graph = networkx.from_numpy_array(vectors @ vectors.T > THRESHOLD)
    assert set(cliques(vectors)) == {tuple(sorted(c)) for c in networkx.find_cliques(graph)}


@pytest.mark.parametrize("spread", [0.01, 0.42, 0.5])
def test_a_thousand_near_identical_goals_are_covered_by_few_maximal_cliques(spread):
    vectors = scattered(1000, 64, spread)
    alike = vectors @ vectors.T > THRESHOLD
    found = cliques(vectors)
    assert len(found) <= 1000
    assert set().union(*found) == set(range(1000))
    for clique in found:
        assert tuple(np.flatnonzero(alike[list(clique)].all(axis=0))) == clique

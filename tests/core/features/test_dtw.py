from functools import cache

import numpy as np
import pytest

from core.features.dtw import dtw_distances, dtw_path


def by_the_definition(a, b):
    @cache
    def total(i, j):
        if not i or not j:
            return 0 if i == j else np.inf
        cost = np.linalg.norm(a[i - 1] - b[j - 1])
        return cost + min(total(i - 1, j), total(i, j - 1), total(i - 1, j - 1) + cost)

    return total(len(a), len(b)) / (len(a) + len(b))


def test_many_pairs_of_unequal_lengths_follow_the_definition():
    rng = np.random.default_rng(0)
    sequences = [rng.normal(size=(length, 3)) for length in rng.integers(1, 9, 30)]
    pairs = rng.integers(30, size=(300, 2))
    expected = [by_the_definition(sequences[i], sequences[j]) for i, j in pairs]
    assert dtw_distances(sequences, pairs) == pytest.approx(expected, abs=1e-6)


def test_a_stretched_copy_aligns_with_its_original():
    a = np.arange(4.0)[:, None]
    distance, steps = dtw_path(a, a[[0, 1, 1, 2, 3, 3]])
    assert distance == 0
    assert steps.tolist() == [[0, 0], [1, 1], [1, 2], [2, 3], [3, 4], [3, 5]]

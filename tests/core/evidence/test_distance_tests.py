import numpy as np
import pytest
from scipy import stats
from scipy.spatial import KDTree

from core.evidence.distance_tests import Occurrences, distance_tests


def simulated(rng, counts, offset=0.0, permutations=199):
    """Words as noisy points: each cluster has its own spread, and `offset` moves one side."""
    cluster = np.repeat(np.arange(len(counts)), [q + r for q, r in counts])
    questioned = np.concatenate([np.arange(q + r) < q for q, r in counts])
    points = rng.normal(size=(len(cluster), 4)) * rng.lognormal(0, 0.4, (len(cluster), 1))
    points = (points + offset * questioned[:, None]) * (1 + cluster[:, None])
    found = Occurrences.of(cluster, questioned)
    distances = np.linalg.norm(points[found.pairs[:, 0]] - points[found.pairs[:, 1]], axis=1)
    return distance_tests(found, distances, "words", permutations)


@pytest.mark.parametrize(
    "counts",
    [[(5, 5)] * 6, [(1, 9)] * 8, [(2, 12), (1, 3), (7, 2), (1, 10), (3, 3)]],
    ids=["balanced", "one against many", "mixed"],
)
def test_p_values_are_uniform_under_the_null(counts):
    rng = np.random.default_rng(1)
    trials = [simulated(rng, counts) for _ in range(400)]
    for p in [t.ks_p_value for t in trials], [t.kl_p_value for t in trials]:
        assert stats.kstest(p, "uniform").pvalue > 0.01
        assert 0.02 <= np.mean(np.array(p) <= 0.05) <= 0.08


def test_p_values_are_uniform_where_each_piece_is_paired_with_its_look_alikes():
    rng, p_values = np.random.default_rng(3), []
    for _ in range(300):
        looks, shapes = rng.normal(size=(2, 60, 3))
        shapes = (looks + shapes) * rng.lognormal(0, 0.4, (60, 1))
        nearest = KDTree(looks).query(looks, 7)[1][:, 1:]
        pairs = np.column_stack([np.arange(60).repeat(6), nearest.ravel()])
        pairs = np.unique(np.sort(pairs), axis=0)
        found = Occurrences((looks[:, 0] > 0).astype(int), rng.random(60) < 0.35, pairs)
        distances = np.linalg.norm(shapes[pairs[:, 0]] - shapes[pairs[:, 1]], axis=1)
        tests = distance_tests(found, distances, "pieces", 199)
        p_values.append((tests.ks_p_value, tests.kl_p_value))
    assert all(stats.kstest(p, "uniform").pvalue > 0.01 for p in np.transpose(p_values))


def test_another_writer_gives_small_p_values_and_a_positive_gap():
    tests = simulated(np.random.default_rng(2), [(5, 5)] * 6, offset=2)
    assert tests.ks_p_value == tests.kl_p_value == 1 / 200
    assert tests.ks_signed > 0.4


@pytest.mark.parametrize("seed", range(10))
def test_the_statistic_is_scipys(seed):
    rng = np.random.default_rng(seed)
    tests = simulated(rng, rng.integers(2, 7, (4, 2)), offset=rng.uniform(0, 1), permutations=0)
    expected = stats.ks_2samp(tests.within, tests.between)
    assert tests.ks_statistic == pytest.approx(expected.statistic)
    above, below = (
        stats.ks_2samp(tests.within, tests.between, side).statistic for side in ("greater", "less")
    )
    assert tests.ks_signed == pytest.approx(above - below)
    assert tests.kl_divergence >= 0


def test_equal_distances_show_no_difference():
    found = Occurrences.of(np.zeros(10, int), np.arange(10) < 5)
    tests = distance_tests(found, np.zeros(len(found.pairs)), "words")
    assert (tests.ks_statistic, tests.ks_p_value, tests.kl_divergence) == (0, 1, 0)

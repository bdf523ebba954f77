import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.evaluation import metrics

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def calibrated(rng, same_pairs, different_pairs, separation=3.0):
    """True log10 LRs of two unit normals `separation` apart."""
    same = np.arange(same_pairs + different_pairs) < same_pairs
    scores = rng.normal(np.where(same, separation / 2, -separation / 2))
    return scores * separation / np.log(10), same


@st.composite
def pairs(draw):
    """Few distinct values, so that ties are common."""
    side = st.lists(st.integers(-8, 8), min_size=1, max_size=30)
    same, different = draw(side), draw(side)
    return np.array(same + different) / 2, np.arange(len(same + different)) < len(same)


# Cllr, Cllr-min and the two ELUB bounds for each seed below, as the Netherlands Forensic
# Institute's lir 1.8.0 computes them. It is not installed, since it holds NumPy back.
FROM_LIR = [
    (0.563822185, 0.370395453, -1.34, 1.77),
    (0.097948310, 0.090758509, -2.1, 2.84),
    (0.374482991, 0.341887124, -1.84, 2.12),
    (0.547146449, 0.482268305, -1.22, 1.35),
    (0.158794208, 0.121980885, -2, 2.71),
    (0.137674890, 0.131138626, -2.23, 3.28),
    (0.436967017, 0.300884243, -1.56, 1.58),
    (0.116413790, 0.107241488, -2.09, 3.21),
    (0.014841363, 0.003670933, -2.33, 2.98),
    (0.501339677, 0.417929560, -1.53, 1.95),
    (0.641218960, 0.516775224, -1.15, 0.87),
    (0.334588074, 0.240438886, -1.44, 1.58),
]


@pytest.mark.parametrize(("seed", "theirs"), list(enumerate(FROM_LIR)))
def test_cllr_and_bounds_agree_with_lir(seed, theirs):
    rng = np.random.default_rng(seed)
    lrs, same = calibrated(rng, rng.integers(8, 300), rng.integers(30, 3000), rng.uniform(1, 6))
    lrs = lrs * rng.uniform(0.5, 2) + rng.normal(0, 0.4)
    if seed % 2:
        lrs[rng.random(len(lrs)) < 0.1] = 0  # abstentions

    ours = metrics.cllr(lrs, same), metrics.cllr_min(lrs, same), *metrics.elub(lrs, same)
    assert ours == pytest.approx(theirs, abs=1e-7)


def test_eer_of_two_normals():
    lrs, same = calibrated(np.random.default_rng(0), 50_000, 50_000, separation=2)
    assert metrics.eer(lrs, same) == pytest.approx(0.1587, abs=0.003)


@pytest.mark.parametrize(
    ("scores", "expected"), [([1, 1, 0, 0], 0), ([0, 0, 0, 0], 0.5), ([0, 0, 1, 1], 1)]
)
def test_eer_at_the_extremes(scores, expected):
    assert metrics.eer(np.array(scores), np.array([True, True, False, False])) == expected


def test_abstaining_on_everything_costs_one_and_supports_nothing():
    same = np.arange(50) < 10
    assert metrics.cllr(np.zeros(50), same) == pytest.approx(1)
    assert metrics.elub(np.zeros(50), same) == (0, 0)


def test_misleading_counts_the_edge_of_a_level():
    lrs, same = np.array([-2, -1, -0.9, 3, 1, -3]), np.arange(6) < 4
    assert metrics.misleading(lrs, same) == (0.5, 0.5)
    assert metrics.misleading(lrs, same, level=2) == (0.25, 0)


def test_calibration_exposes_overstated_ratios():
    lrs, same = calibrated(np.random.default_rng(0), 50_000, 50_000)
    curve = metrics.reliability(2 * lrs, same)
    assert np.interp([-2, 2], *curve) == pytest.approx([-1, 1], abs=0.1)


def test_tippett_gives_the_share_at_or_above():
    curve = metrics.tippett(np.array([2, 0, 0, -1]), np.array([True, True, False, False]))
    assert np.array(curve).tolist() == [[-1, 0, 2], [1, 1, 0.5], [1, 0.5, 0]]


@seeded
@given(pairs(), st.integers(0, 99))
def test_a_weight_counts_like_repeating_the_pair(scored, seed):
    lrs, same = scored
    times = np.random.default_rng(seed).integers(0, 4, len(lrs))
    times[[0, -1]] += 1
    for measure in metrics.eer, metrics.cllr, metrics.cllr_min, metrics.elub, metrics.misleading:
        repeated = measure(np.repeat(lrs, times), np.repeat(same, times))
        assert measure(lrs, same, times) == pytest.approx(repeated)


@seeded
@given(pairs())
def test_discrimination_depends_on_order_alone(scored):
    lrs, same = scored
    for measure in metrics.eer, metrics.cllr_min:
        assert measure(np.exp(lrs), same) == pytest.approx(measure(lrs, same))
        assert measure(-lrs, ~same) == pytest.approx(measure(lrs, same))
    assert metrics.cllr_min(lrs, same) <= min(metrics.cllr(lrs, same), 1) + 1e-9


@pytest.mark.parametrize(("lrs", "same"), [([1, 2], [1, 1]), ([], []), ([np.nan, 1], [1, 0])])
def test_unusable_pairs_are_refused(lrs, same):
    with pytest.raises(ValueError, match="pair"):
        metrics.eer(np.array(lrs), np.array(same))


def test_intervals_cover_the_truth_when_writers_differ():
    def study(rng, writers):
        a, b = np.triu_indices(writers)
        a, b = (np.append(side, np.repeat(np.arange(writers), 9)) for side in (a, b))
        steadiness = rng.normal(0, 0.7, writers)
        return np.where(a == b, 1 + steadiness[a], -1) + rng.normal(0, 0.3, len(a)), a, b

    rng = np.random.default_rng(0)
    lrs, a, b = study(rng, 1000)
    truth = metrics.cllr(lrs, a == b)
    spans = [metrics.interval(metrics.cllr, *study(rng, 40), rounds=80) for _ in range(30)]
    assert np.mean([low <= truth <= high for low, high in spans]) >= 0.8
    assert max(high - low for low, high in spans) < truth
    assert metrics.interval(metrics.cllr, *study(rng, 19)) is None

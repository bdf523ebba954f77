"""The choice of each pair's best hands, against trying them one by one."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.evidence.miss_rate import OFFERED_MISS_RATES
from core.evidence.screening import screen
from core.evidence.style import Profiles, profile
from core.model import load_model
from workbench.documents.analysis import analyse_file
from workbench.screening.request import Request
from workbench.screening.style import Weighed, best_hands


@given(st.lists(st.integers(0, 9), min_size=1, max_size=6), st.booleans(), st.integers(0, 99))
def test_a_pair_has_its_best_ratio_and_is_referred_while_any_of_its_hands_is(hands, crossed, seed):
    rng, total = np.random.default_rng(seed), sum(hands)
    score, least = rng.normal(size=(2, total, total)).astype(np.float32)
    reason = rng.integers(2, size=score.shape)
    whole = Weighed(np.where(reason, 0, score.clip(-1, 1)), score, least, *[reason] * 4)
    sides = [tuple(rng.integers(len(hands), size=6 if crossed else 60)) for _ in range(2)]
    request = Request((None,) * len(hands), *sides, crossed)

    found, _ = best_hands(
        request, np.array(hands), lambda a, b: Weighed(*(m[np.ix_(a, b)] for m in whole))
    )
    own = np.split(np.arange(total), np.cumsum(hands))
    for pair, (a, b) in enumerate(zip(*request.pairs(), strict=True)):
        if not hands[a] * hands[b]:
            assert np.isnan(found.log10_lr[pair])
            assert found.set_aside_from[pair] == np.inf
            continue
        named = own[a][found.questioned_hand[pair]], own[b][found.reference_hand[pair]]
        among = np.ix_(own[a], own[b])
        assert found.log10_lr[pair] == whole.log10_lr[named] == whole.log10_lr[among].max()
        assert found.reason[pair] == reason[named]
        assert found.set_aside_from[pair] == least[among].max()


def test_the_stored_rate_decides_as_screening_does_at_every_miss_rate(sample):
    model = load_model()
    files = [file for case in ("1-", "2-", "3-", "4-") for file in sample(case)[:2]]
    side = Profiles.stack([profile([analyse_file(file, model)], model) for file in files])
    least = screen(side, side, model).set_aside_from.astype(np.float32)
    for rate in 0, *OFFERED_MISS_RATES, 0.037, 0.9:
        assert ((np.float32(rate) < least) == screen(side, side, model, rate).refer).all()
    assert np.isfinite(least).any()

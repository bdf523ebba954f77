"""Simulated scores, whose true likelihood ratio is known."""

from dataclasses import replace

import numpy as np
import pytest

from core.evaluation.pairs import weigh
from core.evaluation.segmentation import matched_boxes
from core.evaluation.summary import quoted_rates, summary, workload
from core.evaluation.trials import Trials
from core.evaluation.variants import DISGUISED, NATURAL, REAL_DISGUISE
from core.evidence.calibration import Calibrator
from core.evidence.conditions import FEW_WORDS, IN_DIGITS, MIXED, PENS, RUNNING_TEXT, SCANS
from core.evidence.style_terms import StyleTerms
from core.features.scripts import ARABIC, LATIN
from core.fitting.calibrate import calibrate

PAGE = RUNNING_TEXT[-1]


def terms(score, **others):
    return StyleTerms(**dict.fromkeys(StyleTerms._fields[:-1], 0) | {"score": score} | others)


def simulated(
    seed,
    kind=SCANS,
    separation=4.0,
    rendered=False,
    form=NATURAL,
    count=6000,
    arabic=0,
    writers=400,
):
    """All Arabic writing scores 2 higher, whoever wrote it."""
    rng = np.random.default_rng(seed)
    same, writer = np.arange(count) % 2 == 0, rng.integers(writers, size=count)
    score = rng.normal(separation * same + 2 * arabic)
    return Trials(
        collection=np.full(count, f"simulated {arabic}"),
        form=np.full(count, form),
        fold=np.zeros(count, int),
        novel=np.zeros(count, bool),
        writer_a=writer.astype(str),
        writer_b=(writer + ~same).astype(str),
        weight=np.ones(count),
        kind=np.full(count, kind),
        rendered=np.full(count, rendered),
        amount=np.full(count, 50.0),
        reason=np.zeros(count, int),
        stratum=np.full(count, PAGE),
        writing=np.full(count, ARABIC if arabic else LATIN),
        unmeasured=np.zeros(count, bool),
        terms=np.column_stack(np.broadcast_arrays(*terms(score, arabic=arabic))),
        tests=np.zeros((count, 2, 3)),
    )


def test_the_true_ratio_is_recovered_and_survives_storage():
    calibration = Calibrator.from_json(calibrate(simulated(0, separation=2)).to_json())
    score = np.array([0.0, 1, 2.5])
    found = calibration.style(terms(score))
    assert found == pytest.approx((2 * score - 2) / np.log(10), abs=0.08)


def test_what_a_script_does_on_paper_is_allowed_for_from_a_pen():
    trials = [simulated(0, SCANS, 2), simulated(1, SCANS, 2, arabic=1), simulated(2, PENS, 2)]
    calibration = calibrate(Trials.stack(trials))
    scores = terms(np.array([1.0, 3, 3, 5]), arabic=np.array([0, 0, 1, 1]))
    latin_neutral, latin, arabic_neutral, arabic = calibration.style(scores)
    assert [latin_neutral, arabic_neutral] == pytest.approx([0, 0], abs=0.1)
    assert arabic == pytest.approx(latin, abs=0.1)
    assert calibration.comparisons[SCANS].writings == (LATIN, ARABIC)
    assert calibration.comparisons[PENS].writings == (LATIN,)


@pytest.mark.parametrize("separation", [2, 4])
def test_screening_loses_no_more_than_was_asked_on_new_pairs(separation):
    known, new = (simulated(seed, separation=separation, count=60_000) for seed in (0, 1))
    pairs = weigh(new, calibrate(known))
    assert 0.99 <= pairs.referred[pairs.same].mean() < 1


def test_the_workload_curve_is_what_screening_does_to_new_pairs():
    calibrator, new = calibrate(simulated(0, separation=3)), simulated(1, separation=3)
    new.reason[:600] = 1
    pairs = weigh(new, calibrator)
    curve, style = workload(pairs), calibrator.style(new.terms.T)
    for at in range(len(curve.miss_rates)):
        threshold = calibrator.comparisons[SCANS].thresholds[at]
        aside = (style < threshold) & (new.reason == 0)
        assert curve.lost[at] == pytest.approx(aside[new.same].mean())
        assert curve.set_aside[at] == pytest.approx(aside[~new.same].mean())
    assert summary(pairs).set_aside == curve.set_aside[curve.miss_rates == 0.01]

    first_release = workload(replace(pairs, set_aside_from=pairs.set_aside_from * np.nan))
    assert first_release.set_aside.tolist() == [summary(pairs).set_aside]


def test_quoted_rates_count_abstentions_and_keep_disguise_apart():
    new = Trials.stack([simulated(1), simulated(2, separation=1, form=DISGUISED)])
    new.reason[:3000] = 1
    (rates,) = quoted_rates(weigh(new, calibrate(simulated(0))), new.stratum).values()
    assert (rates.same_pairs, rates.abstained) == (3000, 0.5)
    assert 0.5 < rates.cllr < 0.6 < rates.simulated_disguise.cllr


def test_the_bounds_count_writers_and_not_their_pages():
    for writers in 10, 100:
        lower, upper = calibrate(simulated(0, separation=8, writers=writers)).bounds[PAGE]
        assert -np.log10(writers + 1) <= lower < -np.log10(writers) + 0.3
        assert np.log10(writers) < upper <= np.log10(writers * (writers + 1) / 2 + 1) + 0.01


def test_disguises_that_pass_for_another_writer_draw_the_lower_bound_in():
    plain, disguised = simulated(0, separation=6), simulated(1, separation=6, form=DISGUISED)
    disguised.terms[:300:2, 0] -= 6
    with_disguise = calibrate(Trials.stack([plain, disguised]))
    assert calibrate(plain).bounds[PAGE][0] < -2 < with_disguise.bounds[PAGE][0]


def test_only_real_disguise_and_real_paper_lift_their_limits():
    assert not calibrate(simulated(0, form=DISGUISED)).real_disguise
    assert calibrate(simulated(0, form=REAL_DISGUISE)).real_disguise
    assert not calibrate(simulated(0, MIXED, rendered=True)).real_paper_and_pen
    assert calibrate(simulated(0, MIXED)).real_paper_and_pen


def test_a_kind_or_a_writing_that_was_never_validated_gets_no_ratio():
    calibration, trials = calibrate(simulated(0)), simulated(1)
    for stratum in FEW_WORDS, RUNNING_TEXT[0], IN_DIGITS:
        for other in simulated(1, MIXED), replace(trials, stratum=trials.stratum * 0 + stratum):
            pairs = weigh(other, calibration)
            assert pairs.abstained.all()
            assert pairs.referred.all()
            assert not pairs.log10_lr.any()


def test_a_few_words_are_weighed_and_never_set_aside():
    few = replace(simulated(1), stratum=np.full(6000, FEW_WORDS))
    pairs = weigh(few, calibrate(Trials.stack([simulated(0), few])))
    assert pairs.log10_lr.min() < -1
    assert pairs.referred.all()


def test_a_true_box_is_matched_once():
    found, true = (
        [(0, 0, 10, 10), (1, 0, 11, 10), (22, 4, 29, 6)],
        [(0, 0, 10, 10), (20, 0, 30, 10)],
    )
    assert len(matched_boxes(found, true)) == 1
    assert len(matched_boxes(found, true, loose=True)) == 2

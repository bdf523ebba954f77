"""Simulated scores, whose true likelihood ratio is known."""

from dataclasses import replace

import numpy as np
import pytest

from core.evaluation.pairs import weigh
from core.evaluation.segmentation import matched_boxes
from core.evaluation.summary import quoted_rates, summary, workload
from core.evaluation.trials import Trials
from core.evaluation.variants import DISGUISED, NATURAL, REAL_DISGUISE
from core.evidence.calibration import MIXED, PENS, SCANS, Calibrator
from core.evidence.style_terms import StyleTerms
from core.fitting.calibrate import calibrate

SUITABILITY = Calibrator((), ("latin",), 1.0, 1.5, real_disguise=False)


def terms(score, **others):
    return StyleTerms(**dict.fromkeys(StyleTerms._fields[:-1], 0) | {"score": score} | others)


def simulated(seed, kind=SCANS, separation=4.0, rendered=False, form=NATURAL, count=6000, arabic=0):
    """All Arabic writing scores 2 higher, whoever wrote it."""
    rng = np.random.default_rng(seed)
    same, writer = np.arange(count) % 2 == 0, rng.integers(40, size=count)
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
        unusual=np.zeros(count, bool),
        terms=np.column_stack(np.broadcast_arrays(*terms(score, arabic=arabic))),
        tests=np.zeros((count, 2, 3)),
    )


def test_the_true_ratio_is_recovered_and_survives_storage():
    calibration = Calibrator.from_json(calibrate(simulated(0, separation=2), SUITABILITY).to_json())
    score = np.array([0.0, 1, 2.5])
    found = calibration.style(np.full(3, SCANS), terms(score))
    assert found == pytest.approx((2 * score - 2) / np.log(10), abs=0.08)


def test_what_a_script_does_on_paper_is_allowed_for_from_a_pen():
    trials = [simulated(0, SCANS, 2), simulated(1, SCANS, 2, arabic=1), simulated(2, PENS, 2)]
    calibration = calibrate(Trials.stack(trials), SUITABILITY)
    scores = terms(np.array([1.0, 3, 3, 5]), arabic=np.array([0, 0, 1, 1]))
    latin_neutral, latin, arabic_neutral, arabic = calibration.style(np.full(4, PENS), scores)
    assert [latin_neutral, arabic_neutral] == pytest.approx([0, 0], abs=0.1)
    assert arabic == pytest.approx(latin - 0.95, abs=0.1)
    assert calibration.comparisons[SCANS].scripts == ("latin", "arabic")
    assert calibration.comparisons[PENS].scripts == ("latin",)


@pytest.mark.parametrize("separation", [2, 4])
def test_screening_loses_no_more_than_was_asked_on_new_pairs(separation):
    known, new = (simulated(seed, separation=separation, count=60_000) for seed in (0, 1))
    pairs = weigh(new, calibrate(known, SUITABILITY))
    assert 0.99 <= pairs.referred[pairs.same].mean() < 1


def test_the_workload_curve_is_what_screening_does_to_new_pairs():
    calibrator, new = calibrate(simulated(0, separation=3), SUITABILITY), simulated(1, separation=3)
    new.reason[:600] = 1
    pairs = weigh(new, calibrator)
    curve, style = workload(pairs), calibrator.style(new.kind, new.terms.T)
    for at, miss_rate in enumerate(curve.miss_rates):
        threshold = calibrator.limits(new.kind, new.amount, new.unusual, miss_rate)[2]
        aside = (style < threshold) & (new.reason == 0)
        assert curve.lost[at] == pytest.approx(aside[new.same].mean())
        assert curve.set_aside[at] == pytest.approx(aside[~new.same].mean())
    assert summary(pairs).set_aside == curve.set_aside[curve.miss_rates == 0.01]

    first_release = workload(replace(pairs, set_aside_from=pairs.set_aside_from * np.nan))
    assert first_release.set_aside.tolist() == [summary(pairs).set_aside]


def test_quoted_rates_count_abstentions_and_keep_disguise_apart():
    new = Trials.stack([simulated(1), simulated(2, separation=1, form=DISGUISED)])
    new.reason[:3000] = 1
    (rates,) = quoted_rates(weigh(new, calibrate(simulated(0), SUITABILITY))).values()
    assert (rates.same_pairs, rates.abstained) == (3000, 0.5)
    assert 0.5 < rates.cllr < 0.6 < rates.simulated_disguise.cllr


def test_few_disguised_writers_are_told_that_they_probably_did_not_write_it():
    def with_disguise(seed):
        disguised = simulated(seed + 1, form=DISGUISED, count=40_000)
        disguised.terms[:600:2, 0] -= 4  # these pass for someone else
        return Trials.stack([simulated(seed, count=40_000), disguised])

    pairs = weigh(with_disguise(2), calibrate(with_disguise(0), SUITABILITY))
    excluded = pairs.log10_lr <= -2
    assert 0.003 < excluded[pairs.same & (pairs.form == DISGUISED)].mean() < 0.006
    assert excluded[~pairs.same].mean() > 0.15


def test_only_real_disguise_and_real_paper_lift_the_two_bounds():
    def bounds(kind, *trials):
        return calibrate(Trials.stack(trials), SUITABILITY).band(kind, 2).bounds

    assert bounds(SCANS, simulated(0, separation=6))[0] == -2
    assert (
        bounds(SCANS, simulated(0, separation=6), simulated(1, separation=6, form=REAL_DISGUISE))[0]
        < -2
    )
    assert bounds(MIXED, simulated(0, MIXED, 6, rendered=True)) == (-2, 2)
    assert bounds(MIXED, simulated(0, MIXED, 6))[1] > 2


def test_a_kind_or_an_amount_that_was_never_validated_gets_no_ratio():
    calibration, trials = calibrate(simulated(0), SUITABILITY), simulated(1)
    for other in simulated(1, MIXED), replace(trials, amount=trials.amount / 5):
        pairs = weigh(other, calibration)
        assert pairs.abstained.all()
        assert pairs.referred.all()
        assert not pairs.log10_lr.any()


def test_unusual_writing_stays_short_of_probable():
    calibration, trials = calibrate(simulated(0), SUITABILITY), simulated(1)
    assert weigh(trials, calibration).log10_lr.max() > 2
    assert 1 < weigh(replace(trials, unusual=~trials.unusual), calibration).log10_lr.max() < 2


def test_a_true_box_is_matched_once():
    found, true = (
        [(0, 0, 10, 10), (1, 0, 11, 10), (22, 4, 29, 6)],
        [(0, 0, 10, 10), (20, 0, 30, 10)],
    )
    assert len(matched_boxes(found, true)) == 1
    assert len(matched_boxes(found, true, loose=True)) == 2

"""Fitting the calibration of signatures, and measuring the error rates that it quotes."""

from collections import Counter
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.evaluation import metrics
from core.evaluation.signature_rates import Weighed, rates, weigh
from core.evaluation.signatures import GENUINE, SIMULATED, UNRELATED, SignatureTrials
from core.evidence.calibration import MISS_RATES
from core.fitting.regression import logistic
from core.signatures.calibration import (
    USUAL_KNOWNS,
    Calibrated,
    Ratio,
    SignatureCalibrator,
    conditioned,
)
from core.signatures.scores import COMPARISONS, PRESSED, TIMED, UNTIMED, terms_used

FEWEST_SIGNERS = 6  # with imitations, for one kind of comparison
RIDGE = 15.0
TRIALS_A_SIGNER = 4  # the most that one signer's trials of one kind count for, in the bounds
DISCORDANT = 0.005  # the share of one signer's knowns that is taken to disagree
CAUTION = 0.7  # of a tolerated miss rate, so that a threshold holds for new signers too


def calibrate(trials: SignatureTrials) -> SignatureCalibrator:
    """Every comparison that has enough signers. Form is learnt from all of them together."""
    trials = trials[~trials.copied]
    comparisons, ratios = {}, {}
    for comparison in COMPARISONS:
        own, count = _as(trials, comparison), terms_used(comparison)
        own = own[own.comparison == comparison]
        if len(np.unique(own.signer[own.truth == SIMULATED])) < FEWEST_SIGNERS:
            continue
        if count not in ratios:
            able = trials[~np.isnan(trials.terms[:, :count]).any(axis=1)]
            ratios[count] = [_ratio(able, against, count) for against in (SIMULATED, UNRELATED)]
        imitator, unrelated = ratios[count]
        genuine = _unbounded(imitator, own[own.truth == GENUINE])
        thresholds = np.quantile(genuine, CAUTION * np.array(MISS_RATES), method="weibull")
        comparisons[comparison] = Calibrated(
            imitator=_bounded(imitator, own, SIMULATED),
            unrelated=_bounded(unrelated, own, UNRELATED),
            thresholds=tuple(thresholds.clip(max=0).round(3).tolist()),
            data="; ".join(np.unique(own.collection)),
        )
    if not comparisons:
        raise InputError(
            f"fitting needs {2 * FEWEST_SIGNERS} signers in one index, each with four genuine "
            "signatures or more, and imitations that are labelled `simulated`."
        )
    return SignatureCalibrator(
        comparisons=comparisons,
        most_discord=round(float(np.quantile(trials.discord, 1 - DISCORDANT)), 3),
        signers=len(np.unique(trials.signer)),
    )


def _as(trials: SignatureTrials, comparison: str) -> SignatureTrials:
    """A pen record that has more than this comparison uses can stand for one that has not."""
    richer = {UNTIMED: [TIMED, PRESSED], TIMED: [PRESSED]}.get(comparison, [])
    kinds = np.where(np.isin(trials.comparison, richer), comparison, trials.comparison)
    return replace(trials, comparison=kinds)


def _ratio(trials: SignatureTrials, against: str, count: int) -> Ratio:
    trials = trials[np.isin(trials.truth, (GENUINE, against))]
    same, terms = trials.truth == GENUINE, trials.terms[:, :count]
    # Each set has its say, and none can tell the truth by how many trials of each kind it has.
    weights = np.zeros(len(same))
    for key in set(zip(trials.collection, trials.comparison, strict=True)):
        rows = (trials.collection == key[0]) & (trials.comparison == key[1])
        for side in (rows & same, rows & ~same) if np.ptp(1 * same[rows]) else ():
            weights[side] = np.sqrt(len(np.unique(trials.signer[rows]))) / side.sum()
    middle, spread = terms.mean(axis=0), terms.std(axis=0) + 1e-3
    standard = np.column_stack([(terms - middle) / spread, np.full(len(same), 10)])
    *slopes, constant = logistic(standard, same, weights, RIDGE)
    slopes = (slopes / spread).round(4)
    constant = round(10 * constant - slopes @ middle, 4)
    factors = conditioned(terms @ slopes + constant, trials.knowns, trials.complexity)
    conditions = logistic(factors, same, weights, RIDGE)
    ranges = np.column_stack([terms.min(axis=0), terms.max(axis=0)]).round(3)
    return Ratio(
        weights=(*slopes.tolist(), constant),
        ranges=ranges.tolist(),
        conditions=conditions.tolist(),
    )


def _unbounded(ratio: Ratio, trials: SignatureTrials) -> Floats:
    return ratio.unbounded(trials.terms, trials.knowns, trials.complexity)


def _bounded(ratio: Ratio, trials: SignatureTrials, against: str) -> Ratio:
    """Empirical bounds (Vergeer et al. 2016). One signer's trials are far from independent."""
    trials = trials[np.isin(trials.truth, (GENUINE, against))]
    keys = list(zip(trials.signer, trials.truth, strict=True))
    counts = Counter(keys)
    weights = np.array([min(1, TRIALS_A_SIGNER / counts[key]) for key in keys])
    bounds = metrics.elub(_unbounded(ratio, trials), trials.truth == GENUINE, weights)
    return ratio.model_copy(update={"bounds": (round(bounds[0], 2), round(bounds[1], 2))})


def cross_validated(trials: SignatureTrials) -> Weighed:
    """Each fold's trials, weighed by a calibration that was fitted on the other folds."""
    return Weighed.stack(
        [
            weigh_all_ways(trials[trials.fold == fold], calibrate(trials[trials.fold != fold]))
            for fold in np.unique(trials.fold)
        ]
    )


def weigh_all_ways(trials: SignatureTrials, calibrator: SignatureCalibrator) -> Weighed:
    """Each trial as it is, and again for each plainer comparison that it can stand for."""
    plainer = [_as(trials, comparison) for comparison in (TIMED, UNTIMED)]
    again = [each[each.comparison != trials.comparison] for each in plainer]
    return weigh(SignatureTrials.stack([trials, *again]), calibrator)


def with_error_rates(
    calibrator: SignatureCalibrator, held_out: Weighed, new_collection: Weighed | None = None
) -> SignatureCalibrator:
    """With the rates that findings quote, from trials that were weighed without their signers."""
    comparisons = {}
    for comparison, calibrated in calibrator.comparisons.items():
        tests = {
            "Imitations": (held_out, SIMULATED, USUAL_KNOWNS),
            "Imitations, three knowns": (held_out, SIMULATED, 3),
            "Imitations, new collection": (new_collection, SIMULATED, USUAL_KNOWNS),
            "Unrelated signers": (held_out, UNRELATED, USUAL_KNOWNS),
        }
        quoted = {
            name: found
            for name, (all_, against, size) in tests.items()
            if all_
            and (
                found := rates(all_[(all_.comparison == comparison) & (all_.size == size)], against)
            )
        }
        data = calibrated.data
        if new_collection and "Imitations, new collection" in quoted:
            data += f"; and {', '.join(np.unique(new_collection.collection))} as the new collection"
        comparisons[comparison] = calibrated.model_copy(update={"rates": quoted, "data": data})
    return calibrator.model_copy(update={"comparisons": comparisons})

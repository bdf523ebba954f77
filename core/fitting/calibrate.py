"""Fitting the calibration to trials whose writers the earlier stages never saw."""

from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.evaluation import metrics
from core.evaluation.pairs import Pairs
from core.evaluation.summary import quoted_rates
from core.evaluation.trials import Trials
from core.evaluation.variants import DISGUISED, NATURAL, REAL_DISGUISE, TRACED, UNFORESEEN
from core.evidence.calibration import MISS_RATES, Bounds, Calibrator, KindCalibrator
from core.evidence.conditions import COMPARISONS, MIXED, RUNNING_TEXT, STRATA
from core.evidence.statistic_ratios import (
    TESTS,
    UNITS,
    StatisticCalibrator,
    share_of_words,
    statistic_scores,
)
from core.evidence.style_terms import StyleTerms
from core.fitting.regression import logistic

FORM_SHARES = {NATURAL: 3, REAL_DISGUISE: 3, DISGUISED: 2}  # any other form has 1
FEWEST_PAIRS = 10  # of each kind, same-writer and different-writer
FEWEST_WRITERS = 5  # of a stratum or a writing, for it to count as validated
ENOUGH_WRITERS = 20  # with real disguise, or with real paper against a real pen, to lift a limit
# A threshold is set at this share of the tolerated misses, so that it holds on new writers too.
CAUTION = 0.85
UNBOUNDED = (-np.inf, np.inf)


def calibrate(trials: Trials) -> Calibrator:
    """The coefficients of the LR, by weighted logistic regression; its bounds; and thresholds."""
    trials = trials[(trials.reason == 0) & (trials.form != UNFORESEEN)]
    if not _enough(trials):
        raise InputError(
            "too few pairs have enough writing to fit on. Add writers, or longer texts."
        )
    kinds = [trials[trials.kind == kind] for kind in range(len(COMPARISONS))]
    real = kinds[MIXED][~kinds[MIXED].rendered & (kinds[MIXED].form != TRACED)]
    comparisons = tuple(_comparison(own) if _enough(own) else None for own in kinds)
    fitted = Calibrator(
        coefficients={},
        style_coefficients={},
        bounds=(),
        test_bounds=(UNBOUNDED,) * len(TESTS),
        comparisons=comparisons,
        real_disguise=_writers(trials[trials.form == REAL_DISGUISE]) >= ENOUGH_WRITERS,
        real_paper_and_pen=_writers(real) >= ENOUGH_WRITERS,
    )
    unbounded = np.nan_to_num(fitted.test_ratios(trials.kind, trials.tests))
    fitted = replace(fitted, test_bounds=tuple(empirical_bounds(trials, r) for r in unbounded))

    # Tracing a scan hides none of its own artefacts, so such pairs say nothing new of style.
    trials = trials[trials.form != TRACED]
    ratios, weights = fitted.test_ratios(trials.kind, trials.tests), balanced(trials)
    terms = np.hstack([trials.terms, np.nan_to_num(ratios.T)])

    def coefficients(*names: str) -> dict[str, float]:
        found = logistic(terms[:, : len(names)], trials.same, weights)
        return dict(zip(names, found.tolist(), strict=True))

    fitted = replace(
        fitted,
        coefficients=coefficients(*StyleTerms._fields, *TESTS),
        style_coefficients=coefficients(*StyleTerms._fields),
    )
    score = fitted.combined(trials.terms.T, ratios)
    # Style may set a pair aside, and so may the word tests after it.
    lowest = np.minimum(score, fitted.style(trials.terms.T))
    return replace(
        fitted,
        bounds=tuple(_bounds(trials, score, stratum) for stratum in range(len(STRATA))),
        comparisons=tuple(
            own and replace(own, thresholds=_thresholds(trials, lowest, kind))
            for kind, own in enumerate(comparisons)
        ),
    )


def with_error_rates(calibrator: Calibrator, held_out: Pairs, strata: Ints) -> Calibrator:
    """With the rates that findings quote, from pairs that were weighed without their writers."""
    quoted = quoted_rates(held_out, strata)
    comparisons = tuple(
        own and replace(own, rates=tuple(quoted.get((kind, n)) for n in range(len(STRATA))))
        for kind, own in enumerate(calibrator.comparisons)
    )
    return replace(calibrator, comparisons=comparisons)


def _writers(trials: Trials) -> int:
    return len(np.unique(trials.writer_a[trials.same]))


def _enough(trials: Trials) -> bool:
    fewest = int(min(trials.same.sum(), (~trials.same).sum()))
    return fewest >= FEWEST_PAIRS and _writers(trials) >= FEWEST_WRITERS


def balanced(trials: Trials) -> Floats:
    """Weights under which a pair's collection and form tell nothing of who wrote it."""
    weights, same = np.zeros(len(trials)), trials.same
    keys = np.char.add(np.char.add(trials.collection, trials.form), trials.novel.astype(str))
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    for number, row in enumerate(first):
        sides = (group == number) & same, (group == number) & ~same
        writers = len(np.unique(trials.writer_a[sides[0]]))
        share = FORM_SHARES.get(trials.form[row], 1) * np.sqrt(writers)
        # A handful of same-writer pairs cannot stand against a whole set of the others.
        for rows in sides if writers >= FEWEST_WRITERS and sides[1].any() else ():
            weights[rows] = share * trials.weight[rows] / trials.weight[rows].sum()
    return weights if weights.any() else trials.weight


def empirical_bounds(trials: Trials, log10_lr: Floats) -> Bounds:
    """ELUB, in which the sample sizes are the writers and the pairs of writers, not of pages."""
    same, weights = trials.same, balanced(trials)
    # Writers are paired within a collection, which may have given several sets.
    sets = [trials.collection == name for name in np.unique(trials.collection)]
    groups = {frozenset([*trials.writer_a[own], *trials.writer_b[own]]) for own in sets}
    couples = sum(len(g) * (len(g) - 1) // 2 for g in groups if not any(g < h for h in groups))
    couples = min(couples, round(trials.weight[~same].sum()))
    sizes = np.where(same, _writers(trials) / weights[same].sum(), couples / weights[~same].sum())
    lower, upper = metrics.elub(log10_lr, same, weights * sizes)
    return round(lower, 2), round(upper, 2)


def _bounds(trials: Trials, score: Floats, stratum: int) -> Bounds | None:
    rows = trials.stratum == stratum
    if stratum in RUNNING_TEXT:  # what holds for less of it is safe for more
        rows = np.isin(trials.stratum, range(RUNNING_TEXT[0], stratum + 1))
    return empirical_bounds(trials[rows], score[rows]) if _enough(trials[rows]) else None


def _comparison(trials: Trials) -> KindCalibrator:
    untraced = trials[trials.form != TRACED]
    writings = [w for w in set(trials.writing.tolist()) if _enough(untraced[untraced.writing == w])]
    lines = {}
    for number, unit in enumerate(UNITS):
        counts = trials.tests[:, number, 2]
        own = trials[(share_of_words(counts) if unit == "words" else counts) > 0]
        if _enough(own):
            ks_signed, divergence, count = own.tests[:, number].T
            weights = balanced(own)
            for test, score in zip(TESTS, statistic_scores(ks_signed, divergence), strict=True):
                lines[f"{test} on {unit}"] = _line(score, count, own.same, weights)
    return KindCalibrator(tuple(sorted(writings)), lines, (), (None,) * len(STRATA))


def _line(score: Floats, count: Floats, same: Bools, weights: Floats) -> StatisticCalibrator:
    slope, offset = logistic(np.column_stack([10 * score, np.ones(len(score))]), same, weights)
    if slope >= 0:
        return StatisticCalibrator(0, 0, 0)
    neutral = round(float(-offset / slope / 10), 4)
    terms = 10 * np.column_stack(StatisticCalibrator.terms(neutral - score, count))
    gains = logistic(terms, same, weights)
    if gains.min() < 0:  # a larger difference must never count for one writer
        kept = gains.argmax()
        gains = np.eye(2)[kept] * max(0, logistic(terms[:, [kept]], same, weights)[0])
    return StatisticCalibrator(neutral, *(10 * gains).round(3).tolist())


def _thresholds(trials: Trials, score: Floats, kind: int) -> tuple[float, ...]:
    """One for each of MISS_RATES, which holds with disguise and without."""
    own = trials.same & (trials.kind == kind) & np.isin(trials.stratum, RUNNING_TEXT)
    disguised = np.isin(trials.form, (DISGUISED, REAL_DISGUISE))
    each = [
        np.quantile(score[rows], CAUTION * np.array(MISS_RATES), method="weibull")
        for rows in (own & disguised, own & ~disguised)
        if rows.any()
    ]
    return tuple(np.min(each, axis=0).clip(max=0).round(3).tolist()) if each else ()

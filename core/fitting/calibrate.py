"""Fitting the calibration to trials whose writers the earlier stages never saw."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from core.arrays import Bools, Floats
from core.evaluation import metrics
from core.evaluation.pairs import Pairs
from core.evaluation.summary import quoted_rates
from core.evaluation.trials import Trials
from core.evaluation.variants import (
    BOTH_SHORT,
    DISGUISED,
    NATURAL,
    POOLED,
    REAL_DISGUISE,
    SHORT,
    TRACED,
    UNFORESEEN,
)
from core.evidence.calibration import (
    BANDS,
    COMPARISONS,
    MISS_RATES,
    MIXED,
    SCANS,
    SCRIPTS,
    UNITS,
    Band,
    Calibrator,
    DistanceCalibrators,
    KindCalibrator,
    StatisticCalibrator,
    band_of,
    kl_score,
    share_of_words,
    tempered,
    weighted_test_ratios,
)
from core.evidence.style_terms import StyleTerms

FORM_SHARES = {
    NATURAL: 3,
    SHORT: 2,
    BOTH_SHORT: 2,
    POOLED: 1,
    TRACED: 2,
    DISGUISED: 2,
    REAL_DISGUISE: 3,
}
OWN_TERMS = ("score", "thin", "constant")  # weighted apart for each kind of comparison
# No line counts for more than its own LR, and KS and KL, which see one difference, for half each.
STYLE_ALONE, MOST_SHARES = (1, 0, 0, 0, 0), (1, 0.5, 0.5, 0.5, 0.5)
FEWEST_PAIRS = 10  # of each kind, same-writer and different-writer
ENOUGH_WRITERS = 20  # with real disguise, or with real paper against a real pen, to lift a bound
UNPROVEN = 2.0  # the most log10 LR for what has been validated only on stand-ins
UNTRIED_SCRIPT = 1.0  # log10 LR, held back where a script was seen only in another medium
# A threshold is set at this share of the tolerated misses, so that it holds on new writers too.
CAUTION = 0.85
WRONGLY_EXCLUDED = 0.005  # the tolerated share of disguised writers at "probably did not"
DISGUISES = DISGUISED, REAL_DISGUISE


def calibrate(trials: Trials, suitability: Calibrator) -> Calibrator:
    """The maps from scores to log10 LRs, their bounds, and the screening thresholds.

    The maps are fitted by weighted logistic regression, and the bounds are empirical
    (Vergeer et al. 2016). `suitability` supplies the scripts and the limits of atypicality.
    """
    trials = trials[(trials.reason == 0) & (trials.form != UNFORESEEN)]
    kinds = [trials[trials.kind == kind] for kind in range(len(COMPARISONS))]
    # Tracing a scan hides none of its own artefacts, so such pairs say nothing new of style.
    untraced = [of_kind[of_kind.form != TRACED] for of_kind in kinds]
    styles = _styles(untraced)
    stand_ins = _writers(untraced[MIXED][~untraced[MIXED].rendered]) < ENOUGH_WRITERS
    if stand_ins and _enough(kinds[MIXED]):
        styles[MIXED] += styles[SCANS]
    calibrator = replace(
        suitability,
        comparisons=tuple(
            _started(style, _scripts(of_kind)) if style else None
            for style, of_kind in zip(styles, untraced, strict=True)
        ),
        real_disguise=_writers(trials[trials.form == REAL_DISGUISE]) >= ENOUGH_WRITERS,
    )
    comparisons = []
    for kind, (comparison, of_kind) in enumerate(zip(calibrator.comparisons, kinds, strict=True)):
        if comparison:
            unproven = kind == MIXED and stand_ins
            comparison = _completed(comparison, of_kind, calibrator, unproven)
        comparisons.append(comparison)
    calibrator = replace(calibrator, comparisons=tuple(comparisons))
    return replace(calibrator, probably_not=_probably_not(trials, calibrator))


def with_error_rates(calibrator: Calibrator, held_out: Pairs) -> Calibrator:
    """With the rates that findings quote, from pairs that were weighed without their writers."""
    quoted = quoted_rates(held_out)

    def bands(kind: int, comparison: KindCalibrator) -> tuple[Band | None, ...]:
        return tuple(
            band and replace(band, rates=quoted.get((kind, size)))
            for size, band in enumerate(comparison.bands)
        )

    comparisons = tuple(
        comparison and replace(comparison, bands=bands(kind, comparison))
        for kind, comparison in enumerate(calibrator.comparisons)
    )
    return replace(calibrator, comparisons=comparisons)


def _started(styles: tuple[tuple[float, ...], ...], scripts: tuple[str, ...]) -> KindCalibrator:
    if "arabic" not in scripts:  # a further stand-in, which weakens only support for one writer
        fitted = [StyleTerms(*style) for style in styles]
        styles += tuple(tuple(s._replace(arabic=s.arabic - UNTRIED_SCRIPT)) for s in fitted)
    return KindCalibrator(styles, scripts, {}, (), (), None)


def _probably_not(trials: Trials, calibrator: Calibrator) -> float:
    """The score that few disguised writers fall below, and at most -2."""
    own = trials[trials.same & np.isin(trials.form, DISGUISES)]
    if len(own.weight) < 1 / WRONGLY_EXCLUDED:
        return -2.0
    style = calibrator.style(own.kind, own.terms.T)
    lowest = np.minimum(style, calibrator.fused(own.kind, style, own.tests)[0])
    return min(-2.0, round(float(np.quantile(lowest, CAUTION * WRONGLY_EXCLUDED)), 2))


def _completed(
    comparison: KindCalibrator, trials: Trials, calibrator: Calibrator, unproven: bool
) -> KindCalibrator:
    style = calibrator.style(trials.kind, trials.terms.T)
    by_unit = {unit: trials.tests[:, number, 2] > 0 for number, unit in enumerate(UNITS)}
    by_unit["words"] &= share_of_words(trials.tests[:, 0, 2]) > 0
    lines = {
        unit: _lines(trials[rows], UNITS.index(unit))
        for unit, rows in by_unit.items()
        if _enough(trials[rows])
    }
    if lines:
        comparison = replace(comparison, lines=lines, shares=_shares(trials, style, lines))
    alone = replace(calibrator, comparisons=(comparison,) * len(COMPARISONS))
    fused = alone.fused(trials.kind, style, trials.tests)[0]
    lowest = -UNPROVEN if unproven or not calibrator.real_disguise else -np.inf
    limits = lowest, UNPROVEN if unproven else np.inf
    thresholds = _thresholds(trials, style, fused)
    in_band = [band_of(trials.amount) == size for size in range(len(BANDS))]
    bands = [
        _band(trials[rows], fused[rows], limits, thresholds) if _enough(trials[rows]) else None
        for rows in in_band
    ]
    for size in range(1, len(bands)):  # what holds for less writing is safe for more
        bands[size] = bands[size] or bands[size - 1]
    caveat = (
        "Scan against pen was calibrated on stand-ins: pen data rendered as scans, and real scans "
        "against the centre lines of other scans. Too few writers have been seen on both real "
        "paper and a real tablet, so the likelihood ratio is kept between 1/100 and 100."
    )
    return replace(comparison, bands=tuple(bands), caveat=caveat if unproven else None)


def _writers(trials: Trials) -> int:
    return len(np.unique(trials.writer_a[trials.same]))


def _enough(trials: Trials) -> bool:
    return min(trials.same.sum(), (~trials.same).sum()) >= FEWEST_PAIRS


def balanced(trials: Trials) -> Floats:
    """Weights under which a pair's collection and form tell nothing of who wrote it."""
    weights = np.zeros(len(trials.weight))
    for collection, form, novel in set(
        zip(trials.collection, trials.form, trials.novel, strict=True)
    ):
        group = (trials.collection == collection) & (trials.form == form) & (trials.novel == novel)
        share = FORM_SHARES[form] * np.sqrt(_writers(trials[group]))
        sides = group & trials.same, group & ~trials.same
        for rows in sides if all(map(np.any, sides)) else ():
            weights[rows] = share * trials.weight[rows] / trials.weight[rows].sum()
    return weights if weights.any() else trials.weight


def logistic(
    terms: Floats,
    same: Bools,
    weights: Floats,
    prior: Sequence[float] | float = 0,
    most: Sequence[float] | None = None,
) -> tuple[float, ...]:
    """Weights of `terms` (pairs, k) that give log10 LRs, drawn a little towards `prior`.

    With `most`, each lies between 0 and its entry there.
    """
    signed = np.log(10) * terms * np.where(same, 1, -1)[:, None]
    weights = weights / np.where(same, weights[same].sum(), weights[~same].sum()) / 2
    stiffness = (0.5 if most else 0.02) / same.sum()
    start = np.zeros(terms.shape[1]) + prior

    def cost(x: Floats) -> tuple[float, Floats]:
        margins = signed @ x
        slope = -(weights * np.exp(-np.logaddexp(0, margins))) @ signed
        loss = weights @ np.logaddexp(0, -margins) + stiffness * np.sum((x - start) ** 2)
        return loss, slope + 2 * stiffness * (x - start)

    bounds = [(0, limit) for limit in most] if most else None
    fitted = minimize(cost, start, method="L-BFGS-B", jac=True, bounds=bounds, tol=1e-12)
    return tuple(fitted.x.round(4).tolist())


def _styles(kinds: Sequence[Trials]) -> list[tuple[tuple[float, ...], ...]]:
    """One fit for all kinds, so that what a script or a shared text does is learnt from any."""
    if not any(map(_enough, kinds)):
        return [()] * len(kinds)
    trials, count = Trials.stack(kinds), len(StyleTerms._fields)
    own = [StyleTerms._fields.index(name) for name in OWN_TERMS]
    apart = [trials.terms[:, own] * (trials.kind == kind)[:, None] for kind in range(len(kinds))]
    weights = np.concatenate([balanced(of_kind) for of_kind in kinds])
    fitted = np.array(logistic(np.hstack([trials.terms, *apart]), trials.same, weights))
    styles = np.tile(fitted[:count], (len(kinds), 1))
    styles[:, own] += fitted[count:].reshape(len(kinds), -1)
    return [
        (tuple(style),) if _enough(of_kind) else ()
        for style, of_kind in zip(styles.round(4).tolist(), kinds, strict=True)
    ]


def _scripts(trials: Trials) -> tuple[str, ...]:
    arabic = StyleTerms(*trials.terms.T).arabic
    return tuple(name for number, name in enumerate(SCRIPTS) if _enough(trials[arabic == number]))


def _lines(trials: Trials, unit: int) -> DistanceCalibrators:
    ks, divergence, count = trials.tests[:, unit].T
    weights = balanced(trials)
    return DistanceCalibrators(
        *(_line(s, count, trials.same, weights) for s in (ks, kl_score(ks, divergence)))
    )


def _shares(
    trials: Trials, style: Floats, lines: dict[str, DistanceCalibrators]
) -> tuple[float, ...]:
    evidence = np.vstack([tempered(style), *weighted_test_ratios(lines, trials.tests)]).T
    tested = ~np.isnan(evidence).any(axis=1)
    weights = balanced(trials[tested])
    return logistic(evidence[tested], trials.same[tested], weights, STYLE_ALONE, MOST_SHARES)


def _line(score: Floats, count: Floats, same: Bools, weights: Floats) -> StatisticCalibrator:
    score = np.maximum(score, 0)
    slope, offset = logistic(np.column_stack([10 * score, np.ones(len(score))]), same, weights)
    if slope >= 0:
        return StatisticCalibrator(0, 0, 0)
    neutral = -offset / slope / 10
    terms = 10 * np.column_stack(StatisticCalibrator.terms(neutral - score, count))
    gain, gain_with_count = logistic(terms, same, weights, most=(np.inf, np.inf))
    return StatisticCalibrator(round(neutral, 4), 10 * gain, 10 * gain_with_count)


def _thresholds(trials: Trials, style: Floats, fused: Floats) -> Floats:
    """One for each of MISS_RATES. The LR allows for the amount of writing, so they need not."""
    same = trials.same
    disguised = np.isin(trials.form, DISGUISES)
    # Style may set a pair aside, and so may the word tests after it, with or without disguise.
    lowest = np.minimum(style, fused)
    return np.min(
        [
            np.quantile(lowest[rows], CAUTION * np.array(MISS_RATES), method="weibull")
            for rows in (same & disguised, same & ~disguised)
            if rows.any()
        ],
        axis=0,
    ).clip(max=0)


def _band(trials: Trials, fused: Floats, limits: tuple[float, float], thresholds: Floats) -> Band:
    same = trials.same
    # A pair that was scored again without its collection is no further evidence.
    once = trials.weight * np.mean(~trials.novel)
    lower, upper = np.clip(metrics.elub(fused, same, once), *limits).tolist()
    return Band((lower, upper), tuple(thresholds.tolist()))

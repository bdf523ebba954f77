"""From scored pairs to figures: the one path to the report, the screens and the commands."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation import metrics
from core.evaluation.pairs import Pairs
from core.evaluation.variants import BOTH_FEW, BOTH_SHORT, DISGUISED, FEW, NATURAL, POOLED, SHORT
from core.evidence.calibration import MISS_RATES
from core.evidence.conditions import COMPARISONS, STRATA
from core.evidence.error_rates import ErrorRates, Rates
from core.evidence.miss_rate import DEFAULT_MISS_RATE

UNDISGUISED = NATURAL, SHORT, BOTH_SHORT, FEW, BOTH_FEW, POOLED  # behind a finding's error rates

Interval = tuple[float, float] | None  # 95%, from resampling writers; None with fewer than 20


@dataclass(frozen=True)
class Summary:
    """`Rates`, and the further figures that a validation gives. All are fractions but Cllr."""

    rates: Rates
    eer_interval: Interval
    cllr_interval: Interval
    cllr_min: float
    style_eer: float
    ks_eer: float
    kl_eer: float
    badly_wrong_same: float  # wrong at "probable" or stronger
    badly_wrong_different: float
    kept: float  # same-writer pairs that default screening refers
    set_aside: float  # different-writer pairs that it does not


@dataclass(frozen=True)
class Workload:
    """What screening did at each tolerated miss rate. Each array is (rates,), of fractions."""

    miss_rates: Floats
    lost: Floats  # same-writer pairs set aside
    set_aside: Floats  # different-writer pairs set aside


def rates(pairs: Pairs) -> Rates:
    """The error rates of these pairs, which must be of both kinds. See `metrics` for each."""
    same = pairs.same
    scored = pairs.log10_lr, same, pairs.weight
    misleading = metrics.misleading(*scored)
    return Rates(
        writers=len(np.union1d(pairs.writer_a, pairs.writer_b)),
        same_pairs=int(same.sum()),
        different_pairs=int((~same).sum()),
        eer=metrics.eer(*scored),
        cllr=metrics.cllr(*scored),
        misleading_same=misleading.same,
        misleading_different=misleading.different,
        abstained=float(np.average(pairs.abstained, weights=pairs.weight)),
    )


def summary(pairs: Pairs) -> Summary:
    """Every figure for these pairs. Slower than `rates`, since it resamples the writers."""
    same, weight, writers = pairs.same, pairs.weight, (pairs.writer_a, pairs.writer_b)
    scored = pairs.log10_lr, same, weight
    screened = workload(pairs)
    default = screened.miss_rates == DEFAULT_MISS_RATE
    return Summary(
        rates(pairs),
        metrics.interval(metrics.eer, pairs.log10_lr, *writers, weight),
        metrics.interval(metrics.cllr, pairs.log10_lr, *writers, weight),
        metrics.cllr_min(*scored),
        metrics.eer(pairs.style_log10_lr, same, weight),
        metrics.eer(pairs.ks_log10_lr, same, weight),
        metrics.eer(pairs.kl_log10_lr, same, weight),
        *metrics.misleading(*scored, level=2),
        1 - screened.lost[default].item(),
        screened.set_aside[default].item(),
    )


def sets(pairs: Pairs) -> dict[tuple[str, str, str], Pairs]:
    """The pairs by data, comparison and form. A set that lacks one kind of pair is left out."""
    columns = pairs.data, pairs.comparison, pairs.form
    keys = sorted(set(zip(*(column.tolist() for column in columns), strict=True)))
    return {
        key: part
        for key in keys
        if (part := pairs[np.all([c == k for c, k in zip(columns, key, strict=True)], axis=0)])
        if part.has_both_kinds
    }


def quoted_rates(pairs: Pairs, strata: Ints) -> dict[tuple[int, int], ErrorRates]:
    """The rates to quote with a finding, by its places in COMPARISONS and in STRATA.

    The pairs must have been scored by a model that was not fitted on their writers.
    """
    quoted = {}
    for (kind, comparison), (stratum, writing) in product(
        enumerate(COMPARISONS), enumerate(STRATA)
    ):
        alike = pairs[(pairs.comparison == comparison) & (strata == stratum)]
        undisguised, left_out = np.isin(alike.form, UNDISGUISED), alike.collection_left_out
        if (plain := alike[undisguised & ~left_out]).has_both_kinds:
            again = alike[undisguised & left_out]
            disguised = alike[(alike.form == DISGUISED) & ~left_out]
            quoted[kind, stratum] = ErrorRates(
                **vars(rates(plain)),
                comparison=f"{comparison}, {writing}",
                data="; ".join(np.unique(plain.data)),
                cross_validated=True,
                collection_left_out=rates(again) if again.has_both_kinds else None,
                simulated_disguise=rates(disguised) if disguised.has_both_kinds else None,
            )
    return quoted


def workload(pairs: Pairs) -> Workload:
    """What screening, by style and then the word tests, does to these pairs at each miss rate.

    Pairs stored by release 0.1 record only the default rate, and so give one point.
    """
    if np.isnan(pairs.set_aside_from).any():
        miss_rates, aside = np.array([DEFAULT_MISS_RATE]), ~pairs.referred[None]
    else:
        miss_rates = np.array(MISS_RATES)
        aside = miss_rates[:, None] >= pairs.set_aside_from
    lost, set_aside = (
        np.average(aside[:, rows], axis=1, weights=pairs.weight[rows])
        for rows in (pairs.same, ~pairs.same)
    )
    return Workload(miss_rates, lost, set_aside)


def workloads(pairs: Pairs) -> dict[str, Workload]:
    """For each kind of comparison that has pairs, on the files as they were written."""
    written = pairs[(pairs.form == NATURAL) & ~pairs.collection_left_out]
    parts = {kind: written[written.comparison == kind] for kind in COMPARISONS}
    return {kind: workload(part) for kind, part in parts.items() if part.has_both_kinds}

"""Known pairs with their results: what the error rates and the Validation screen are drawn from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Columns, Floats
from core.evaluation.trials import Trials
from core.evidence.calibration import MISS_RATES, Calibrator
from core.evidence.conditions import COMPARISONS
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.screening import bounded
from core.evidence.statistic_ratios import UNITS, words_lead
from core.model import Model

type Texts = NDArray[np.str_]
LEFT_OUT = " (collection left out)"


@dataclass(frozen=True, eq=False)
class Pairs(Columns):
    """One entry for each pair. LRs are log10 and bounded, and 0 where none was given."""

    collection: Texts
    form: Texts  # see core.evaluation.variants
    comparison: Texts  # one of COMPARISONS
    unit: Texts  # of the KS and KL tests that weigh more; empty where they could not run
    writer_a: Texts
    writer_b: Texts
    weight: Floats  # the number of pairs that this one stands for
    amount: Floats  # average words on the shorter side
    log10_lr: Floats
    unbounded: Floats  # ranks the pairs that a bound makes equal
    ks_log10_lr: Floats
    kl_log10_lr: Floats
    style_log10_lr: Floats
    rendered: Bools
    abstained: Bools
    referred: Bools  # by default screening: style, and then the word tests
    set_aside_from: Floats  # the least of MISS_RATES that sets it aside, or else 1

    @property
    def same(self) -> Bools:
        return self.writer_a == self.writer_b

    @property
    def has_both_kinds(self) -> bool:
        """Whether there are same-writer and different-writer pairs, as every error rate needs."""
        return bool(self.same.any() and not self.same.all())

    @property
    def collection_left_out(self) -> Bools:
        """The pairs that were scored a second time, in a style space without their collection."""
        return np.char.endswith(self.collection, LEFT_OUT)

    @property
    def data(self) -> Texts:
        """The collection, marked where the scan was drawn from pen data."""
        return np.where(self.rendered, np.char.add(self.collection, " (rendered)"), self.collection)

    @classmethod
    def of_model(cls, model: Model) -> Pairs:
        """Cross-validated by writer when the model was fitted."""
        stored = {k.removeprefix("pairs."): v for k, v in model.arrays("pairs.").items()}
        return cls(**stored)


def weigh(trials: Trials, calibrator: Calibrator) -> Pairs:
    """What the product, with this calibrator, reports for each trial."""
    ratios = calibrator.test_ratios(trials.kind, trials.tests)
    style, score = calibrator.style(trials.terms.T), calibrator.combined(trials.terms.T, ratios)
    bounds = calibrator.bounds_of(trials.kind, trials.stratum)
    log10_lr, reason = bounded(score, trials.reason, bounds)
    least = calibrator.least_miss_rates(np.minimum(style, score), trials.kind, trials.stratum)
    set_aside_from = np.append(MISS_RATES, 1.0)[np.searchsorted(MISS_RATES, least)]
    set_aside_from[reason != 0] = 1
    ks, kl = np.where(reason == 0, np.nan_to_num(ratios), 0)
    words, pieces = trials.tests[..., 2].T
    return Pairs(
        np.char.add(trials.collection, np.where(trials.novel, LEFT_OUT, "")),
        trials.form,
        np.array(COMPARISONS)[trials.kind],
        np.select([words_lead(words), pieces > 0, words > 0], [*UNITS, UNITS[0]], ""),
        trials.writer_a,
        trials.writer_b,
        trials.weight,
        trials.amount,
        log10_lr,
        np.where(reason == 0, score, 0),
        ks,
        kl,
        bounded(style, trials.reason, bounds)[0],
        trials.rendered,
        reason != 0,
        set_aside_from > DEFAULT_MISS_RATE,
        set_aside_from,
    )

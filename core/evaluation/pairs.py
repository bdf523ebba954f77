"""Known pairs with their results: what the error rates and the Validation screen are drawn from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Columns, Floats
from core.evaluation.trials import Trials
from core.evidence.calibration import COMPARISONS, MISS_RATES, UNITS, Calibrator, words_lead
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.screening import Screened, decide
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
    def of_model(cls, model: Model) -> "Pairs":
        """Cross-validated by writer when the model was fitted."""
        stored = {k.removeprefix("pairs."): v for k, v in model.arrays("pairs.").items()}
        stored.setdefault("set_aside_from", np.full(len(stored["weight"]), np.nan))
        return cls(**stored)


def weigh(trials: Trials, calibrator: Calibrator) -> Pairs:
    """What the product, with this calibrator, reports for each trial."""
    style = calibrator.style(trials.kind, trials.terms.T)
    fused, ks, kl = np.nan_to_num(calibrator.fused(trials.kind, style, trials.tests))

    def decided(score: Floats, miss_rate: float = DEFAULT_MISS_RATE) -> Screened:
        limits = calibrator.limits(trials.kind, trials.amount, trials.unusual, miss_rate)
        return decide(score, trials.reason, limits, calibrator)

    full, ks_only, kl_only, style_only = map(decided, (fused, ks, kl, style))
    aside = [~decided(np.minimum(style, fused), miss_rate).refer for miss_rate in MISS_RATES]
    set_aside_from = np.select(aside, MISS_RATES, 1.0)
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
        full.log10_lr,
        np.where(full.reason == 0, fused, 0),
        ks_only.log10_lr,
        kl_only.log10_lr,
        style_only.log10_lr,
        trials.rendered,
        full.reason != 0,
        set_aside_from > DEFAULT_MISS_RATE,
        set_aside_from,
    )

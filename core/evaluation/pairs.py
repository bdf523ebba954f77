"""Known pairs with their results: what the error rates and the Validation screen are drawn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Columns, Floats
from core.errors import InputError
from core.evaluation.trials import Trials
from core.evidence.calibration import COMPARISONS, UNITS, Calibrator, words_lead
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.evidence.screening import decide
from core.model import Model

Texts = NDArray[np.str_]
NOVEL = " (collection left out)"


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

    @property
    def same(self) -> Bools:
        return self.writer_a == self.writer_b

    @classmethod
    def of_model(cls, model: Model) -> "Pairs":
        """Cross-validated by writer when the model was fitted."""
        return cls(**{k.removeprefix("pairs."): v for k, v in model.arrays("pairs.").items()})

    @classmethod
    def from_table(cls, records: Sequence[Mapping[str, str]], name: str) -> "Pairs":
        """From the rows of the file that `workbench validate --out` writes."""
        columns: dict[str, Any] = {}
        for field in fields(cls):
            cells = np.array([record.get(field.name, "") for record in records], str)
            try:
                if field.type is Floats:
                    cells = cells.astype(float)
            except ValueError as error:
                raise InputError(
                    f"{name}: its column {field.name} is missing or not all numbers. "
                    "Use the file that `workbench validate --out` wrote."
                ) from error
            columns[field.name] = np.char.lower(cells) == "true" if field.type is Bools else cells
        return cls(**columns)


def weigh(trials: Trials, calibrator: Calibrator) -> Pairs:
    style = calibrator.style(trials.kind, trials.terms.T)
    limits = calibrator.limits(trials.kind, trials.amount, trials.unusual, DEFAULT_MISS_RATE)
    fused, ks, kl = np.nan_to_num(calibrator.fused(trials.kind, style, trials.tests))
    full, ks_only, kl_only, screened = (
        decide(s, trials.reason, limits, calibrator) for s in (fused, ks, kl, style)
    )
    words, pieces = trials.tests[..., 2].T
    return Pairs(
        np.char.add(trials.collection, np.where(trials.novel, NOVEL, "")),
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
        screened.log10_lr,
        trials.rendered,
        full.reason != 0,
        screened.refer & full.refer,
    )

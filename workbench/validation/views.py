"""The ways in which the Validation screen and the commands choose and tabulate scored pairs."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from core.arrays import Bools
from core.evaluation import summary
from core.evaluation.pairs import LEFT_OUT, Pairs, Texts
from core.evaluation.variants import DISGUISED, NATURAL, UNFORESEEN
from core.evidence.calibration import calibrator_of
from core.evidence.conditions import BANDS, band_of
from core.evidence.error_rates import ErrorRates
from core.model import Model
from workbench.results.error_rates import quoted_rows, rate_cells

EVIDENCE = {
    "Combined": "log10_lr",
    "Style alone": "style_log10_lr",
    "KS alone": "ks_log10_lr",
    "KL alone": "kl_log10_lr",
}
POOLED_FORMS = "undisguised, pooled"
_SIMULATED = {DISGUISED: "simulated disguise", UNFORESEEN: "simulated disguise beyond the fit"}
_FIRST = ("scan against pen", NATURAL, POOLED_FORMS, *BANDS)

Choices = dict[str, Bools]  # the pairs that each option holds


def with_evidence(pairs: Pairs, evidence: str) -> Pairs:
    return replace(pairs, log10_lr=getattr(pairs, EVIDENCE[evidence]))


def form_name(form: str) -> str:
    return _SIMULATED.get(form, form)


def by_form(pairs: Pairs) -> Choices:
    """Each form alone, and the undisguised ones together, as a finding's error rates have them."""
    forms = {form_name(form): rows for form, rows in by_label(pairs.form).items()}
    forms[POOLED_FORMS] = np.isin(pairs.form, summary.UNDISGUISED)
    left_out = pairs.collection_left_out
    return {
        name + suffix: rows
        for suffix, among in (("", ~left_out), (LEFT_OUT, left_out))
        for name in sorted(forms, key=_in_order)
        if (rows := forms[name] & among).any()
    }


def by_amount(pairs: Pairs) -> Choices:
    return by_label(np.array(BANDS)[band_of(pairs.amount)])


def by_label(labels: Texts) -> Choices:
    return {label: labels == label for label in sorted(np.unique(labels).tolist(), key=_in_order)}


def breakdown(pairs: Pairs, heading: str, choices: Choices) -> list[dict[str, str]]:
    """The rates for each kind of comparison and each of the choices."""
    return [
        {"Comparison": kind, heading: label} | rate_cells(summary.rates(part))
        for kind, of_kind in by_label(pairs.comparison).items()
        for label, rows in choices.items()
        if (part := pairs[of_kind & rows]).has_both_kinds
    ]


def quoted_by(model: Model) -> list[ErrorRates]:
    """The rates that this model's findings quote, for each comparison and amount of writing."""
    comparisons = filter(None, calibrator_of(model).comparisons)
    return [rates for kind in comparisons for rates in kind.rates if rates]


def quoted_table(quoted: Iterable[ErrorRates]) -> list[dict[str, str]]:
    return [{"Comparison": each.comparison} | row for each in quoted for row in quoted_rows(each)]


def _in_order(label: str) -> tuple[int, str]:
    """The main job and natural writing first, and amounts from small to large."""
    return _FIRST.index(label) if label in _FIRST else len(_FIRST), label

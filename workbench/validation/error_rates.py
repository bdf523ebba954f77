"""Scored pairs of known origin, as the Validation screen chooses and tabulates them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from core.evaluation import metrics
from core.evaluation.pairs import NOVEL, Pairs
from core.evaluation.variants import BOTH_SHORT, NATURAL, POOLED, SHORT
from core.evidence.calibration import BANDS, band_of
from core.read.table import read_table

EVIDENCE = {
    "Combined": "log10_lr",
    "Style alone": "style_log10_lr",
    "KS alone": "ks_log10_lr",
    "KL alone": "kl_log10_lr",
}
UNDISGUISED = "undisguised"

Labels = NDArray[np.str_]

model_pairs = lru_cache(maxsize=1)(Pairs.of_model)


@lru_cache(maxsize=1)
def read_pairs(data: bytes, name: str) -> Pairs:
    """The file that `workbench validate --out` writes."""
    pairs = Pairs.from_table(read_table(data, name, required=()), name)
    numbers = [
        pairs.weight,
        pairs.amount,
        *(getattr(pairs, column) for column in EVIDENCE.values()),
    ]
    if not len(pairs.weight) or not np.isfinite(numbers).all() or pairs.weight.min() <= 0:
        raise InputError(
            f"{name}: it has no pairs, or values that no run gives. "
            "Use the file that `workbench validate --out` wrote, unchanged."
        )
    return pairs


def with_evidence(pairs: Pairs, evidence: str) -> Pairs:
    return replace(pairs, log10_lr=getattr(pairs, EVIDENCE[evidence]))


def forms(pairs: Pairs) -> Labels:
    """Pairs that were scored again with their collection left out are kept apart."""
    natural = np.isin(pairs.form, (NATURAL, SHORT, BOTH_SHORT, POOLED))
    again = np.where(np.char.endswith(pairs.collection, NOVEL), NOVEL, "")
    return np.char.add(np.where(natural, UNDISGUISED, pairs.form), again)


def amounts(pairs: Pairs) -> Labels:
    return np.array(BANDS)[band_of(pairs.amount)]


def data_sets(pairs: Pairs) -> Labels:
    names = np.char.replace(pairs.collection, NOVEL, "")
    return np.where(pairs.rendered, np.char.add(names, " (rendered)"), names)


def has_both_kinds(pairs: Pairs) -> bool:
    return bool(pairs.same.any() and not pairs.same.all())


def intervals(pairs: Pairs) -> dict[str, str]:
    """By column of `figures`; empty where there are too few writers."""
    given = pairs.log10_lr, pairs.writer_a, pairs.writer_b, pairs.weight
    measures = ("EER", metrics.eer, "{:.1%} to {:.1%}"), ("Cllr", metrics.cllr, "{:.2f} to {:.2f}")
    spans = ((name, metrics.interval(measure, *given), form) for name, measure, form in measures)
    return {name: form.format(*span) for name, span, form in spans if span}


def figures(pairs: Pairs) -> dict[str, str]:
    same = pairs.same
    scored = pairs.log10_lr, same, pairs.weight
    wrong = metrics.misleading(*scored)
    return {
        "Writers": f"{len(np.union1d(pairs.writer_a, pairs.writer_b)):,}",
        "Pairs, same / different": f"{same.sum():,} / {(~same).sum():,}",
        "EER": f"{metrics.eer(*scored):.1%}",
        "Cllr": f"{metrics.cllr(*scored):.2f}",
        "Cllr-min": f"{metrics.cllr_min(*scored):.2f}",
        "Misleading, same writer": f"{wrong.same:.2%}",
        "Misleading, different": f"{wrong.different:.2%}",
        "Abstained": f"{np.average(pairs.abstained, weights=pairs.weight):.1%}",
    }


def breakdown(pairs: Pairs, heading: str, labels: Labels) -> list[dict[str, str]]:
    """`figures` for each kind of comparison and each label."""
    keys = set(zip(pairs.comparison.tolist(), labels.tolist(), strict=True))
    return [
        {"Comparison": kind, heading: label} | figures(part)
        for kind, label in sorted(keys, key=lambda key: (key[0], in_order(key[1])))
        if has_both_kinds(part := pairs[(pairs.comparison == kind) & (labels == label)])
    ]


def in_order(label: str) -> tuple[int, str]:
    """A key that sorts the main job and natural writing first, and amounts from small to large."""
    first = ("scan against pen", UNDISGUISED, *BANDS)
    return first.index(label) if label in first else len(first), label

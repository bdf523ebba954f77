"""A finding as data and as text, the same for the screen, the command line and the report."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from math import inf
from typing import Any

from core.evidence.finding import Finding, Weight
from core.evidence.scale import TERMS
from core.exhibit import MM_PER_INCH, Kind
from workbench.charts.svg import number
from workbench.results.statement import (
    BOUND_WORDS,
    bound_side,
    held_by,
    is_earlier,
    level_within,
    limit_names,
    population_of,
    sentence,
)
from workbench.storage.output import csv_bytes

FORMAT_VERSION = 1
NO_RESULT = "no result: the software abstained"
ABOUT_THE_LINES = (
    "Each line of evidence stands at its own value, and its level keeps to the same bounds and "
    "limits as the combined one. The lines overlap, so the combined value is not their sum."
)


def finding_json(finding: Finding) -> dict[str, Any]:
    tests = finding.tests
    return {
        "format_version": FORMAT_VERSION,
        "log10_lr": finding.log10_lr,
        "level": finding.level,
        "term": finding.term,
        "sentence": sentence(finding),
        "decision": finding.decision,
        "set_aside_from": finding.set_aside_from if finding.set_aside_from < inf else None,
        "abstention": finding.abstention,
        "limitations": list(finding.limitations),
        "observations": list(finding.observations),
        "unbounded_log10_lr": finding.unbounded_log10_lr,
        "bounds": list(finding.bounds),
        "ks": {
            "statistic": tests and tests.ks_statistic,
            "signed_statistic": tests and tests.ks_signed,
            "p_value": tests and tests.ks_p_value,
            **_weight_json(finding.ks, finding),
        },
        "kl": {
            "divergence": tests and tests.kl_divergence,
            "p_value": tests and tests.kl_p_value,
            **_weight_json(finding.kl, finding),
        },
        "style": _weight_json(finding.style, finding),
        "distances": tests
        and {
            "unit": tests.unit,
            "clusters": tests.clusters,
            "within": len(tests.within),
            "between": len(tests.between),
        },
        "matched_words": len(finding.matches),
        "error_rates": finding.error_rates and asdict(finding.error_rates),
        "model_version": finding.model_version,
        "at_bound": BOUND_WORDS[bound_side(measured(finding), finding.bounds)] or None,
        "population": population_of(finding),
        "limits": [asdict(limit) for limit in finding.limits],
        "held_by": [limit.name for limit in held_by(finding)],
        "terms": finding.terms,
        "earlier_method": is_earlier(finding),
        **signature_json(finding),
        "parts": [
            {"label": part.label, "place": part.place, "words": len(part.words)}
            | finding_json(part.finding)
            for part in finding.parts
        ],
    }


def signature_json(finding: Finding) -> dict[str, Any]:
    if not (evidence := finding.signature):
        return {}
    return {"log10_lr_unrelated": evidence.log10_lr_unrelated, "signature": asdict(evidence)}


def _weight_json(weight: Weight, finding: Finding) -> dict[str, Any]:
    level = None if weight.log10_lr is None else level_within(weight.log10_lr, finding)
    return {"log10_lr": weight.log10_lr, "level": level}


def finding_csv(findings: Sequence[tuple[dict[str, Any], Finding]]) -> bytes:
    """A row for each finding and one for each of its parts: the given columns, then the JSON's."""
    rows = []
    for first, finding in findings:
        rows.append(first | _flat(finding) | {"part": None, "place": None})
        rows += [
            first | _flat(part.finding) | {"part": part.label, "place": part.place}
            for part in finding.parts
        ]
    columns = list({name: None for row in rows for name in row})  # an abstention has no terms
    return csv_bytes(columns, [[row.get(name) for name in columns] for row in rows])


def _flat(finding: Finding) -> dict[str, Any]:
    row = {}
    for key, value in finding_json(finding).items():
        if key == "bounds":
            row["lower_bound"], row["upper_bound"] = value
        elif key in ("ks", "kl", "style", "terms"):
            row |= {f"{key}_{name}": item for name, item in value.items()}
        elif key in ("limits", "held_by"):
            row[key] = limit_names(finding.limits if key == "limits" else held_by(finding))
        elif key not in ("distances", "error_rates", "parts", "signature"):
            row[key] = " ".join(value) if isinstance(value, list) else value
    return row


def measured(finding: Finding) -> float | None:
    """The log10 LR. An abstention counts as a ratio of 1, but nothing was measured."""
    return None if finding.abstention else finding.log10_lr


def log_lr_text(log10_lr: float | None, side: int = 0) -> str:
    """Cut, not rounded, to two decimals: 1.996 must not read 2.00 beside the step below.

    `side` is that of the bound at which the value stands, if any.
    """
    if log10_lr is None:
        return "–"
    return f"{BOUND_WORDS[side]} {number(int(round(log10_lr * 100, 7)) / 100, '+.2f')}".strip()


def ratio_text(finding: Finding) -> str:
    return log_lr_text(measured(finding), bound_side(finding.log10_lr, finding.bounds))


def level_text(level: int, limits: str = "") -> str:
    return f"{TERMS[level]} ({number(level, '+d')}){held_text(limits)}"


def held_text(limits: str) -> str:
    """To follow a level, given the names of the limits that hold it."""
    return f", limited: {limits}" if limits else ""


def suggestion_text(finding: Finding) -> str:
    return level_text(finding.level, limit_names(held_by(finding)))


def evidence_rows(finding: Finding) -> list[dict[str, str]]:
    """Each line of evidence and their combination, as a table of text. None for an abstention."""
    if finding.abstention:
        return []
    ks = kl = ("–", "–")
    if tests := finding.tests:
        ks = f"D = {tests.ks_statistic:.3f}", _p_text(tests.ks_p_value)
        kl = f"{tests.kl_divergence:.3f} nats", _p_text(tests.kl_p_value)

    if evidence := finding.signature:
        unrelated = evidence.log10_lr_unrelated
        second = log_lr_text(unrelated, bound_side(unrelated, evidence.bounds_unrelated))
        return [
            {"The signer against": other, "log₁₀ LR": ratio, "Scale": level}
            for other, ratio, level in (
                ("An imitator", ratio_text(finding), suggestion_text(finding)),
                ("An unrelated signer", second, "sets no level"),
            )
        ]

    def weighed(weight: Weight) -> tuple[str, str]:
        if (value := weight.log10_lr) is None:
            return "–", "not given"
        side = bound_side(value, weight.bounds or finding.bounds)
        return log_lr_text(value, side), level_text(level_within(value, finding))

    lines = [
        ("Kolmogorov–Smirnov (KS)", *ks, *weighed(finding.ks)),
        ("Kullback–Leibler (KL)", *kl, *weighed(finding.kl)),
        ("Style", "–", "–", *weighed(finding.style)),
        ("Combined", "–", "–", ratio_text(finding), suggestion_text(finding)),
    ]
    headings = "Evidence", "Statistic", "Permutation p", "log₁₀ LR", "Scale"
    return [dict(zip(headings, line, strict=True)) for line in lines]


def with_labels(limitation: str, labels: Sequence[str]) -> str:
    """A finding counts its references from 1; `labels` are the exhibits', questioned first."""
    return re.sub(r"\b[Rr]eference (\d+)\b", lambda number: labels[int(number[1])], limitation)


def part_rows(finding: Finding) -> list[dict[str, str]]:
    """The result for each hand of the questioned exhibit, as a table of text."""
    return [
        {
            "Hand": part.label,
            "Where": part.place,
            "log₁₀ LR": ratio_text(part.finding),
            "Scale": f"No result. {part.finding.abstention}"
            if part.finding.abstention
            else suggestion_text(part.finding),
        }
        for part in finding.parts
    ]


def _p_text(p_value: float) -> str:
    return "< 0.001" if p_value < 0.0005 else f"{p_value:.3f}"


def scale_text(kind: Kind, units_per_mm: float) -> str:
    if kind == "scan":
        return f"{units_per_mm * MM_PER_INCH:.0f} dpi"
    return f"1 unit = {1 / units_per_mm:.3g} mm"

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
from workbench.storage.output import csv_bytes

FORMAT_VERSION = 1
NO_RESULT = "no result: the software abstained"


def finding_json(finding: Finding) -> dict[str, Any]:
    tests = finding.tests
    return {
        "format_version": FORMAT_VERSION,
        "log10_lr": finding.log10_lr,
        "level": finding.level,
        "term": finding.term,
        "sentence": finding.sentence,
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
            **_weight_json(finding.ks),
        },
        "kl": {
            "divergence": tests and tests.kl_divergence,
            "p_value": tests and tests.kl_p_value,
            **_weight_json(finding.kl),
        },
        "style": _weight_json(finding.style),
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
        "parts": [
            {"label": part.label, "place": part.place, "words": len(part.words)}
            | finding_json(part.finding)
            for part in finding.parts
        ],
    }


def _weight_json(weight: Weight) -> dict[str, Any]:
    level = None if weight.log10_lr is None else weight.level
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
    return csv_bytes(list(rows[0]), [list(row.values()) for row in rows])


def _flat(finding: Finding) -> dict[str, Any]:
    row = {}
    for key, value in finding_json(finding).items():
        if key == "bounds":
            row["lower_bound"], row["upper_bound"] = value
        elif key in ("ks", "kl", "style"):
            row |= {f"{key}_{name}": item for name, item in value.items()}
        elif key not in ("distances", "error_rates", "parts"):
            row[key] = " ".join(value) if isinstance(value, list) else value
    return row


def log_lr_text(log10_lr: float | None) -> str:
    """Cut, not rounded, to two decimals: 1.996 must not read 2.00 beside the step below."""
    return "–" if log10_lr is None else number(int(round(log10_lr * 100, 7)) / 100, "+.2f")


def level_text(level: int) -> str:
    return f"{TERMS[level]} ({number(level, '+d')})"


def evidence_rows(finding: Finding) -> list[dict[str, str]]:
    """Each line of evidence and their combination, as a table of text."""
    ks = kl = ("–", "–")
    if tests := finding.tests:
        ks = f"D = {tests.ks_statistic:.3f}", _p_text(tests.ks_p_value)
        kl = f"{tests.kl_divergence:.3f} nats", _p_text(tests.kl_p_value)
    lines = [
        ("Kolmogorov–Smirnov (KS)", *ks, finding.ks),
        ("Kullback–Leibler (KL)", *kl, finding.kl),
        ("Style", "–", "–", finding.style),
        ("Combined", "–", "–", _combined(finding)),
    ]
    return [
        {
            "Evidence": name,
            "Statistic": statistic,
            "Permutation p": p_value,
            "log₁₀ LR": log_lr_text(weight.log10_lr),
            "Scale": "not given" if weight.log10_lr is None else level_text(weight.level),
        }
        for name, statistic, p_value, weight in lines
    ]


def with_labels(limitation: str, labels: Sequence[str]) -> str:
    """A finding counts its references from 1; `labels` are the exhibits', questioned first."""
    return re.sub(r"\breference (\d+)\b", lambda number: labels[int(number[1])], limitation)


def part_rows(finding: Finding) -> list[dict[str, str]]:
    """The result for each hand of the questioned exhibit, as a table of text."""
    return [
        {
            "Hand": part.label,
            "Where": part.place,
            "log₁₀ LR": log_lr_text(_combined(part.finding).log10_lr),
            "Scale": f"No result. {part.finding.abstention}"
            if part.finding.abstention
            else level_text(part.finding.level),
        }
        for part in finding.parts
    ]


def _combined(finding: Finding) -> Weight:
    """An abstention counts as a ratio of 1, but nothing was measured."""
    return Weight(None if finding.abstention else finding.log10_lr)


def _p_text(p_value: float) -> str:
    return "< 0.001" if p_value < 0.0005 else f"{p_value:.3f}"


def scale_text(kind: Kind, units_per_mm: float) -> str:
    if kind == "scan":
        return f"{units_per_mm * MM_PER_INCH:.0f} dpi"
    return f"1 unit = {1 / units_per_mm:.3g} mm"

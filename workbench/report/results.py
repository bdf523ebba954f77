"""The software's results in the report: in plain words for its body, and in full for its annex."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from core.evidence.finding import Finding, Part
from workbench.charts.distances import cumulative_plot, distributions_plot
from workbench.charts.ranges import measurement_rows, ranges_chart, side_by_side
from workbench.charts.scale import scale_chart
from workbench.charts.specimen import Specimen
from workbench.charts.svg import number
from workbench.report.forms import forms_data
from workbench.report.signatures import signature_data
from workbench.report.wording import Wording, numbered_term, short_terms
from workbench.results.error_rates import quoted_basis, quoted_rows, rates_in_words
from workbench.results.finding import (
    ABOUT_THE_LINES,
    evidence_rows,
    log_lr_text,
    ratio_text,
    with_labels,
)
from workbench.results.statement import held_sentence, questions, reach, sentence

_NAMES_A_TEST = re.compile(r"\bK[SL]\b")  # only the annex says what these are


def result_data(
    finding: Finding, specimens: Sequence[Specimen], wording: Wording, illustrated: bool = True
) -> dict[str, Any]:
    """`specimens` are the questioned one and then the references."""
    tests, rates = finding.tests, finding.error_rates
    if finding.abstention:  # curves and rankings would read as the result that was withheld
        tests, rates = None, None
    evidence = evidence_rows(finding)
    if wording != "nine-point":
        evidence = [{k: v for k, v in row.items() if k != "Scale"} for row in evidence]
    data = {
        "signature": None,
        "level": numbered_term(finding.level, wording),
        "sentence": with_labels(sentence(finding), [s.label for s in specimens]),
        "held": held_sentence(finding),
        "question": questions([finding]),
        "abstained": finding.abstention is not None,
        "scale": scale_chart(finding.level, reach(finding), short_terms(wording)),
        "limitations": [
            with_labels(each, [s.label for s in specimens])
            for each in finding.limitations
            if each != finding.abstention and not _NAMES_A_TEST.search(each)
        ],
        "observations": finding.observations,
        "reliability": rates and rates_in_words(rates),
        "forms": forms_data(finding, specimens) if illustrated else None,
        "hands": [_hand(part, specimens, wording, illustrated) for part in finding.parts],
        "log_lr": ratio_text(finding),
        "bounds": [log_lr_text(bound) for bound in finding.bounds],
        "evidence": evidence,
        "about_lines": ABOUT_THE_LINES,
        "terms": [f"{name} = {number(value, '.4f')}" for name, value in finding.terms.items()],
        "test_notes": list(filter(_NAMES_A_TEST.search, finding.limitations)),
        "tests": tests
        and {
            "unit": tests.unit,
            "clusters": tests.clusters,
            "charts": [distributions_plot(tests).svg(), cumulative_plot(tests).svg()],
        },
        "error_rates": rates and {"rows": quoted_rows(rates), "basis": quoted_basis(rates)},
    }
    return data | signature_data(finding, specimens) if finding.signature else data


def measurement_data(specimens: Sequence[Specimen]) -> dict[str, Any]:
    measured = side_by_side(specimens)
    return {"rows": measurement_rows(measured), "chart": ranges_chart(measured)}


def _hand(
    part: Part, specimens: Sequence[Specimen], wording: Wording, illustrated: bool
) -> dict[str, Any]:
    return {
        "label": part.label,
        "place": part.place,
        "result": result_data(part.finding, specimens, wording, illustrated),
        "measurements": measurement_data([_only(part, specimens[0]), *specimens[1:]]),
    }


def _only(part: Part, questioned: Specimen) -> Specimen:
    """With the words of the other hands excluded, so that they are not measured."""
    own = {(at.page, at.word) for at in part.words}
    pages = tuple(
        replace(
            page,
            words=tuple(
                word if (number, row) in own else replace(word, excluded="another hand")
                for row, word in enumerate(page.words)
            ),
        )
        for number, page in enumerate(questioned.document.pages)
    )
    return replace(questioned, document=replace(questioned.document, pages=pages))

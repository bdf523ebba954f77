"""What a report says of a signature, beyond what it says of any result."""

from collections.abc import Sequence
from typing import Any

from core.evidence.finding import Finding
from core.exhibit import PenPage
from workbench.charts.replay import colourings, replay_chart
from workbench.charts.specimen import Specimen
from workbench.results.signatures import Figure, figures, rate_rows, rates_basis, reliability
from workbench.results.statement import unrelated_sentence


def signature_data(finding: Finding, specimens: Sequence[Specimen]) -> dict[str, Any]:
    """It replaces the keys of `result_data` that would speak of running text."""
    evidence = finding.signature
    assert evidence
    shown = figures(finding, specimens)
    distances = shown.pop("distances", None)
    if evidence.closest and not finding.abstention:
        shown |= {s.label: f for s in (specimens[0], specimens[evidence.closest]) if (f := _pen(s))}
    rates = (
        {"rows": rate_rows(evidence.rates), "basis": rates_basis(finding)}
        if evidence.rates
        else None
    )
    return {
        "signature": {
            "unrelated": unrelated_sentence(finding),
            "figures": list(shown.values()),
            "distances": distances,
        },
        "reliability": reliability(evidence),
        "about_lines": "",
        "tests": None,
        "error_rates": rates,
    }


def _pen(specimen: Specimen) -> Figure | None:
    page = specimen.signed_page
    if not isinstance(original := specimen.original(page), PenPage):
        return None
    charts = [replay_chart(specimen, page, each, ()) for each in colourings(original)[:2]]
    note = "Each chart has its own range of colours. The app can replay the signing."
    return Figure(f"How the pen moved in {specimen.label}", charts, note)

"""The report on a comparison of files, outside any case."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from core.exhibit import sha256_of
from workbench.cases.records import Details
from workbench.report.content import Listed, Pair, Report
from workbench.report.render import render

if TYPE_CHECKING:
    from workbench.comparison import Comparison


def report_on_files(comparison: "Comparison", laboratory: str, customer: str) -> bytes:
    specimens, issued = comparison.specimens, datetime.now(UTC)
    basis = [comparison.finding.model_version, *(each.exhibit.sha256 for each in specimens)]
    roles = ["Questioned", *["Reference"] * (len(specimens) - 1)]
    return render(
        Report(
            id=f"{issued:%Y%m%d}-{sha256_of(' '.join(basis).encode())[:8]}",
            issued=issued,
            details=Details("", laboratory=laboratory, customer=customer),
            exhibits=list(map(Listed, specimens, [file.name for file in comparison.files], roles)),
            pairs=[
                Pair([s.label for s in specimens], "", comparison.finding, comparison.miss_rate)
            ],
        )
    )

"""The report on a comparison of files, outside any case."""

from collections.abc import Sequence
from datetime import UTC, datetime

from core.evidence.finding import Finding
from core.exhibit import sha256_of
from workbench.cases.records import Details
from workbench.charts.specimen import Specimen
from workbench.report.content import Listed, Pair, Report
from workbench.report.render import render


def report_on_files(
    finding: Finding,
    specimens: Sequence[Specimen],
    file_names: Sequence[str],
    details: Details,
) -> bytes:
    issued = datetime.now(UTC)
    basis = [finding.model_version, *(each.exhibit.sha256 for each in specimens)]
    roles = ["Questioned", *["Reference"] * (len(specimens) - 1)]
    return render(
        Report(
            id=f"{issued:%Y%m%d}-{sha256_of(' '.join(basis).encode())[:8]}",
            issued=issued,
            details=details,
            exhibits=list(map(Listed, specimens, file_names, roles, strict=False)),
            pairs=[Pair([s.label for s in specimens], "", finding)],
        )
    )

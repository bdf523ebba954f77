"""A case's details and its log's entries, in words."""

from collections.abc import Mapping

from core.evidence.miss_rate import miss_rate_text
from workbench.cases import records
from workbench.cases.case import Case
from workbench.results.finding import level_text, log_lr_text

FIELD_NAMES = {
    "title": "Title",
    "reference": "Case number",
    "laboratory": "Laboratory",
    "customer": "Customer",
    "received": "Received on",
    "request": "Request",
    "same_writer": "First proposition (one writer)",
    "different_writer": "Second proposition (different writers)",
    "writer": "Writer",
    "form": "Original or copy",
    "source": "Where it came from",
    "dated": "Date of the writing",
    "obtained": "Requested or collected",
    "suitability": "Suitability",
}


def describe(case: Case, record: records.Record) -> str:
    match record:
        case records.CaseOpened(details):
            picked = f", picked by a {details.picked_by} from {details.picked_from:,}"
            return f"Opened the case “{details.title}”{picked if details.picked_by else ''}"
        case records.DetailsChanged(changes):
            return f"Changed the request. {_changes(changes)}"
        case records.ExhibitRecord():
            whose = f"reference of {record.facts.writer}" if record.facts.writer else record.role
            return f"Added {record.label} ({whose}): {record.file_name}\nSHA-256 {record.sha256}"
        case records.FactsChanged(label, changes):
            return f"Described {label}. {_changes(changes)}"
        case records.Withdrawn(label, reason):
            return f"Withdrew {label}: {reason}"
        case records.Edited(summary):
            return summary
        case records.Undone(number):
            undone = (e.record.summary for e in case.entries(records.Edited) if e.number == number)
            return f"Undid entry {number}: {next(undone, '')}"
        case records.Observation(label, text):
            return f"Observed on {label}: {text}"
        case records.Run():
            return (
                f"Compared {record.questioned} with {record.writer} "
                f"({', '.join(record.references)}): {level_text(record.level)}, "
                f"log₁₀ LR {log_lr_text(record.log10_lr)}\nSoftware {record.software_version}, "
                f"model {record.model_version}, "
                f"tolerated miss rate {miss_rate_text(record.miss_rate)}"
            )
        case records.Opinion(questioned, writer, level, reasons, review):
            kind = "Reviewer's opinion" if review else "Opinion"
            return f"{kind} on {questioned} and {writer}: {level_text(level)}\n{reasons}".strip()
        case records.ReviewStarted(reviewer):
            return f"Handed the case to {reviewer} for a blind review"
        case records.ReviewEnded():
            return "Ended the blind review"
        case records.ReportIssued(report_id, sha256, replaces, draft):
            replacing = f", replacing {replaces}" if replaces else ""
            return f"Issued {'draft ' * draft}report {report_id}{replacing}\nSHA-256 {sha256}"


def _changes(changes: Mapping[str, str]) -> str:
    return "; ".join(f"{FIELD_NAMES.get(k, k)}: {v or '(none)'}" for k, v in changes.items())


def picked_from_many(details: records.Details) -> list[str]:
    if not details.picked_by:
        return []
    among = "screened pairs" if details.picked_by == "screening" else "writers searched"
    return [
        f"This pair was picked from {details.picked_from:,} {among}. Among many, some will look "
        "alike by chance, and the likelihood ratio makes no allowance for that."
    ]

"""A case's details and its log's entries, in words."""

from collections.abc import Mapping

from core.evidence.finding import Ruling
from core.evidence.miss_rate import miss_rate_text
from workbench.cases import records
from workbench.cases.case import Case
from workbench.cases.changes import vain_undos
from workbench.cases.groups import group_name
from workbench.cases.log import Entry
from workbench.cases.opinions import had_sight
from workbench.results.finding import NO_RESULT, level_text, log_lr_text
from workbench.results.statement import ALTERNATIVES, bound_side

FIELD_NAMES = {
    "title": "Title",
    "reference": "Case number",
    "laboratory": "Laboratory",
    "customer": "Customer",
    "received": "Received on",
    "request": "Request",
    "same_writer": "First proposition (one writer)",
    "different_writer": "Second proposition (different writers)",
    "alternative": "The other writer would be",
    "examined_as": "Examined as",
    "writer": "Writer",
    "form": "Original or copy",
    "source": "Where it came from",
    "dated": "Date of the writing",
    "obtained": "Requested or collected",
    "suitability": "Suitability",
    "content": "What the part is",
}
RULINGS: dict[Ruling, str] = {
    "one_hand": "the questioned writing is all by one person",
    "references_agree": "the references are all by one person",
    "separate_writings": "the two sides are separate pieces of writing",
}
_NOT_UNDONE = "The release that logged this did not carry it out: the page stayed as it was."


def describe(case: Case, entry: Entry[records.Record]) -> str:
    match record := entry.record:
        case records.CaseOpened(details):
            picked = f", picked by a {details.picked_by} from {details.picked_from:,}"
            return f"Opened the case “{details.title}”{picked if details.picked_by else ''}"
        case records.DetailsChanged(changes):
            return f"Changed the request. {_changes(changes)}"
        case records.ExhibitRecord():
            whose = _whose(record.facts.writer)
            return f"Added {record.label} ({whose}): {record.file_name}\nSHA-256 {record.sha256}"
        case records.FactsChanged(label, changes):
            return f"Described {label}. {_changes(changes)}"
        case records.Withdrawn(label, reason):
            return f"Withdrew {label}: {reason}"
        case records.Restored(label):
            return f"Brought {label} back"
        case records.Reassigned(label, _, writer, now):
            return f"Made {label} {_whose(writer)}" + f", labelled {now}" * (now != label)
        case records.WriterRenamed(writer, name):
            return f"Renamed the writer “{writer}” as “{name}”"
        case records.Divided():
            return _division(case.as_of(entry.number), record)
        case records.PartsMerged(part, into):
            whole = not case.as_of(entry.number).parts(into)
            return f"Merged {part} into {into}" + ", which made the exhibit whole again" * whole
        case records.Edited(summary):
            return summary
        case records.Undone(number, effective):
            undone = f"entry {number}: {_summary(case, number)}"
            if effective is None and entry in vain_undos(case):
                return f"Asked to undo {undone}\n{_NOT_UNDONE}"
            if effective is False:
                return f"Took back {undone}\nNo page changed, as other edits had replaced it."
            return f"Undid {undone}"
        case records.Observation(label, text, place):
            where = f", at a marked place on page {place.page + 1}" if place else ""
            return f"Observed on {label}{where}: {text}"
        case records.Charted(number, summary, title):
            return f"Chart {number}, “{title}”: {summary}"
        case records.Run():
            return (
                f"Compared {record.questioned} with {record.writer} "
                f"({', '.join(record.references)}): {outcome(record)}\n"
                + f"The same writer, or an unrelated one from {record.population}\n"
                * bool(record.population and not record.abstained)
                + f"Software {record.software_version}, model {record.model_version}, "
                + f"method {record.method}, " * bool(record.method)
                + f"tolerated miss rate {miss_rate_text(record.miss_rate)}"
            )
        case records.Linked(exhibits, _, groups):
            found = "; ".join(map(group_name, groups))
            return (
                f"Compared {len(exhibits)} questioned exhibits with each other. "
                f"Groups: {found or 'none'}\n"
                f"Software {record.software_version}, method {record.method}"
            )
        case records.Ruled(questioned, writer, ruling, reason, holds):
            verb = "Ruled" if holds else "Took back the ruling"
            return f"{verb}, on {questioned} and {writer}, that {RULINGS[ruling]}\n{reason}".strip()
        case records.Opinion(questioned, writer, level, reasons, review):
            kind = "Reviewer's opinion" if review else "Opinion"
            term = (
                level_text(level)
                if record.wording == "nine-point"
                else f"{level:+d} on the scale of support"
            )
            about = group_name(record.group if record.together else (questioned, writer))
            return f"{kind} on {about}: {term}\n{reasons}".strip()
        case records.ReviewStarted(reviewer):
            return f"Handed the case to {reviewer} for review"
        case records.ReviewEnded():
            return "Ended the review"
        case records.ReportIssued(report_id, sha256, replaces, draft):
            lines = [
                f"Issued {'draft ' * draft}report {report_id}"
                + f", replacing {replaces}" * bool(replaces),
                record.why_amended and f"Amended because: {record.why_amended}",
                record.why_unreviewed and f"Issued without review because: {record.why_unreviewed}",
                f"SHA-256 {sha256}",
            ]
            return "\n".join(filter(None, lines))


def outcome(run: records.Run, separator: str = ", ") -> str:
    if run.abstained:
        return NO_RESULT
    return f"{level_text(run.level, run.held_by)}{separator}log₁₀ LR {run_ratio(run)}"


def run_ratio(run: records.Run) -> str:
    if run.abstained:
        return log_lr_text(None)
    text = log_lr_text(run.log10_lr, bound_side(run.log10_lr, run.bounds))
    return text + " (earlier method)" * (not run.method)


def field_text(name: str, value: str) -> str:
    """A field of the request or of an exhibit's facts, as it is read."""
    words: dict[str, str] = {kind: text.capitalize() for kind, text in ALTERNATIVES.items()}
    return words.get(value, value) if name == "alternative" else value


def review_title(case: Case) -> str:
    """Of the review that is under way."""
    sighted = had_sight(case, case.reviewer or "", len(case.log))
    return "Review, not blind" if sighted else "Blind review"


def false_undo_notices(case: Case) -> list[str]:
    return [
        f"Entry {undo.number} of the log records an undo of entry {undo.record.entry} "
        f"({_summary(case, undo.record.entry)}). {_NOT_UNDONE}"
        for undo in vain_undos(case)
    ]


def _summary(case: Case, number: int) -> str:
    return next((e.record.summary for e in case.entries(records.Edited) if e.number == number), "")


def _whose(writer: str) -> str:
    return f"a reference of {writer}" if writer else "questioned"


def _division(after: Case, record: records.Divided) -> str:
    letters = {region.part for region in record.regions} | set(record.contents)
    parts = [
        part.label + f" ({part.facts.content})" * bool(part.facts.content)
        for part in after.parts(record.exhibit)
        if part.id.part in letters
    ]
    how = ", as the software proposed" * record.proposed
    return f"Gave writing of {after.whole_of(record.exhibit).label} to {', '.join(parts)}{how}"


def _changes(changes: Mapping[str, str]) -> str:
    return "; ".join(
        f"{FIELD_NAMES.get(name, name)}: {field_text(name, value) or '(none)'}"
        for name, value in changes.items()
    )


def picked_from_many(details: records.Details) -> list[str]:
    if not details.picked_by:
        return []
    if details.picked_by == "grouping":
        return [
            f"These exhibits come from a pile of {details.picked_from:,}, which was grouped first. "
            "Among many, some will look alike by chance, and no ratio makes allowance for that."
        ]
    among = "screened pairs" if details.picked_by == "screening" else "writers searched"
    return [
        f"This pair was picked from {details.picked_from:,} {among}. Among many, some will look "
        "alike by chance, and the likelihood ratio makes no allowance for that."
    ]

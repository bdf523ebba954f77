"""What may be added to a case. Checked inside the write, where no other tab can come between."""

from collections.abc import Mapping
from dataclasses import asdict

from pydantic import TypeAdapter, ValidationError

from core.errors import InputError
from core.words.edits import ChoosePages, Edit, SetScale
from workbench.cases.case import Case
from workbench.cases.records import (
    CaseOpened,
    Details,
    DetailsChanged,
    Edited,
    ExhibitRecord,
    Facts,
    FactsChanged,
    Observation,
    Opinion,
    Record,
    ReportIssued,
    ReviewStarted,
    Undone,
    Withdrawn,
)


def check_record(case: Case, record: Record) -> None:
    """Raise InputError if the record makes no sense as the case's next entry."""
    match record:
        case CaseOpened():
            _need(not case.log, "The case is open already.")
            _need(record.details.title.strip(), "Give the case a title.")
        case DetailsChanged():
            _check_changes(case.details, record.changes)
            _need(record.changes.get("title", "kept").strip(), "Give the case a title.")
        case ExhibitRecord():
            _check_writer(record.role, record.facts.writer)
            for held in case.exhibits.values():
                _need(
                    (held.sha256, held.role) != (record.sha256, record.role),
                    f"{record.file_name}: this file is in the case already, as {held.label}.",
                )
        case FactsChanged():
            held = _exhibit(case, record.exhibit)
            _check_changes(held.facts, record.changes)
            _check_writer(held.role, record.changes.get("writer", held.facts.writer))
        case Withdrawn():
            _exhibit(case, record.exhibit)
            _need(record.reason.strip(), "Say why the exhibit is withdrawn.")
        case Observation():
            _exhibit(case, record.exhibit)
            _need(record.text.strip(), "Write the observation first.")
        case Edited():
            for label, edits in record.edits.items():
                for edit in edits:
                    _check_edit(_exhibit(case, label), edit)
        case Undone():
            standing = {entry.number for entry in case.standing_edits}
            _need(record.entry in standing, "That edit has been undone already.")
        case Opinion():
            _exhibit(case, record.questioned)
            _need(record.writer in case.writers, "That writer has no references in the case.")
            _need(
                record.review == (case.reviewer is not None),
                "A blind review has started or ended in another tab. The opinion was not recorded.",
            )
        case ReportIssued():
            _need(
                all(e.record.report_id != record.report_id for e in case.entries(ReportIssued)),
                "Another tab has just issued a report with this id. Issue it again.",
            )
        case ReviewStarted():
            _need(case.reviewer is None, "A blind review is under way already.")
            _need(record.reviewer.strip(), "Give the reviewer's name.")
            examiners = {e.by.casefold() for e in case.entries(Opinion) if not e.record.review}
            _need(
                record.reviewer.strip().casefold() not in examiners,
                "The reviewer must be someone other than the examiner who gave the opinion.",
            )


def _need(condition: object, otherwise: str) -> None:
    if not condition:
        raise InputError(otherwise)


def _exhibit(case: Case, label: str) -> ExhibitRecord:
    _need(label in case.exhibits, f"{label} is not in the case, or has been withdrawn.")
    return case.exhibits[label]


def _check_writer(role: str, writer: str) -> None:
    _need(role == "questioned" or writer.strip(), "Say whose writing the reference is.")


def _check_changes(value: Details | Facts, changes: Mapping[str, str]) -> None:
    fields = asdict(value)
    for name in changes:
        _need(isinstance(fields.get(name), str), f"“{name}” is not a field that can be changed.")
    try:
        TypeAdapter(type(value)).validate_python(fields | dict(changes))
    except ValidationError as error:
        raise InputError(f"That change cannot be made: {error.errors()[0]['msg']}.") from error


def _check_edit(exhibit: ExhibitRecord, edit: Edit) -> None:
    pages = edit.pages if isinstance(edit, ChoosePages) else (edit.page,)
    _need(pages, f"Keep at least one page of {exhibit.label}, or withdraw it.")
    _need(
        all(0 <= page < exhibit.page_count for page in pages), f"{exhibit.label} has no such page."
    )
    if isinstance(edit, SetScale) and edit.units_per_mm is not None:
        _need(0 < edit.units_per_mm < float("inf"), "The scale must be greater than zero.")

"""What may be added to a case. Checked inside the write, where no other tab can come between."""

from collections.abc import Mapping
from dataclasses import asdict

from pydantic import TypeAdapter, ValidationError

from core.errors import InputError
from core.words.edits import ChoosePages, Edit, SetScale
from workbench.cases import records
from workbench.cases.case import Case
from workbench.cases.charts import next_number, versions
from workbench.cases.format_1 import SetUpPage
from workbench.cases.opinions import change_of_question, is_examiner
from workbench.cases.records import Details, Facts, Record, Role
from workbench.cases.register import FIRST_PART, NO_WRITER, Held, Subject
from workbench.charts.chart import Clip, Row

# What only the examiner does. During a review the log would credit it to the reviewer.
_EXAMINERS_OWN = (
    records.Run
    | records.Linked
    | records.Ruled
    | records.Observation
    | records.Charted
    | records.ReportIssued
)
_CHANGED_MEANWHILE = "The case has just been changed in another tab. Look at it, and try again."


def check_record(case: Case, record: Record) -> None:
    """Raise InputError if the record makes no sense as the case's next entry."""
    _need(
        not (case.reviewer and isinstance(record, _EXAMINERS_OWN)),
        "A review is under way, so this was not recorded. Do it again when the review has ended.",
    )
    _check_exhibits(case, record)
    _check_work(case, record)


def _check_exhibits(case: Case, record: Record) -> None:
    match record:
        case records.ExhibitRecord():
            _check_writer(record.role, record.facts.writer)
            _check_unique(case, record, record.role)
        case records.FactsChanged():
            _check_changes(_exhibit(case, record.exhibit).facts, record.changes)
            _need("writer" not in record.changes, "Rename the writer, or reassign the exhibit.")
        case records.Withdrawn():
            _exhibit(case, record.exhibit)
            _need(record.reason.strip(), "Say why the exhibit is withdrawn.")
        case records.Restored():
            _need(record.exhibit in case.withdrawn, f"{record.exhibit} is not withdrawn.")
            held = case.withdrawn[record.exhibit]
            _check_unique(case, held, held.role)
        case records.Reassigned():
            held = _exhibit(case, record.exhibit)
            _check_writer(record.role, record.writer)
            _need(
                (held.role, held.facts.writer) != (record.role, record.writer),
                f"{held.label} is filed in that way already.",
            )
            _check_unique(case, held, record.role)
            _need(record.label == case.register.label_for(record.role, held.id), _CHANGED_MEANWHILE)
        case records.WriterRenamed():
            _writer(case, record.writer)
            _check_writer("reference", record.name)
            _need(
                all(held.facts.writer != record.name for held in case.register.held.values()),
                f"The case has a writer named “{record.name}” already. If they are one person, "
                "give that writer these exhibits with “Change side or writer”.",
            )
        case records.Divided():
            _need(record.exhibit in case.exhibits, _CHANGED_MEANWHILE)
            whole = case.whole_of(record.exhibit)
            _check_pages(whole, [region.page for region in record.regions])
            _need(
                case.parts(whole.label) or {r.part for r in record.regions} - {FIRST_PART},
                "Choose the writing for a second part.",
            )
        case records.PartsMerged():
            part, into = (_exhibit(case, label).id for label in (record.part, record.into))
            _need(
                part.file == into.file and part.part > into.part,
                "A part can be merged only into an earlier part of the same exhibit.",
            )


def _check_work(case: Case, record: Record) -> None:
    match record:
        case records.CaseOpened():
            _need(not case.log, "The case is open already.")
            _need(record.details.title.strip(), "Give the case a title.")
        case records.DetailsChanged():
            _check_changes(case.details, record.changes)
            _need(record.changes.get("title", "kept").strip(), "Give the case a title.")
        case records.Observation():
            _exhibit(case, record.exhibit)
            _need(record.text.strip(), "Write the observation first.")
            if record.place:
                _check_clip(case, record.place)
        case records.Charted():
            _check_chart(case, record)
        case records.Edited():
            for label, edits in record.edits.items():
                for edit in edits:
                    _check_edit(_exhibit(case, label), edit)
        case records.Undone():
            standing = {entry.number for entry in case.standing_edits}
            _need(record.entry in standing, "That edit has been undone already.")
            _need(record.effective is not None, "An undo must say whether it had an effect.")
        case records.Run():
            _need((record.questioned, record.writer) in case.pairs, _CHANGED_MEANWHILE)
        case records.Linked():
            _need(set(record.exhibits) <= set(case.questioned), _CHANGED_MEANWHILE)
        case records.Ruled():
            subject = _subject(case, record)
            if record.ruling == "separate_writings" and record.holds:
                _check_separate(case, subject)
            _need(record.reason.strip() or not record.holds, "Give the reason for your ruling.")
        case records.Opinion():
            _check_opinion(case, record)
        case records.ReportIssued():
            issued = case.entries(records.ReportIssued)
            _need(
                all(entry.record.report_id != record.report_id for entry in issued),
                "Another tab has just issued a report with this id. Issue it again.",
            )
        case records.ReviewStarted():
            _need(case.reviewer is None, "A review is under way already.")
            _need(record.reviewer.strip(), "Give the reviewer's name.")
            _need(
                not is_examiner(case, record.reviewer),
                "The reviewer must be someone other than the examiner who gave the opinion.",
            )
        case records.ReviewEnded():
            _need(case.reviewer, "The review has ended already.")


def _check_chart(case: Case, record: records.Charted) -> None:
    _need(0 < record.chart <= next_number(case), _CHANGED_MEANWHILE)
    _need(record.title.strip(), "Give the chart a title.")
    before = versions(case, record.chart)[-1]
    for row in record.rows:
        if isinstance(row, Row):
            for clip in row.clips:
                _check_clip(case, clip)
        else:
            _need(before and 0 <= row < len(before.rows), _CHANGED_MEANWHILE)


def _check_clip(case: Case, clip: Clip) -> None:
    _need(clip.exhibit in case.register.ids, f"{clip.exhibit} is not in the case.")
    _check_pages(case.whole_of(clip.exhibit), [clip.page])
    short, long = sorted(clip.size)
    _need(short > long / 200, "That box is too thin. Drag one around the writing.")


def _check_separate(case: Case, subject: Subject) -> None:
    questioned, *references = map(
        case.register.held.__getitem__, (subject.questioned, *subject.references)
    )
    for held in references:
        _need(
            held.sha256 != questioned.sha256 or held.id.part or questioned.id.part,
            f"{questioned.label} and {held.label} are one file, byte for byte, so they cannot be "
            "separate writings. Withdraw one of them.",
        )


def _check_opinion(case: Case, opinion: records.Opinion) -> None:
    subject = _group(case, opinion) if opinion.together else _subject(case, opinion)
    _need(
        opinion.review == (case.reviewer is not None),
        "A review has started or ended in another tab. The opinion was not recorded.",
    )
    _need(opinion.reasons.strip(), "Give the reasons for the opinion.")
    if opinion.basis is not None:
        shown = case.as_of(opinion.basis).register.references(opinion.writer)
        change = change_of_question(case, opinion.basis, subject)
        if not opinion.together and set(shown) != set(subject.references):
            change = "The writer's references have changed"
        _need(
            not change,
            f"{change} since this screen was drawn, so the opinion was not recorded. "
            "Look at the case again, and then record it.",
        )


def _need(condition: object, otherwise: str) -> None:
    if not condition:
        raise InputError(otherwise)


def _exhibit(case: Case, label: str) -> Held:
    _need(label in case.exhibits, f"{label} is not in the case, or has been withdrawn or divided.")
    return case.exhibits[label]


def _writer(case: Case, name: str) -> None:
    _need(name in case.writers, f"No writer named “{name}” has references in the case.")


def _subject(case: Case, record: records.Opinion | records.Ruled) -> Subject:
    _need(record.questioned in case.questioned, f"{record.questioned} is no questioned exhibit.")
    _writer(case, record.writer)
    register = case.register
    writer, references = register.writer_ids[record.writer], register.references(record.writer)
    return Subject(case.id_of(record.questioned), writer, references)


def _group(case: Case, opinion: records.Opinion) -> Subject:
    group = opinion.group
    _need(not opinion.writer, "An opinion on a group names no writer.")
    _need(
        len(set(group) & set(case.questioned)) == len(group),
        "Choose different questioned exhibits.",
    )
    return Subject(case.id_of(group[0]), NO_WRITER, tuple(map(case.id_of, opinion.together)))


def _check_writer(role: Role, writer: str) -> None:
    _need(role == "questioned" or writer.strip(), "Say whose writing the reference is.")
    _need(role == "reference" or not writer, "Questioned writing has no known writer.")


def _check_unique(case: Case, new: Held | records.ExhibitRecord, role: Role) -> None:
    own = new.id.file if isinstance(new, Held) else None
    for held in case.exhibits.values():
        _need(
            (held.sha256, held.role) != (new.sha256, role) or held.id.file == own,
            f"{new.file_name}: this file is in the case already, as {held.label}.",
        )


def _check_changes(value: Details | Facts, changes: Mapping[str, str]) -> None:
    fields = asdict(value)
    for name in changes:
        _need(isinstance(fields.get(name), str), f"“{name}” is not a field that can be changed.")
    try:
        TypeAdapter(type(value)).validate_python(fields | dict(changes))
    except ValidationError as error:
        raise InputError(f"That change cannot be made: {error.errors()[0]['msg']}.") from error


def _check_pages(exhibit: Held, pages: list[int]) -> None:
    _need(pages, f"Choose at least one page of {exhibit.label}.")
    _need(
        all(0 <= page < exhibit.page_count for page in pages), f"{exhibit.label} has no such page."
    )


def _check_edit(exhibit: Held, edit: Edit | SetUpPage) -> None:
    _need(not isinstance(edit, SetUpPage), "An edit must be a change, and not a whole set-up.")
    _check_pages(exhibit, list(edit.pages) if isinstance(edit, ChoosePages) else [edit.page])
    if isinstance(edit, SetScale) and edit.units_per_mm is not None:
        _need(0 < edit.units_per_mm < float("inf"), "The scale must be greater than zero.")

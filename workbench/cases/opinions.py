"""What an opinion was given on, what its giver had seen, and whether it still stands."""

from core.read.text import tidy
from workbench.cases.case import Case
from workbench.cases.changes import difference, examined
from workbench.cases.log import Entry
from workbench.cases.records import Details, Opinion, ReviewEnded, ReviewStarted, Run
from workbench.cases.register import Subject


def same_name(one: str, other: str) -> bool:
    return tidy(one).casefold() == tidy(other).casefold()


def standing(case: Case, questioned: str, writer: str) -> Entry[Opinion] | None:
    """The examiner's last opinion on the pair, unless later work has outdated it."""
    given = case.opinions(questioned, writer)
    return given[-1] if given and not outdated(case, given[-1]) else None


def latest_reviews(case: Case, questioned: str, writer: str) -> list[Entry[Opinion]]:
    """Each reviewer's last word on the pair."""
    reviews = case.opinions(questioned, writer, review=True)
    return [
        entry
        for place, entry in enumerate(reviews, 1)
        if not any(same_name(entry.by, later.by) for later in reviews[place:])
    ]


def change_of_question(case: Case, length: int, subject: Subject) -> str | None:
    """How the writing or the propositions differ from those at this length, as a clause."""
    now, then = case.details, case.as_of(length).details
    if _propositions(now) != _propositions(then):
        return "The propositions have changed"
    return difference(case, length, [subject.questioned], subject.references, examined)


def _propositions(details: Details) -> tuple[str, ...]:
    return details.same_writer, details.different_writer, details.alternative or "unrelated"


def outdated(case: Case, entry: Entry[Opinion]) -> str:
    """Why the opinion no longer rests on the case, as a sentence; empty while it does."""
    change = change_of_question(case, entry.number, case.register.subjects[entry.number])
    runs = _runs_of_pair(case, entry)
    seen = [run for run in runs if run.number < entry.number]
    weighed_result = seen and not is_blind(case, entry)
    if not change and weighed_result and seen[-1].record.level != runs[-1].record.level:
        change = "The software's suggestion has changed"
    return f"{change} since this opinion was given." if change else ""


def is_examiner(case: Case, name: str) -> bool:
    return any(same_name(e.by, name) for e in case.entries(Opinion) if not e.record.review)


def had_sight(case: Case, name: str, length: int) -> bool:
    """Whether, so far, this person had the whole case open while it held a result or an opinion."""
    reviewing = to_be_seen = False
    for entry in case.log[:length]:
        record = entry.record
        reviewing &= not isinstance(record, ReviewEnded)
        to_be_seen |= isinstance(record, Run) or (isinstance(record, Opinion) and not record.review)
        if to_be_seen and not reviewing and same_name(entry.by, name):
            return True
        reviewing |= isinstance(record, ReviewStarted)
    return False


def is_blind(case: Case, entry: Entry[Opinion]) -> bool:
    by = entry.by
    return entry.record.review and not (is_examiner(case, by) or had_sight(case, by, entry.number))


def circumstances(case: Case, entry: Entry[Opinion]) -> str:
    """What the log shows that the person had and had not seen, as a sentence."""
    if entry.record.review:
        if is_blind(case, entry):
            return "Recorded blind: the app showed neither the software's result nor the opinion."
        if is_examiner(case, entry.by):
            return "Not an independent review: this person also gave the examiner's opinion."
        return (
            "Not a blind review: this person had had the case open with a result or an opinion "
            "in it."
        )
    runs, subjects = _runs_of_pair(case, entry), case.register.subjects
    if runs and runs[0].number < entry.number:
        return "Recorded after the software's comparison had been run."
    note = (
        "Recorded before the software's comparison of this pair was run"
        if runs
        else "Recorded without the software's comparison of this pair"
    )
    file = subjects[entry.number].questioned.file
    earlier = (subjects[run.number] for run in case.entries(Run) if run.number < entry.number)
    if any(subject.questioned.file == file for subject in earlier):
        return f"{note}, but after another comparison of the same questioned file."
    if picked_by := case.details.picked_by:
        return f"{note}, but after the {picked_by} that picked the pair."
    return f"{note}."


def _runs_of_pair(case: Case, entry: Entry[Opinion]) -> list[Entry[Run]]:
    subjects = case.register.subjects
    own = subjects[entry.number]
    return [
        run
        for run in case.entries(Run)
        if (subjects[run.number].questioned, subjects[run.number].writer)
        == (own.questioned, own.writer)
    ]

"""What an opinion was given on, what its giver had seen, and whether it still stands."""

from core.read.text import tidy
from workbench.cases.case import Case
from workbench.cases.changes import difference, examined
from workbench.cases.groups import weakest_level
from workbench.cases.log import Entry
from workbench.cases.records import Details, Linked, Opinion, ReviewEnded, ReviewStarted, Run
from workbench.cases.register import NO_WRITER, Subject


def same_name(one: str, other: str) -> bool:
    return tidy(one).casefold() == tidy(other).casefold()


def last_words(reviews: list[Entry[Opinion]]) -> list[Entry[Opinion]]:
    """Each reviewer's latest."""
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
    if subject.writer == NO_WRITER:
        return difference(case, length, [subject.questioned, *subject.references], [], examined)
    return difference(case, length, [subject.questioned], subject.references, examined)


def _propositions(details: Details) -> tuple[str, ...]:
    return details.same_writer, details.different_writer, details.alternative or "unrelated"


def outdated(case: Case, entry: Entry[Opinion]) -> str:
    """Why the opinion no longer rests on the case, as a sentence; empty while it does."""
    change = change_of_question(case, entry.number, case.register.subjects[entry.number])
    levels = _suggested(case, entry)
    seen = [level for number, level in levels if number < entry.number]
    weighed_result = seen and not is_blind(case, entry)
    if not change and weighed_result and seen[-1] != levels[-1][1]:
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
        to_be_seen |= isinstance(record, Run | Linked) or (
            isinstance(record, Opinion) and not record.review
        )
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
    runs, subjects = _suggested(case, entry), case.register.subjects
    if runs and runs[0][0] < entry.number:
        return "Recorded after the software's comparison had been run."
    these = "these exhibits" if entry.record.together else "this pair"
    note = (
        f"Recorded before the software's comparison of {these} was run"
        if runs
        else f"Recorded without the software's comparison of {these}"
    )
    then = case.as_of(entry.number)
    compared = {subjects[run.number].questioned.file for run in then.entries(Run)}
    compared |= {case.id_of(q).file for run in then.entries(Linked) for q in run.record.exhibits}
    if any(case.id_of(label).file in compared for label in entry.record.group):
        return f"{note}, but after another comparison of the same questioned file."
    if picked_by := case.details.picked_by:
        picked = "them" if entry.record.together else "the pair"
        return f"{note}, but after the {picked_by} that picked {picked}."
    return f"{note}."


def _suggested(case: Case, entry: Entry[Opinion]) -> list[tuple[int, int]]:
    """The entry's number and the level, for each run on what the opinion is about."""
    if entry.record.together:
        linkings = case.entries(Linked)
        levels = ((e.number, weakest_level(case, e.record, entry.record.group)) for e in linkings)
        return [(number, level) for number, level in levels if level is not None]
    subjects = case.register.subjects
    own = subjects[entry.number]
    return [
        (run.number, run.record.level)
        for run in case.entries(Run)
        if (subjects[run.number].questioned, subjects[run.number].writer)
        == (own.questioned, own.writer)
    ]

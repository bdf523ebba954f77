"""Whether a result, a ruling or an opinion still rests on the case as it now is."""

from collections.abc import Callable, Sequence
from typing import get_args

from core.evidence.finding import Ruling, Rulings
from core.words.edits import (
    Exclude,
    Transcript,
    WordEdit,
    chosen_pages,
    page_scale,
    page_setup,
    page_transcript,
    word_edits,
)
from workbench.cases.case import Case
from workbench.cases.log import Entry
from workbench.cases.records import Edited, Ruled, Run, Undone
from workbench.cases.register import ExhibitId

View = Callable[[Case, str], object]


def examined(case: Case, label: str) -> object:
    """Equal for as long as the same writing of the exhibit is examined."""
    edits, letter, pages = case.edits(label), case.id_of(label).part, []
    for number in case.page_numbers(label):
        setup = page_setup(edits, number)
        regions = [(r.area, r.part == letter) for r in case.regions(label, number) if letter]
        excluded = [edit for edit in word_edits(edits, number) if isinstance(edit, Exclude)]
        pages.append((number, setup.crop, setup.masks, setup.keeps, regions, excluded))
    return pages, case.is_signature(label)


def weighed(case: Case, label: str) -> object:
    """Equal for as long as a comparison would find the same words in the exhibit."""
    edits, numbers = case.edits(label), case.page_numbers(label)
    # A signature's result holds its measurements, in millimetres.
    detail = page_scale if case.is_signature(label) else word_edits
    return examined(case, label), [(page_setup(edits, n), detail(edits, n)) for n in numbers]


def difference(
    case: Case,
    length: int,
    questioned: Sequence[ExhibitId],
    references: Sequence[ExhibitId],
    view: View,
) -> str | None:
    """What has become of these exhibits since the log had this length, as a clause."""
    now = {held.id: held for held in case.exhibits.values()}
    then = case.as_of(length)
    before = {held.id: held for held in then.exhibits.values()}
    if any(each not in now or now[each].role != "questioned" for each in questioned):
        which = "A" if questioned[1:] else "The"
        return f"{which} questioned exhibit has been withdrawn, divided or moved"
    writers = [{case.id_of(label) for label in labels} for labels in case.writers.values()]
    if references and set(references) not in writers:
        return "The writer's references have changed"
    edited = [
        now[each].label
        for each in (*questioned, *references)
        if each not in before or view(case, now[each].label) != view(then, before[each].label)
    ]
    if not edited:
        return None
    return f"{', '.join(edited)} {'has' if len(edited) == 1 else 'have'} been edited"


def changed_since_run(case: Case, run: Run) -> str | None:
    """What has changed that a comparison rested on, as a sentence."""
    questioned, *references = map(case.id_of, (run.questioned, *run.references))
    change = difference(case, run.basis, [questioned], references, weighed)
    if not change:
        held = case.register.held
        pair = held[questioned].label, held[references[0]].facts.writer
        if rulings(case, *pair) != run.rulings:
            change = "The examiner's rulings have changed"
    return change and f"{change} since this comparison was run."


def standing_rulings(case: Case, questioned: str, writer: str) -> list[Entry[Ruled]]:
    """A ruling lapses when the writing that it was made on changes."""
    register, standing = case.register, []
    for ruling in get_args(Ruling):
        on_questioned, on_references = ruling != "references_agree", ruling != "one_hand"
        made = [
            (entry, subject)
            for entry in case.entries(Ruled)
            for subject in [register.subjects[entry.number]]
            if entry.record.ruling == ruling
            and (not on_questioned or subject.questioned == case.id_of(questioned))
            and (not on_references or subject.writer == register.writer_ids[writer])
        ]
        if made and made[-1][0].record.holds:
            entry, subject = made[-1]
            sides = [subject.questioned] * on_questioned, subject.references * on_references
            if not difference(case, entry.number, *sides, examined):
                standing.append(entry)
    return standing


def rulings(case: Case, questioned: str, writer: str) -> Rulings:
    standing = standing_rulings(case, questioned, writer)
    return Rulings(**{entry.record.ruling: True for entry in standing})


def settings(case: Case, label: str) -> object:
    """All that the edits of an exhibit's file come to, but for those of single words."""
    edits, count = case.edits(label), case.whole_of(label).page_count
    return chosen_pages(edits, count), [
        (page_setup(edits, n), page_scale(edits, n), page_transcript(edits, n))
        for n in range(count)
    ]


def vain_undos(case: Case) -> list[Entry[Undone]]:
    """The undos of format 1 that were logged, and yet left the page as it was."""
    steps = {entry.number: entry.record for entry in case.entries(Edited)}

    def vain(undo: Entry[Undone]) -> bool:
        edits = steps[undo.record.entry].edits
        made = [edit for each in edits.values() for edit in each]
        if any(isinstance(edit, WordEdit) and not isinstance(edit, Transcript) for edit in made):
            return False
        before, after = case.as_of(undo.number - 1), case.as_of(undo.number)
        return all(settings(before, label) == settings(after, label) for label in edits)

    return [undo for undo in case.entries(Undone) if undo.record.effective is None and vain(undo)]

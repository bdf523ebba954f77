import hashlib

import pytest

from core.errors import InputError
from core.exhibit import sha256_of
from core.words.edits import ChoosePages, Label, SetScale, Transcript
from workbench.cases import records
from workbench.cases.changes import changed_since_run
from workbench.cases.opinions import circumstances
from workbench.cases.records import Details, Facts
from workbench.cases.samples import install_samples
from workbench.cases.store import create_case, list_cases, new_case, open_case, remove_case


def test_an_exhibit_is_kept_untouched_under_its_hash(file, pen_file):
    held = open_case(file.id).read().exhibits["K1"]
    assert held.sha256 == hashlib.sha256(pen_file(2)).hexdigest()
    assert file.attachment(held.sha256) == pen_file(2)
    assert (held.kind, held.file_name, held.facts.writer) == ("pen", "k.csv", "Writer A")


def test_a_withdrawn_exhibit_keeps_its_label_and_its_bytes(file, pen_file):
    file.append(records.Withdrawn("Q1", "the wrong file"))
    assert file.add_exhibit(pen_file(3), "q.csv", "questioned").label == "Q2"
    assert file.read().questioned == ["Q2"]
    assert file.attachment(sha256_of(pen_file(1))) == pen_file(1)


@pytest.mark.parametrize(
    "record",
    [
        records.DetailsChanged({"title": " "}),
        records.DetailsChanged({"picked_from": "0"}),
        records.FactsChanged("K1", {"writer": ""}),
        records.FactsChanged("K1", {"form": "neither"}),
        records.FactsChanged("K9", {"source": "a drawer"}),
        records.Withdrawn("Q1", ""),
        records.Undone(1, True),
        records.Edited("none", {"Q1": (ChoosePages(()),)}),
        records.Edited("beyond", {"Q1": (Transcript(1, "a"),)}),
        records.Edited("zero", {"Q1": (SetScale(0, 0),)}),
        records.Opinion("Q1", "Writer A", 1, " "),
        records.Opinion("K1", "Writer A", 1, "why"),
        records.Restored("Q1"),
        records.Reassigned("Q1", "reference", "", "K2"),
        records.Reassigned("Q1", "reference", "Writer A", "K1"),
        records.WriterRenamed("Writer A", " "),
        records.Divided("Q1", (records.Region("a", 0),)),
        records.Divided("Q1", (records.Region("b", 1),)),
        records.PartsMerged("K1", "Q1"),
        records.Ruled("Q1", "Writer A", "one_hand", ""),
        records.ReviewEnded(),
        records.Opinion("Q1", "Writer Z", 1, "why"),
        records.Opinion("Q1", "Writer A", 1, "why", review=True),
    ],
    ids=repr,
)
def test_a_senseless_record_is_refused_and_changes_nothing(file, record):
    before = file.lines()
    with pytest.raises(InputError):
        file.append(record)
    assert file.lines() == before


def test_a_bad_or_repeated_file_is_refused_and_the_next_one_works(file, pen_file):
    with pytest.raises(InputError, match="empty"):
        file.add_exhibit(b"", "none.png", "questioned")
    with pytest.raises(InputError, match="already, as K1"):
        file.add_exhibit(pen_file(2), "other name.csv", "reference", Facts(writer="Writer A"))
    assert file.add_exhibit(pen_file(3), "next.csv", "questioned").label == "Q2"


def test_undoing_takes_back_a_whole_step_and_only_lengthens_the_log(file):
    kept, named = Transcript(0, "one two"), Label(0, ((0.0, 0.0, 1.5, 2.0),), "one")
    file.edit("transcript", {"Q1": [kept]})
    step = file.edit("named", {"Q1": [named], "K1": [named]})
    assert file.read().edits("Q1") == (kept, named)
    file.append(records.Undone(step, True))
    case = file.read()
    assert (case.edits("Q1"), case.edits("K1"), len(case.log)) == ((kept,), (), step + 1)
    assert case.as_of(step).edits("K1") == (named,)


def test_a_result_is_stale_while_what_it_rested_on_differs(file, pen_file, log_run):
    run = log_run(file)
    file.add_exhibit(pen_file(3), "b.csv", "reference", Facts(writer="Writer B"))
    file.edit("another writer's page", {"K2": [Transcript(0, "a")]})
    assert changed_since_run(file.read(), run) is None
    step = file.edit("transcript", {"K1": [Transcript(0, "a")]})
    assert "K1 has been edited" in changed_since_run(file.read(), run)
    file.append(records.Undone(step, True))
    assert changed_since_run(file.read(), run) is None
    file.reassign("K2", "reference", "Writer A")
    assert "references have changed" in changed_since_run(file.read(), run)


def test_a_revised_opinion_keeps_the_first_and_which_came_before_the_machine(file, log_run):
    file.append(records.Opinion("Q1", "Writer A", 4, "at first"))
    log_run(file)
    file.append(records.Opinion("Q1", "Writer A", 2, "on reflection"))
    case = file.read()
    opinions = [
        (e.record.level, "before" in circumstances(case, e))
        for e in case.opinions("Q1", "Writer A")
    ]
    assert opinions == [(4, True), (2, False)]


def test_a_review_is_another_persons_and_is_logged_under_their_name(file):
    file.append(records.Opinion("Q1", "Writer A", 2, "why"))
    with pytest.raises(InputError, match="someone other"):
        file.append(records.ReviewStarted("examiner 1"))
    file.append(records.ReviewStarted("Examiner 2"))
    file.append(records.Opinion("Q1", "Writer A", 1, "why", review=True))
    assert file.read().reviewer == "Examiner 2"
    file.append(records.ReviewEnded())
    case = file.read()
    assert case.reviewer is None
    assert [entry.by for entry in case.opinions("Q1", "Writer A", review=True)] == ["Examiner 2"]


def test_a_case_that_fails_midway_leaves_nothing(home):
    with pytest.raises(InputError), new_case(Details("Half")) as draft:
        draft.add_exhibit(b"", "none.png", "questioned")
    assert not list((home / "cases").iterdir())


def test_an_id_cannot_name_a_file_outside_the_folder(home):
    outside = create_case(Details("Outside")).path.rename(home / "outside.sqlite")
    with pytest.raises(InputError, match="not the id"):
        open_case(f"../{outside.stem}")


def test_samples_are_marked_synthetic_installed_once_and_stay_removed():
    install_samples()
    first = [file.verify() for file in list_cases()]
    assert len(first) >= 4
    assert all(case.details.synthetic and case.questioned and case.writers for case in first)
    assert remove_case(first[0].id).exists()
    install_samples()
    assert {file.read().head for file in list_cases()} == {case.head for case in first[1:]}

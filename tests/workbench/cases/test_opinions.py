"""What is said of an opinion or a ruling is what the log shows."""

from dataclasses import replace

import pytest

from core.errors import InputError
from core.evidence.finding import Rulings
from core.words.edits import Crop, Label
from workbench.cases.changes import changed_since_run, rulings
from workbench.cases.opinions import circumstances, is_blind, outdated
from workbench.cases.records import (
    DetailsChanged,
    Facts,
    Opinion,
    ReviewEnded,
    ReviewStarted,
    Ruled,
    Undone,
)

PAIR = "Q1", "Writer A"


def give(file, level=2):
    number = file.append(Opinion(*PAIR, level, "why", review=bool(file.read().reviewer)))
    return file.read().log[number - 1]


def review(file, name):
    file.append(ReviewStarted(name))
    entry = give(file)
    file.append(ReviewEnded())
    return entry


def test_only_a_first_review_by_someone_who_saw_nothing_is_blind(file, log_run):
    log_run(replace(file, by="Examiner 3"))
    give(file)
    entries = [review(file, name) for name in ("Examiner 2", "examiner  2", "Examiner 3")]
    assert [is_blind(file.read(), entry) for entry in entries] == [True, False, False]
    assert circumstances(file.read(), entries[1]).startswith("Not a blind review")


def test_a_reviewer_who_then_gives_the_opinion_has_reviewed_nothing(file):
    entry = review(file, "Examiner 1")
    give(file)
    assert not is_blind(file.read(), entry)
    assert "also gave the examiner's opinion" in circumstances(file.read(), entry)


def test_nothing_of_the_examiners_is_credited_to_a_reviewer(file, log_run):
    file.append(ReviewStarted("Examiner 2"))
    with pytest.raises(InputError, match="review is under way"):
        log_run(file)


def test_an_opinion_on_a_pair_never_compared_does_not_say_that_it_was(file, pen_file, log_run):
    log_run(file)
    file.add_exhibit(pen_file(3), "b.csv", "reference", Facts(writer="Writer B"))
    file.append(Opinion("Q1", "Writer B", 0, "why"))
    note = circumstances(file.read(), file.read().log[-1])
    assert note.startswith("Recorded without") and "another comparison" in note


def test_an_opinion_is_outdated_by_other_writing_and_not_by_a_words_name(file):
    entries = give(file), review(file, "Examiner 2")
    file.edit("named", {"Q1": [Label(0, ((0, 0, 1, 1),), "a")]})
    assert [outdated(file.read(), entry) for entry in entries] == ["", ""]
    step = file.edit("cropped", {"K1": [Crop(0, (0, 0, 9, 9))]})
    assert all("K1 has been edited" in outdated(file.read(), entry) for entry in entries)
    file.append(Undone(step, True))
    assert outdated(file.read(), entries[0]) == ""
    file.append(DetailsChanged({"different_writer": "A sibling wrote it."}))
    assert "propositions" in outdated(file.read(), entries[0])


def test_another_suggestion_outdates_only_the_opinion_that_had_seen_the_first(file, log_run):
    unaided = give(file)
    log_run(file, level=2)
    aided, blind = give(file), review(file, "Examiner 2")
    log_run(file, level=0)
    assert [bool(outdated(file.read(), e)) for e in (unaided, aided, blind)] == [False, True, False]


def test_a_ruling_holds_for_its_own_writing_and_lapses_with_it(file, pen_file, log_run):
    file.add_exhibit(pen_file(3), "b.csv", "reference", Facts(writer="Writer B"))
    run = log_run(file)
    for ruling in vars(Rulings()):
        file.append(Ruled(*PAIR, ruling, "why"))
    assert "rulings have changed" in changed_since_run(file.read(), run)
    assert rulings(file.read(), *PAIR) == Rulings(True, True, True)
    assert rulings(file.read(), "Q1", "Writer B") == Rulings(one_hand=True)
    file.add_exhibit(pen_file(4), "a.csv", "reference", Facts(writer="Writer A"))
    assert rulings(file.read(), *PAIR) == Rulings(one_hand=True)
    file.append(Ruled(*PAIR, "one_hand", "", holds=False))
    assert rulings(file.read(), *PAIR) == Rulings()


def test_one_file_cannot_be_ruled_to_be_two_writings(file, pen_file):
    file.add_exhibit(pen_file(1), "again.csv", "reference", Facts(writer="Writer A"))
    with pytest.raises(InputError, match="Q1 and K2 are one file"):
        file.append(Ruled(*PAIR, "separate_writings", "why"))

import time

import numpy as np
import pytest

from core.errors import InputError
from core.read import read_exhibit
from core.words.edits import page_transcript
from workbench.cases.file import CaseFile
from workbench.cases.records import Details
from workbench.cases.store import create_case
from workbench.collection import sitting as collect
from workbench.collection.pen_input import PadTake
from workbench.collection.prompts import prompt_lines, prompt_sheet, rounds_needed

TEXT = "Leave the money under the old bridge on Friday"


def take(number, pointer="pen"):
    trace = [
        (10 + 9 * i, 100 + 30 * (i % 2), 1.8e12 + 5000 * number + 10 * i, i / 10, 20, -5)
        for i in range(1, 9)
    ]
    return PadTake(pointer=pointer, traces=[trace])


@pytest.fixture
def file():
    file = create_case(Details("A case"), "Examiner 1")
    collect.start(file, "Writer A", TEXT, 2, "2468")
    return file


def test_each_round_becomes_a_reference_with_its_text_time_pressure_and_device(file):
    for number, pointer in enumerate(["pen", "pen", "mouse"]):
        collect.keep_take(number, take(number, pointer))
    collect.unlock("2468")
    case = file.read()
    assert list(case.exhibits) == ["K1", "K2"]
    assert page_transcript(case.edits("K1"), 0).split() == TEXT.split()
    assert page_transcript(case.edits("K2"), 0) == prompt_lines(TEXT)[0]
    stylus, mouse = (file.attachment(held.sha256) for held in case.exhibits.values())
    first, second = read_exhibit(stylus, "K1").pages[0].strokes
    assert second.xy[:, 1].min() > first.xy[:, 1].max()
    assert second.t[0] - first.t[0] == pytest.approx(5)
    assert np.allclose(first.pressure, np.arange(1, 9) / 10)
    assert b" 20 -5," in stylus
    assert read_exhibit(mouse, "K2").pages[0].strokes[0].pressure is None
    assert "mouse" in case.exhibits["K2"].facts.source
    assert collect.current_sitting() is None


def test_a_second_tab_cannot_replace_a_take_or_start_a_sitting(file):
    collect.keep_take(0, take(0))
    collect.keep_take(0, take(1, "mouse"))
    with pytest.raises(InputError, match="Another sitting"):
        collect.start(file, "Writer A", TEXT, 1, "0000")
    collect.unlock("2468")
    assert "stylus" in file.read().exhibits["K1"].facts.source


def test_a_failed_save_loses_nothing_and_doubles_nothing(file, monkeypatch):
    collect.keep_take(0, take(0))
    with monkeypatch.context() as patch:
        patch.setattr(CaseFile, "edit", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            collect.unlock("2468")
    assert not collect.is_locked()
    collect.save()
    assert list(file.read().exhibits) == ["K1"]
    assert page_transcript(file.read().edits("K1"), 0)


def test_guessing_the_pin_is_slowed(file, monkeypatch):
    assert '"2468"' not in collect.lock_path().read_text()
    for guess in range(collect.FREE_TRIES):
        with pytest.raises(InputError, match="not the PIN"):
            collect.unlock(f"{guess:04}")
    with pytest.raises(InputError, match="Wait"):
        collect.unlock("2468")
    assert collect.is_locked()
    later = time.time() + collect.WAIT_S + 1
    monkeypatch.setattr(time, "time", lambda: later)
    collect.unlock("2468")
    assert not collect.is_locked()


@pytest.mark.parametrize(
    "sent",
    [
        "ink",
        {"pointer": "pen", "traces": []},
        {"pointer": "pen", "traces": [[[1, 2, 3]]]},
        {"pointer": "pen", "traces": [[[float("nan"), 0, 0, 0, 0, 0]]]},
    ],
)
def test_unusable_pad_data_is_refused(sent):
    with pytest.raises(InputError):
        PadTake.checked(sent)


def test_a_shorter_text_is_written_more_often():
    many = " ".join(f"word{number}" for number in range(40))
    assert [rounds_needed(text) for text in (many, TEXT, "Pay now")] == [3, 5, 9]


def test_the_sheet_prints_each_round_as_plain_text(pdf_text):
    printed = pdf_text(prompt_sheet("#pay *now* $5", 2))
    assert printed.count("#pay *now* $5") == 2
    assert "Round 2 of 2" in printed

import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from core.errors import InputError
from core.ink.strokes import bounds
from core.model import load_model
from core.read import read_exhibit
from core.simulation.synthesis import write_text
from core.words.edits import page_transcript
from workbench.cases.bench import Bench
from workbench.cases.file import CaseFile
from workbench.cases.records import Details, WriterRenamed
from workbench.cases.store import create_case, open_case
from workbench.collection import lock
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
    assert not lock.is_locked()
    collect.save()
    assert list(file.read().exhibits) == ["K1"]
    assert page_transcript(file.read().edits("K1"), 0)


def test_a_sitting_that_is_saved_after_a_rename_goes_to_the_same_writer(file, monkeypatch):
    for number in range(3):
        collect.keep_take(number, take(number))
    with monkeypatch.context() as patch:
        patch.setattr(CaseFile, "edit", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            collect.unlock("2468")
    file.append(WriterRenamed("Writer A", "Writer B"))
    collect.save()
    assert file.read().writers == {"Writer B": ("K1", "K2")}


def test_guessing_the_pin_is_slowed(file, monkeypatch):
    assert '"2468"' not in lock.lock_path().read_text()
    for guess in range(lock.FREE_TRIES):
        with pytest.raises(InputError, match="not the PIN"):
            collect.unlock(f"{guess:04}")
    with pytest.raises(InputError, match="Wait"):
        collect.unlock("2468")
    assert lock.is_locked()
    later = time.time() + lock.WAIT_S + 1
    monkeypatch.setattr(time, "time", lambda: later)
    collect.unlock("2468")
    assert not lock.is_locked()


@pytest.mark.parametrize("damage", [b"", b'{"salt": "', b"\0" * 200])
def test_a_damaged_lock_asks_for_the_same_pin_and_gives_no_fresh_tries(file, damage, monkeypatch):
    collect.keep_take(0, take(0))
    lock.lock_path().write_bytes(damage)
    with pytest.raises(InputError, match="not the PIN"):
        collect.unlock("0000")
    with pytest.raises(InputError, match="Wait"):
        collect.unlock("2468")
    assert lock.is_locked()
    later = time.time() + lock.WAIT_S + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert collect.unlock("2468").labels == ["K1"]


def test_damage_to_both_copies_of_the_lock_opens_nothing(file, home):
    for path in (lock.lock_path(), home / "collect" / "sitting.json"):
        path.write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        collect.unlock("2468")
    assert lock.is_locked()


def test_going_back_loses_neither_line_and_is_recorded(file):
    for number in range(2):
        collect.keep_take(number, take(number))
    collect.keep_draft(2, take(2))
    for number in (0, 1, 1, 0):  # only the last line, however often it is asked for
        collect.reopen(number)
    assert (collect.line_on_pad(), collect.draft_of(1)) == (1, take(1))
    collect.keep_take(1, take(7, "mouse"))
    assert (collect.line_on_pad(), collect.draft_of(2)) == (2, take(2))
    saved = collect.unlock("2468")
    assert (saved.labels, saved.written, saved.unfinished) == (["K1", "K2"], 3, 1)
    first, second = (held.facts.source for held in file.read().exhibits.values())
    assert first.endswith("a stylus and a mouse; round 1; the writer went back to line 2")
    assert second.endswith("round 2; line 1 may be unfinished")


def written(text, number):
    strokes = write_text(text, 4, np.random.default_rng(number), width_mm=400).strokes
    corner = bounds(strokes)[0]
    traces = [
        np.c_[(s.xy - corner) / 6, 1e5 * number + 1000 * s.t, s.pressure, 0 * s.xy] for s in strokes
    ]
    return PadTake(pointer="pen", traces=[trace.tolist() for trace in traces])


def names(file, label):
    return [word.label for word in Bench.of(file, load_model()).page(label, 0).words]


@pytest.mark.parametrize("slip", ["Leave", ".", "Leave the money under the " * 2])
def test_a_slip_in_one_line_leaves_the_others_named(file, slip):
    last = prompt_lines(TEXT)[1]
    for number, text in enumerate([slip, last]):
        collect.keep_take(number, written(text, number))
    collect.unlock("2468")
    assert names(file, "K1")[-4:] == last.split()


def test_an_unfinished_sitting_of_release_0_1_goes_on(home):
    """The archive is its data folder, with synthetic writing: three of four lines were written,
    and a save had stopped after the first round."""
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), home)
    sitting = collect.current_sitting()
    assert (lock.is_locked(), collect.line_on_pad()) == (True, 3)
    with pytest.raises(InputError, match="not the PIN"):
        collect.unlock("0000")
    collect.keep_take(3, written(sitting.prompts[3], 3))
    assert collect.unlock("2468").labels == ["K1", "K2"]
    file = open_case(sitting.case_id)
    held = file.read().exhibits
    assert [exhibit.facts.writer for exhibit in held.values()] == ["Writer A"] * 2
    assert len(read_exhibit(file.attachment(held["K1"].sha256), "K1").pages[0].strokes) == 29
    assert names(file, "K2")[:5] == sitting.lines[0].split()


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

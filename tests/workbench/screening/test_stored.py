"""Screenings outlast upgrades and damage. The writing is synthetic.

Release 0.1 made the files in format-1/: a screening of uploads, and its CSV at two miss rates.
"""

import csv
import gzip
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import workbench
from core.errors import InputError
from core.model import load_model, model_bytes
from workbench.documents import hands
from workbench.screening import export, format_1, lock, run, style
from workbench.screening.batch import Batch, list_batches
from workbench.screening.queue import stored_queue
from workbench.storage import method

FORMAT_1 = Path(__file__).with_name("format-1")


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def as_csv(queue):
    return b"".join(export.csv_chunks(queue))


def execute(batch, statement):
    with closing(sqlite3.connect(batch.folder / "screening.sqlite")) as db, db:
        db.execute(statement)


def assert_as_release_0_1_gave(batch, miss_rate):
    expected = table((FORMAT_1 / f"results-{miss_rate}.csv").read_bytes())
    for row, then in zip(table(as_csv(stored_queue(batch, miss_rate))), expected, strict=True):
        ratios = (float(each.pop("log10_lr") or "nan") for each in (row, then))
        assert next(ratios) == pytest.approx(next(ratios), abs=1e-4, nan_ok=True)
        assert {name: row[name] for name in then} == then


@pytest.fixture
def old(home):
    folder = home / "screenings" / "5fb2e143480c1385"
    folder.mkdir(parents=True)
    packed = (FORMAT_1 / "screening.sqlite.gz").read_bytes()
    (folder / "screening.sqlite").write_bytes(gzip.decompress(packed))
    return Batch(folder, load_model())


@pytest.fixture
def pairs(tmp_path, sample):
    questioned, reference, *_ = sample("1-same")
    rows = "".join(f"{questioned},{other}\n" for other in (reference, sample("2-different")[1]))
    (tmp_path / "pairs.csv").write_text(f"questioned,reference\n{rows}", encoding="utf-8")
    return tmp_path / "pairs.csv"


@pytest.mark.parametrize("miss_rate", [0.001, 0.1])
def test_a_screening_of_release_0_1_opens_with_its_results(old, miss_rate, monkeypatch, pdf_text):
    monkeypatch.setattr(style, "screen", None)
    assert_as_release_0_1_gave(old, miss_rate)
    assert (old.is_current(), old.state().miss_rate) == (False, 0.1)
    summary = pdf_text(export.summary_pdf(old, stored_queue(old, miss_rate)))
    assert "from an earlier method (version 0.1.0, model bdfac09cbd19)" in summary

    execute(old, "DELETE FROM profiles")  # the results are stored in their own right now
    assert_as_release_0_1_gave(old, miss_rate)


def test_one_made_with_a_laboratorys_model_waits_for_that_model(old, tmp_path):
    calibration = json.loads(Path(format_1.__file__).with_suffix(".json").read_text())
    (tmp_path / "own.npz").write_bytes(
        model_bytes({"calibration": np.array(json.dumps(calibration))})
    )
    own = load_model(tmp_path / "own.npz")
    for name in "profiles", "tests":
        execute(old, f"UPDATE {name} SET method = '{own.version} code'")

    rows = list(stored_queue(old, 0.1).rows())
    assert rows[0].log10_lr == 3.48
    waiting = [row for row in rows if own.version in row.note]
    assert [(row.log10_lr, row.decision) for row in waiting] == [(None, "refer")] * 2
    assert_as_release_0_1_gave(Batch(old.folder, own), 0.1)
    assert_as_release_0_1_gave(old, 0.1)


def test_an_earlier_screening_is_run_again_beside_itself(old):
    with pytest.raises(InputError, match="has changed"):
        run.run_batch(old, 0.1, "all")
    again = run.batch_again(old)
    queue = run.run_batch(again, 0.1, "none", cores=1)
    assert again.is_current()
    assert again.state().title == old.state().title
    assert (len(queue), len(queue.problems)) == (16, 1)
    assert_as_release_0_1_gave(old, 0.1)


def test_an_upgrade_leaves_a_finished_screening_as_it_was(pairs, monkeypatch):
    before = as_csv(workbench.screen(pairs, name="Job 12"))
    monkeypatch.setattr(method, "code_version", lambda layer="": "next")
    (batch,) = list_batches(load_model())
    execute(batch, "UPDATE profiles SET packed = x'00'")
    assert not batch.is_current()
    assert as_csv(stored_queue(batch, 0.01)) == before

    workbench.screen(pairs, word_tests="none")
    assert len(list_batches(load_model())) == 2
    assert as_csv(stored_queue(batch, 0.01)) == before


def test_a_name_outlasts_running_the_command_again(pairs, tmp_path, run_workbench):
    run_workbench("screen", pairs, "--out", tmp_path / "a.csv", "--style-only", "--name", "Job 12")
    workbench.screen(pairs, word_tests="none")
    assert [batch.state().title for batch in list_batches(load_model())] == ["Job 12"]


def test_damaged_profiles_results_and_lock_are_made_again(pairs):
    before = as_csv(workbench.screen(pairs))
    (batch,) = list_batches(load_model())
    execute(batch, "UPDATE profiles SET packed = substr(packed, 1, 99)")
    execute(batch, "UPDATE style SET arrays = substr(arrays, 1, 999)")
    (batch.folder / "lock").write_bytes(b"not a database" * 99)
    assert not lock.is_running(batch.folder)
    assert stored_queue(batch, 0.01) is None
    assert as_csv(workbench.screen(pairs)) == before


def test_a_lock_that_cannot_be_made_is_not_taken_for_a_running_screening(tmp_path):
    (tmp_path / "lock").mkdir()
    assert not lock.is_running(tmp_path)
    with pytest.raises(InputError, match="cannot be opened"), lock.claimed(tmp_path):
        pass


def test_a_held_lock_keeps_a_second_run_out(tmp_path):
    with lock.claimed(tmp_path):
        assert lock.is_running(tmp_path)
        assert lock.is_running(tmp_path)
    assert not lock.is_running(tmp_path)


def test_a_bug_is_not_blamed_on_the_file_and_the_next_run_tries_again(pairs, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(method, "code_version", lambda layer="": "untried")
        with monkeypatch.context() as broken:
            broken.setattr(hands, "hand_documents", None)
            notes = [row.note for row in workbench.screen(pairs).rows()]
        assert all("a fault of its own" in note for note in notes)
        assert "in hand_profiles" in (home / "workbench.log").read_text()
        assert not workbench.screen(pairs, word_tests="none").problems

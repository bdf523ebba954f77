import json
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import workbench
from core.errors import InputError
from core.exhibit import PenPage, Stroke
from core.ink.inkml import to_inkml
from core.simulation.responses import compose
from core.simulation.synthesis import write_text, write_words
from core.writers.challenge import generate
from core.writers.verification import REPLAYED
from workbench.verification import challenges, enrolments
from workbench.verification.enrolments import ALPHABET
from workbench.verification.store import pack, unpack

WRITER = "Writer A'; --"


def response(text, hand=0, seed=9):
    rng = np.random.default_rng(seed)
    letters = dict(zip(ALPHABET.split(), write_words(ALPHABET, hand, rng), strict=True))
    return compose(text.split(), letters, rng)


@pytest.fixture(autouse=True)
def seeded_texts(monkeypatch):
    """A few texts in a hundred are wrongly rejected, which would fail a test by chance."""
    rng = np.random.default_rng(0)

    def seeded(table, writer, _, *rest):
        return generate(table, writer, rng, *rest)

    monkeypatch.setattr(challenges, "generate", seeded)


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / f"take {seed}.inkml" for seed in range(4)]
    for seed, path in enumerate(paths):
        path.write_bytes(to_inkml(write_text(ALPHABET, 0, np.random.default_rng(seed))))
    return paths


@pytest.fixture
def issued(files):
    workbench.enrol(WRITER, files)
    return workbench.challenge(WRITER)


def test_a_challenge_takes_one_response_even_from_two_at_once(issued):
    with ThreadPoolExecutor(2) as pool:
        verdicts = pool.map(challenges.respond, [issued.id] * 2, [response(issued.text)] * 2)
    assert {verdict.reason for verdict in verdicts} == {None, challenges.USED}


def test_a_challenge_expires(issued, monkeypatch):
    later = time.time() + challenges.LIFETIME_S + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert challenges.respond(issued.id, response(issued.text)).reason == challenges.EXPIRED


def test_letters_of_an_earlier_response_cannot_answer_a_new_challenge(issued):
    assert challenges.respond(issued.id, response(issued.text)).accepted
    again = workbench.challenge(WRITER)
    assert challenges.respond(again.id, response(again.text)).reason == REPLAYED


def test_adapting_is_a_choice_and_can_be_undone(issued):
    before = enrolments.take_counts()
    challenges.respond(issued.id, response(issued.text))
    assert enrolments.take_counts() == before
    challenges.adapt(issued.id)
    added = sum(enrolments.take_counts()[WRITER].values()) - sum(before[WRITER].values())
    assert added == len(issued.text.replace(" ", ""))
    again = workbench.challenge(WRITER)
    assert challenges.respond(again.id, response(again.text, seed=10)).accepted
    challenges.adapt(issued.id, undo=True)
    assert enrolments.take_counts() == before


def test_a_rejected_response_cannot_be_enrolled(issued):
    assert not challenges.respond(issued.id, response(issued.text, hand=77)).accepted
    with pytest.raises(InputError, match="no accepted response"):
        challenges.adapt(issued.id)


def test_bad_input_changes_nothing(issued, files, tmp_path, sample):
    before = enrolments.take_counts()
    with pytest.raises(InputError, match="already enrolled"):
        workbench.enrol("Writer B", [files[0], files[1], files[0]])
    with pytest.raises(InputError, match=r"take 0\.inkml.*12 separate items"):
        workbench.enrol("Writer B", files, enrolments.WORDS)
    with pytest.raises(InputError, match="this is a scan"):
        workbench.verify(issued.id, sample("1")[0])
    with pytest.raises(InputError, match="not enrolled"):
        workbench.challenge("Writer B")
    assert enrolments.take_counts() == before
    assert challenges.respond(issued.id, response(issued.text)).accepted


def mark(kind, rng):
    along = np.linspace(0, 1, 20)[:, None]
    xy = {
        "dash": along * [40, 0],
        "any line": along * rng.normal(0, 40, 2),
        "dot": along[:1] * [0, 0],
        "ring": 20 * np.c_[np.cos(6 * along), np.sin(6 * along)],
    }[kind]
    return (Stroke(xy + rng.normal(0, 0.3, xy.shape), np.arange(len(xy)) / rng.uniform(80, 120)),)


@pytest.mark.parametrize("kind", ["dash", "any line", "dot", "ring"])
@pytest.mark.parametrize("text", [ALPHABET, enrolments.WORDS])
def test_marks_are_no_enrolment(kind, text):
    rng = np.random.default_rng(0)
    for row in enrolments.rows_to_write(text, {})[:3]:
        with pytest.raises(InputError, match="not the letters or words"):
            enrolments.enrol_takes(WRITER, [(item, mark(kind, rng)) for item in row])
    assert enrolments.take_counts() == {}


def test_marks_that_came_one_at_a_time_get_no_challenge():
    rng = np.random.default_rng(0)
    for letter in ALPHABET.split() * 3:
        enrolments.enrol_takes(WRITER, [(letter, mark("dash", rng))])
    with pytest.raises(InputError, match="enrol them again"):
        workbench.challenge(WRITER)


def test_an_enrolment_of_release_0_1_still_verifies(home):
    """The archive is its data folder: three takes of synthetic hand 0, and one adaptation."""
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), home)
    (earlier,) = challenges.accepted_responses("Writer A")
    assert (earlier.text, earlier.adapted) == ("jolly lambs fetch proud figs", True)
    assert challenges.respond(earlier.id, response(earlier.text)).reason == challenges.USED
    for hand, accepted in ((77, False), (0, True)):
        issued = workbench.challenge("Writer A")
        assert challenges.respond(issued.id, response(issued.text, hand)).accepted == accepted
    challenges.adapt(earlier.id, undo=True)
    assert enrolments.take_counts() == {"Writer A": dict.fromkeys(ALPHABET.split(), 3)}


def test_removing_a_writer_leaves_nothing(issued, home):
    challenges.respond(issued.id, response(issued.text))
    enrolments.remove_writer(WRITER)
    assert WRITER.encode() not in (home / "verification.sqlite").read_bytes()


def test_a_newer_store_is_refused_untouched(issued, home):
    path = home / "verification.sqlite"
    with sqlite3.connect(path) as db:
        db.execute("PRAGMA user_version = 99")
    db.close()
    stored = path.read_bytes()
    with pytest.raises(InputError, match="newer version"):
        workbench.challenge(WRITER)
    assert path.read_bytes() == stored


def test_a_stored_take_keeps_its_timing_and_what_was_not_recorded():
    xy = np.array([[10.0, 20], [11, 23]])
    first, second = unpack(pack((Stroke(xy, np.array([1.8e9, 1.8e9 + 0.01])), Stroke(xy[:1]))))
    assert first.xy.tolist() == [[0, 0], [1, 3]]
    assert first.t == pytest.approx([0, 0.01], abs=1e-5)
    assert first.pressure is second.t is None


def test_the_commands(files, run_workbench, tmp_path):
    assert "Ready for a challenge" in run_workbench("enrol", WRITER, *files).stdout
    asked = json.loads(run_workbench("challenge", WRITER, "--json").stdout)
    answer = tmp_path / "answer.inkml"
    answer.write_bytes(to_inkml(PenPage(tuple(response(asked["text"])))))
    first = run_workbench("verify", asked["id"], answer, "--json")
    assert first.returncode == 0
    assert all(stage["score"] <= stage["threshold"] for stage in json.loads(first.stdout)["stages"])
    second = run_workbench("verify", asked["id"], answer)
    assert (second.returncode, second.stdout) == (1, f"Rejected. {challenges.USED}\n")
    assert run_workbench("verify", "unknown", answer).returncode == 2

"""A case loses nothing that was acknowledged, and notices being altered."""

import os
import random
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from core.errors import InputError
from core.exhibit import sha256_of
from workbench.cases import database
from workbench.cases.file import CaseFile
from workbench.cases.log import DamagedCase
from workbench.cases.records import DetailsChanged, Observation, ReportIssued
from workbench.cases.store import open_case


def add_report(file, name, size):
    data = name.encode() + bytes(size)
    file.append(ReportIssued(name, sha256_of(data)), data)


def reports(file):
    return [entry.record.report_id for entry in file.verify().entries(ReportIssued)]


def tamper(file, script):
    with closing(sqlite3.connect(file.path)) as db:
        for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='trigger'").fetchall():
            db.execute(f"DROP TRIGGER {name}")
        db.executescript(script)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_hundred_kills_during_writes_lose_nothing_acknowledged(file):
    rng, acknowledged, kills, interrupted = random.Random(0), [], 0, 0
    while kills < 100 or (not interrupted and kills < 1000):
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            try:
                for step in range(10**6):
                    add_report(file, f"{kills}-{step}", 5000)
                    os.write(writing, f"{kills}-{step}\n".encode())
            finally:
                os._exit(1)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            acknowledged.append(pipe.readline().strip())
            time.sleep(rng.uniform(0, 0.008))
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            acknowledged += pipe.read().split()
        kills += 1
        interrupted += file.path.with_name(f"{file.path.name}-journal").exists()
        held = {entry.record.report_id for entry in file.read().entries(ReportIssued)}
        assert held >= set(acknowledged)
    assert interrupted, "no kill fell inside a transaction"
    assert set(reports(file)) >= set(acknowledged)


def test_a_full_disk_refuses_the_step_and_keeps_the_rest(file, monkeypatch):
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 40")
        return db

    saved = []
    with monkeypatch.context() as patch, pytest.raises(InputError, match="disk is full"):
        patch.setattr(sqlite3, "connect", cramped)
        for step in range(100):
            add_report(file, str(step), 20_000)
            saved.append(str(step))
    assert saved and reports(file) == saved
    add_report(file, "later", 20_000)
    assert reports(file) == [*saved, "later"]


def test_a_write_that_the_system_cuts_short_keeps_the_rest(file):
    resource = pytest.importorskip("resource")
    before, limits = file.lines(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (file.path.stat().st_size + 50_000, limits[1]))
    try:
        with pytest.raises(InputError, match="disk is full"):
            add_report(file, "large", 500_000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert open_case(file.id).lines() == before


def test_writers_at_the_same_time_lose_nothing(file, pen_file):
    def work(tab):
        handle = CaseFile(file.path, f"Examiner {tab}")
        handle.append(DetailsChanged({("customer", "request")[tab]: "typed"}))
        for step in range(15):
            handle.append(Observation("Q1", f"{tab}-{step}"))
            handle.add_exhibit(pen_file(100 * tab + step + 10), "q.csv", "questioned")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, (0, 1)))
    case = file.verify()
    assert len({entry.record.text for entry in case.entries(Observation)}) == 30
    assert case.questioned == [f"Q{number}" for number in range(1, 32)]
    assert (case.details.customer, case.details.request) == ("typed", "typed")


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("UPDATE log SET line = replace(line, 'q.csv', 'x.csv')", "entries 2 and 3"),
        ("UPDATE log SET line = replace(line, 'Writer A', 'Writer B')", "at entry 3"),
        ("UPDATE log SET line = 'nonsense' WHERE number = 2", "entry 2 cannot be read"),
        ("DELETE FROM log WHERE number = 2", "entry 2 is missing"),
        ("DELETE FROM log WHERE number = 3", "at entry 2"),
        ("UPDATE log SET number = 9 WHERE number = 2", "out of place"),
        ("UPDATE files SET data = replace(data, '1,0,0', '1,0,1')", "original of Q1"),
        ("DELETE FROM files", "original of Q1"),
        ("DROP TABLE log", "cannot be read"),
    ],
)
def test_an_alteration_is_found_on_opening(file, script, named):
    tamper(file, script)
    with pytest.raises(DamagedCase, match=named):
        open_case(file.id)


def test_an_altered_log_takes_no_more_entries(file):
    tamper(file, "UPDATE log SET line = replace(line, 'Writer A', 'Writer B')")
    with pytest.raises(DamagedCase):
        file.append(Observation("Q1", "would bless the change"))


def test_a_newer_format_is_refused_untouched(file):
    tamper(file, f"PRAGMA user_version = {len(database.MIGRATIONS) + 1}")
    before = file.path.read_bytes()
    with pytest.raises(InputError, match="newer version"):
        open_case(file.id)
    assert file.path.read_bytes() == before


def test_a_migration_runs_once_and_whole_or_not_at_all(file, monkeypatch):
    head, released = file.read().head, database.MIGRATIONS
    monkeypatch.setattr(database, "MIGRATIONS", (*released, ("CREATE TABLE later (a)", "FAULT")))
    with pytest.raises(InputError):
        file.read()
    monkeypatch.setattr(database, "MIGRATIONS", (*released, ("CREATE TABLE later (a)",)))
    assert file.read().head == file.read().head == head
    with database.transaction(file.path) as db:
        assert db.execute("SELECT count(*) FROM later").fetchone() == (0,)

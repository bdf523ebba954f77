"""Full and read-only disks, simulated by the errors that the system and SQLite give for them."""

import errno
import os
import stat
import sys
from pathlib import Path

import pytest

from core.errors import InputError
from workbench.storage.database import transaction
from workbench.storage.output import write_file

SCHEMA = [["CREATE TABLE notes (text)"]]


@pytest.mark.parametrize(
    ("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "disk is read-only")]
)
def test_a_file_that_cannot_be_written_blames_the_disk(tmp_path, monkeypatch, code, cause):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    write_file(tmp_path / "a", b"before")
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(InputError, match=cause) as raised:
        write_file(tmp_path / "a", b"after")
    assert "Close it" not in str(raised.value)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"before"]


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("max_page_count = 2", "disk is full,"), ("query_only = 1", "read-only")],
)
def test_a_database_that_cannot_be_written_blames_the_disk(tmp_path, limit, cause):
    with pytest.raises(InputError, match=cause), transaction(tmp_path / "a", SCHEMA) as db:
        db.execute(f"PRAGMA {limit}")
        db.execute("INSERT INTO notes VALUES (zeroblob(100000))")


def test_a_database_whose_folder_is_gone_does_not_blame_the_disk(tmp_path):
    with pytest.raises(InputError, match="folder is gone"), transaction(tmp_path / "x/a", SCHEMA):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot sync a folder")
def test_the_folder_is_synced_after_the_rename(tmp_path, monkeypatch):
    synced = []

    def note(descriptor):
        is_folder = stat.S_ISDIR(os.fstat(descriptor).st_mode)
        synced.append((is_folder, Path(tmp_path, "a").exists()))

    monkeypatch.setattr(os, "fsync", note)
    write_file(tmp_path / "a", b"1")
    assert synced == [(False, False), (True, True)]


def test_reading_leaves_a_file_alone_when_only_its_format_number_would_change(tmp_path):
    def format_of_file(migrations, write=False):
        with transaction(tmp_path / "a", migrations, write) as db:
            return db.execute("PRAGMA user_version").fetchone()[0]

    assert format_of_file(SCHEMA) == 1
    before = (tmp_path / "a").read_bytes()
    assert format_of_file([*SCHEMA, []]) == 1
    assert (tmp_path / "a").read_bytes() == before
    assert format_of_file([*SCHEMA, []], write=True) == 2

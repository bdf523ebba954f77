"""The SQLite files of screenings and of the writer library."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from core.errors import InputError


@contextmanager
def store(path: Path, migrations: Sequence[str]) -> Iterator[sqlite3.Connection]:
    """One transaction. Script n of `migrations` takes the file from format n - 1 to format n."""
    try:
        with closing(sqlite3.connect(path, timeout=30)) as db:
            db.execute("PRAGMA secure_delete = ON")  # removed writing leaves no trace in the file
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > len(migrations):
                raise InputError(
                    f"{path}: a newer version of the workbench wrote this file. "
                    "It was left untouched. Open it with that version."
                )
            for number, script in enumerate(migrations[version:], version + 1):
                db.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version={number}; COMMIT")
            with db:
                yield db
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"{path}: it cannot be read or written ({error}). "
            "Check that the disk has room, or restore the file from a backup."
        ) from error

"""One SQLite file a case."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.errors import InputError
from workbench.cases.log import DamagedCase
from workbench.storage import database

MIGRATIONS: database.Migrations = (
    (
        "CREATE TABLE log (number INTEGER PRIMARY KEY, line BLOB NOT NULL)",
        "CREATE TABLE head (sha256 TEXT NOT NULL)",
        "INSERT INTO head VALUES ('')",
        "CREATE TABLE files (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL)",
        *(
            f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} "
            "BEGIN SELECT RAISE(ABORT, 'a case can only grow'); END"
            for table in ("log", "files")
            for change in ("update", "delete")
        ),
    ),
    (),  # the same tables, but records that format 1 would take for damage
)


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    if not path.exists():  # SQLite would make an empty case in its place
        raise InputError(f"{path}: the case is no longer there. Choose a case from the list.")
    try:
        with database.transaction(path, MIGRATIONS, write) as db:
            yield db
    except database.Unreadable as error:
        raise DamagedCase(path.name, f"the database cannot be read ({error.__cause__})") from error

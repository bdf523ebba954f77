"""One SQLite file a case: its schema, migrations and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from core.errors import InputError
from workbench.cases.log import DamagedCase

# Migration n takes a case from format n - 1 to format n. A released one is never changed.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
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
)


def current_format() -> int:
    return len(MIGRATIONS)


def refuse_newer(version: int, name: str) -> None:
    if version > current_format():
        raise InputError(
            f"{name}: the case has format {version}, and this version of the workbench reads up "
            f"to format {current_format()}. It was left untouched. Open it with a newer version."
        )


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing, and on the disk by the time the block ends."""
    try:
        uri = f"{path.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(uri, uri=True, timeout=30, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA trusted_schema = OFF")
            _migrate(db, path.name)
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise _explain(error, path) from error


def _migrate(db: sqlite3.Connection, name: str) -> None:
    def version() -> int:
        return int(db.execute("PRAGMA user_version").fetchone()[0])

    refuse_newer(version(), name)
    if version() < current_format():
        db.execute("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[version() :]:
            for statement in migration:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {current_format()}")
        db.execute("COMMIT")


def _explain(error: sqlite3.DatabaseError, path: Path) -> InputError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return InputError(
            f"{path.name}: the disk is full or failing, so this step was not saved. Everything "
            "before it is safe. Free some space and do it again."
        )
    if code == sqlite3.SQLITE_BUSY:
        return InputError(f"{path.name}: another program holds the case. Close it and try again.")
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        return InputError(
            f"{path}: the case cannot be opened for writing. Check that it is still there, that "
            "the disk has room and that you may write to its folder."
        )
    return DamagedCase(path.name, f"the database cannot be read ({error})")

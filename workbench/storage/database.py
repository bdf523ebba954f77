"""The SQLite files that the workbench keeps: transactions, migrations, and what went wrong."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from core.errors import InputError

# Entry n takes a file from format n to format n + 1. A released one is never changed.
Migrations = Sequence[Sequence[str]]


class Unreadable(InputError):
    """The file is not a sound database."""


@contextmanager
def transaction(
    path: Path, migrations: Migrations, write: bool = False, durable: bool = True
) -> Iterator[sqlite3.Connection]:
    """All or nothing. If `durable`, a power cut after the block cannot take the change back."""
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA secure_delete = ON")  # removed writing leaves no trace in the file
            if durable:
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("PRAGMA fullfsync = ON")  # macOS's plain fsync stops at the disk's cache
            _migrate(db, migrations, path.name, write)
            # A reader that turns writer is refused at once, without waiting, if another writes.
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")
    except sqlite3.ProgrammingError:
        raise  # a bug, which says nothing about the file
    except sqlite3.DatabaseError as error:
        raise explained(error, path) from error


def refuse_newer(version: int, migrations: Migrations, name: str) -> None:
    if version > len(migrations):
        raise InputError(
            f"{name}: it has format {version}, and this version of the workbench reads up to "
            f"format {len(migrations)}. It was left untouched. Open it with a newer version."
        )


def _migrate(db: sqlite3.Connection, migrations: Migrations, name: str, write: bool) -> None:
    def version() -> int:
        return int(db.execute("PRAGMA user_version").fetchone()[0])

    refuse_newer(version(), migrations, name)
    pending = migrations[version() :]
    # An empty migration only keeps earlier releases from what is about to be written.
    if pending and (write or any(pending)):
        db.execute("BEGIN IMMEDIATE")
        for migration in migrations[version() :]:  # another process may have come first
            for statement in migration:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(migrations)}")
        db.execute("COMMIT")


def explained(error: sqlite3.DatabaseError, path: Path) -> InputError:
    code = primary_code(error)
    if code == sqlite3.SQLITE_FULL:
        return InputError(
            f"{path.name}: the disk is full, so this step was not saved. Everything before it is "
            "safe. Free some space and do it again."
        )
    if code == sqlite3.SQLITE_IOERR:  # SQLite reports a spent quota in this way too
        return InputError(
            f"{path.name}: the disk is full or failing, so this step was not done. Check the disk "
            "and its free space, and do it again."
        )
    if code == sqlite3.SQLITE_BUSY:
        return InputError(f"{path.name}: another program holds it. Close that and try again.")
    if code == sqlite3.SQLITE_READONLY:
        return InputError(
            f"{path}: it is read-only, or its folder or disk is, so this step was not saved. "
            "Make it writable, and do it again."
        )
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        if not os.path.isdir(path.parent):  # noqa: PTH112 (unlike Path.is_dir, it never raises)
            return InputError(f"{path}: its folder is gone. It was deleted, or its drive is away.")
        return InputError(
            f"{path}: it cannot be opened or made. Check that the disk is neither read-only nor "
            "full, and that you may write to its folder."
        )
    return Unreadable(f"{path}: it cannot be read ({error}). Restore it from a backup.")


def primary_code(error: sqlite3.DatabaseError) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF

"""Only one process runs a screening. The system drops the lock if that process is killed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from core.errors import InputError
from workbench.storage.database import explained, primary_code
from workbench.storage.output import write_file


class Running(InputError):
    pass


@contextmanager
def claimed(folder: Path, wait: float = 3) -> Iterator[None]:
    path = folder / "lock"
    if path.is_file() and path.stat().st_size:  # a sound lock is empty, and SQLite takes no other
        write_file(path, b"")
    with closing(_locked(path, wait)):
        yield


def is_running(folder: Path) -> bool:
    try:
        with claimed(folder, wait=0.05):
            return False
    except InputError as error:  # where no lock can be taken, as on a read-only disk, none is held
        return isinstance(error, Running)


def _locked(path: Path, wait: float) -> sqlite3.Connection:
    lock = None
    try:
        lock = sqlite3.connect(path, timeout=wait)
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        if lock:
            lock.close()
        if primary_code(error) == sqlite3.SQLITE_BUSY:
            raise Running("This screening is already running. Wait, or stop it.") from error
        raise explained(error, path) from error
    return lock

"""A screening on disk. Each result is saved as it arrives, so that a run can resume."""

import json
import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from core.errors import InputError
from core.evidence.style import Profiles
from core.exhibit import sha256_of
from core.model import Model
from workbench.documents.sources import Source, distinct
from workbench.jobs.workers import Failure
from workbench.screening.request import Request
from workbench.storage.database import transaction
from workbench.storage.home import data_folder
from workbench.storage.method import method_version
from workbench.storage.packing import pack, unpack

SCHEMA = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE uploads (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL)",
    """CREATE TABLE profiles (
        method TEXT, sha256 TEXT, failed INTEGER, packed BLOB, PRIMARY KEY (method, sha256))""",
    """CREATE TABLE tests (
        method TEXT, pair INTEGER, log10_lr REAL, ks_log10_lr REAL, kl_log10_lr REAL,
        set_aside_from REAL, note TEXT, PRIMARY KEY (method, pair))""",
)

WordTests = Literal["none", "referred", "all"]


class Tested(NamedTuple):
    """What the queue keeps of a full comparison. `log10_lr` is None where it failed."""

    log10_lr: float | None
    ks_log10_lr: float | None
    kl_log10_lr: float | None
    set_aside_from: float  # the least miss rate at which the pair is set aside
    note: str


@dataclass(frozen=True)
class Batch:
    """Results are filed under the model and code that gave them, and others are never shown."""

    folder: Path
    model: Model

    @property
    def id(self) -> str:
        return self.folder.name

    @cached_property
    def request(self) -> Request:
        sources, questioned, reference, crossed = self.fact("request")
        listed = tuple(Source(*source) for source in sources)
        return Request(listed, tuple(questioned), tuple(reference), crossed)

    def fact(self, name: str) -> Any:
        with self._open() as db:
            row = db.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else None

    def note(self, uploads: Mapping[str, bytes] | None = None, /, **facts: Any) -> None:
        rows = [(name, json.dumps(value)) for name, value in facts.items()]
        with self._open(write=True) as db:
            db.executemany("INSERT OR IGNORE INTO uploads VALUES (?, ?)", (uploads or {}).items())
            db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", rows)

    def read(self, source: Source) -> bytes:
        if source.path:
            return source.read()
        with self._open() as db:
            query = "SELECT data FROM uploads WHERE sha256 = ?"
            return source.checked(db.execute(query, (source.sha256,)).fetchone()[0])

    def profiles(self) -> dict[str, Profiles | Failure]:
        rows = self._results("SELECT sha256, packed FROM profiles")
        return {sha256: unpack(packed) for sha256, packed in rows}

    def tests(self) -> dict[int, Tested]:
        rows = self._results(f"SELECT pair, {', '.join(Tested._fields)} FROM tests")
        return {pair: Tested._make([*numbers, json.loads(note)]) for pair, *numbers, note in rows}

    def counts(self) -> tuple[int, int]:
        """How many files are analysed, and how many pairs have had their word tests."""
        files, pairs = (self._results(f"SELECT count(*) FROM {t}") for t in ("profiles", "tests"))
        return files[0][0], pairs[0][0]

    def revision(self) -> tuple[Any, ...]:
        """Changes whenever a result does."""
        (files,) = self._results("SELECT count(*), sum(failed) FROM profiles")
        (pairs,) = self._results("SELECT count(*), count(log10_lr) FROM tests")
        return *files, *pairs

    def is_analysed(self) -> bool:
        return self.counts()[0] == len(distinct(self.request.sources))

    def save_profiles(self, results: Mapping[str, Profiles | Failure]) -> None:
        rows = [
            (self._method, sha256, isinstance(result, Failure), pack(result))
            for sha256, result in results.items()
        ]
        with self._open(write=True) as db:
            db.executemany("INSERT OR REPLACE INTO profiles VALUES (?, ?, ?, ?)", rows)

    def save_test(self, pair: int, tested: Tested) -> None:
        row = (self._method, pair, *tested[:-1], json.dumps(tested.note))
        with self._open(write=True) as db:
            db.execute("INSERT OR REPLACE INTO tests VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def forget_failures(self) -> None:
        """Their cause may have passed: a drive that was away, or too little memory."""
        with self._open(write=True) as db:
            db.execute("DELETE FROM profiles WHERE failed")
            db.execute("DELETE FROM tests WHERE log10_lr IS NULL")

    @contextmanager
    def claimed(self, wait: float = 3) -> Iterator[None]:
        """Only one process runs a batch. The system drops the lock if that process is killed."""
        with closing(sqlite3.connect(self.folder / "lock", timeout=wait)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                raise Running("This screening is already running. Wait, or stop it.") from error
            yield

    def is_running(self) -> bool:
        try:
            with self.claimed(wait=0.05):
                return False
        except Running:
            return True

    def remove(self) -> None:
        """Delete the results and any uploaded copies. Files screened from a folder stay."""
        if self.is_running():
            raise Running("This screening is running. Stop it first.")
        try:
            shutil.rmtree(self.folder)
        except OSError as error:  # Windows keeps a file for as long as any program has it open
            raise InputError(
                f"{error.filename}: it cannot be deleted ({error.strerror}). "
                "Close it, and try again."
            ) from error

    @property
    def _method(self) -> str:
        return method_version(self.model)

    def _results(self, query: str) -> list[Any]:
        with self._open() as db:
            return db.execute(f"{query} WHERE method = ?", (self._method,)).fetchall()

    def _open(self, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.folder / "screening.sqlite", [SCHEMA], write, durable=False)


class Running(InputError):
    pass


def batch_for(
    request: Request, title: str, model: Model, uploads: Mapping[str, bytes] | None = None
) -> Batch:
    """The same files and pairs give the same batch, with whatever work it has done already.

    `uploads` holds, by SHA-256, the bytes of the sources that have no path.
    """
    sources = [(each.name, each.sha256, each.path, each.problem) for each in request.sources]
    listed = [sources, request.questioned, request.reference, request.crossed]
    batch = Batch(data_folder("screenings", sha256_of(json.dumps(listed).encode())[:16]), model)
    started = datetime.now().astimezone().isoformat(timespec="seconds")
    batch.note(uploads, request=listed, title=title, started=started, pairs=len(request))
    return batch


def list_batches(model: Model) -> list[Batch]:
    """The latest first."""
    files = data_folder("screenings").glob("*/screening.sqlite")
    return [Batch(file.parent, model) for file in sorted(files, key=lambda f: -f.stat().st_mtime)]

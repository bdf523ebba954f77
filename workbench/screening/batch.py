"""A screening on disk. Each result is saved as it arrives, so that a run can resume."""

import json
import shutil
import sqlite3
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from core.errors import InputError
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from core.exhibit import sha256_of
from core.model import Model
from core.read.text import tidy
from workbench.documents.hands import HandProfiles
from workbench.documents.sources import Source
from workbench.screening.lock import Running, is_running
from workbench.screening.request import Request
from workbench.screening.results import StyleResults, Tested
from workbench.storage.database import transaction
from workbench.storage.home import data_folder
from workbench.storage.method import method_version
from workbench.storage.packing import pack, unpack

MIGRATIONS = (
    (
        "CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
        "CREATE TABLE uploads (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL)",
        """CREATE TABLE profiles (
            method TEXT, sha256 TEXT, failed INTEGER, packed BLOB, PRIMARY KEY (method, sha256))""",
        """CREATE TABLE tests (
            method TEXT, pair INTEGER, log10_lr REAL, ks_log10_lr REAL, kl_log10_lr REAL,
            set_aside_from REAL, note TEXT, PRIMARY KEY (method, pair))""",
    ),
    (
        "CREATE TABLE style (saved INTEGER NOT NULL, legend TEXT NOT NULL, arrays BLOB NOT NULL)",
        "CREATE TABLE opened (pair INTEGER PRIMARY KEY, case_id TEXT NOT NULL)",
        "ALTER TABLE tests ADD COLUMN questioned_part TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE tests ADD COLUMN reference_part TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE tests ADD COLUMN level INTEGER",
        "ALTER TABLE tests ADD COLUMN bound INTEGER NOT NULL DEFAULT 0",
    ),
)
FILE_NAME = "screening.sqlite"


class BatchState(BaseModel, frozen=True):
    """Each field is a row of its own, so that the app and a run can change different ones."""

    title: str = ""
    started: str = ""
    pairs: int = 0
    method: str | None = None  # None in format 1
    miss_rate: float = DEFAULT_MISS_RATE
    progress: tuple[str, int, int] | None = None
    error: str | None = None
    showing_set_aside: bool = False  # these two are the examiner's place in the queue
    queue_page: int = 1


class Revision(NamedTuple):
    """Changes whenever a result does."""

    style: int | None  # None until every file is analysed
    tests: int
    sound_tests: int


@dataclass(frozen=True)
class Batch:
    """One request under one method. `model` is today's, which may not be the one that ran it."""

    folder: Path
    model: Model

    @property
    def id(self) -> str:
        return self.folder.name

    @cached_property
    def request(self) -> Request:
        (row,) = self._rows("SELECT json FROM facts WHERE name = 'request'")
        sources, questioned, reference, crossed = json.loads(row[0])
        listed = tuple(Source(*source) for source in sources)
        return Request(listed, tuple(questioned), tuple(reference), crossed)

    def state(self) -> BatchState:
        rows = self._rows("SELECT name, json FROM facts WHERE name != 'request'")
        return BatchState.model_validate({name: json.loads(value) for name, value in rows})

    def is_current(self) -> bool:
        """Only today's method can add to a screening. Any can be read."""
        return self.state().method == method_version(self.model)

    def note(self, **changes: Any) -> None:
        """Set fields of the state."""
        with self.open(write=True) as db:
            db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", _as_json(changes))

    def rename(self, title: str) -> None:
        if not tidy(title):
            raise InputError("A screening needs a name. Type one.")
        self.note(title=tidy(title))

    def read(self, source: Source) -> bytes:
        if source.path:
            return source.read()
        (row,) = self._rows("SELECT data FROM uploads WHERE sha256 = ?", source.sha256)
        return source.checked(row[0])

    def uploads(self) -> dict[str, bytes]:
        return dict(self._rows("SELECT sha256, data FROM uploads"))

    def profiles(self) -> dict[str, HandProfiles]:
        """Without any that is damaged, so that a run works it out again."""
        found = {}
        for sha256, packed in self._rows("SELECT sha256, packed FROM profiles"):
            with suppress(ValueError):
                found[sha256] = unpack(packed)
        return found

    def save_profiles(self, found: Mapping[str, HandProfiles]) -> None:
        rows = [(method_version(self.model), sha256, pack(each)) for sha256, each in found.items()]
        with self.open(write=True) as db:
            db.executemany("INSERT OR REPLACE INTO profiles VALUES (?, ?, 0, ?)", rows)

    def style(self) -> StyleResults | None:
        rows = self._rows("SELECT legend, arrays FROM style")
        return StyleResults.from_stored(*rows[0]) if rows else None

    def save_style(self, style: StyleResults) -> None:
        with self.open(write=True) as db:
            db.execute("DELETE FROM style")
            db.execute("INSERT INTO style VALUES (?, ?, ?)", (time.time_ns(), *style.stored()))

    def tests(self, method: str) -> dict[int, Tested]:
        """By the number of the pair's contents."""
        query = f"SELECT pair, {', '.join(Tested._fields)} FROM tests WHERE method = ?"
        stored = {pair: Tested._make(row) for pair, *row in self._rows(query, method)}
        return {pair: each._replace(note=json.loads(each.note)) for pair, each in stored.items()}

    def save_test(self, contents: int, tested: Tested) -> None:
        row = method_version(self.model), contents, *tested._replace(note=json.dumps(tested.note))
        with self.open(write=True) as db:
            db.execute(f"INSERT OR REPLACE INTO tests VALUES ({', '.join('?' * len(row))})", row)

    def forget_failed_tests(self) -> None:
        """Their cause may have passed: a drive that was away, or too little memory."""
        with self.open(write=True) as db:
            db.execute("DELETE FROM tests WHERE log10_lr IS NULL")

    def revision(self) -> Revision:
        query = "SELECT (SELECT saved FROM style), count(*), count(log10_lr) FROM tests"
        return Revision(*self._rows(query)[0])

    def opened_as(self, contents: int) -> str | None:
        """The id of the case that was made of the pair with these contents."""
        rows = self._rows("SELECT case_id FROM opened WHERE pair = ?", contents)
        return rows[0][0] if rows else None

    def mark_opened(self, contents: int, case_id: str) -> None:
        with self.open(write=True) as db:
            db.execute("INSERT OR REPLACE INTO opened VALUES (?, ?)", (contents, case_id))

    def remove(self) -> None:
        """Delete the results and any uploaded copies. Files screened from a folder stay."""
        if is_running(self.folder):
            raise Running("This screening is running. Stop it first.")
        try:
            shutil.rmtree(self.folder)
        except FileNotFoundError:
            pass  # deleted already, by a second click or from another tab
        except OSError as error:  # Windows keeps a file for as long as any program has it open
            raise InputError(
                f"{error.filename}: it cannot be deleted ({error.strerror}). Check that the disk "
                "is not read-only, and that no other program has the file open."
            ) from error

    def open(self, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.folder / FILE_NAME, MIGRATIONS, write, durable=False)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self.open() as db:
            return db.execute(query, values).fetchall()


def batch_for(
    request: Request, title: str, model: Model, uploads: Mapping[str, bytes] | None = None
) -> Batch:
    """The same files, pairs and method give the same batch, with its name and the work it has done.

    `uploads` holds, by SHA-256, the bytes of the sources that have no path.
    """
    sources = [(each.name, each.sha256, each.path, each.problem) for each in request.sources]
    listed = [sources, request.questioned, request.reference, request.crossed]
    method = method_version(model)
    name = sha256_of(json.dumps([listed, method]).encode())[:16]
    batch = Batch(data_folder("screenings", name), model)
    started = datetime.now().astimezone().isoformat(timespec="seconds")
    facts = {"title": title, "started": started, "pairs": len(request), "method": method}
    with batch.open(write=True) as db:
        db.executemany("INSERT OR IGNORE INTO uploads VALUES (?, ?)", (uploads or {}).items())
        rows = _as_json(facts | {"request": listed})
        db.executemany("INSERT OR IGNORE INTO facts VALUES (?, ?)", rows)
    return batch


def list_batches(model: Model) -> list[Batch]:
    files = data_folder("screenings").glob(f"*/{FILE_NAME}")
    return [Batch(file.parent, model) for file in sorted(files)]


def _as_json(facts: Mapping[str, Any]) -> list[tuple[str, str]]:
    return [(name, json.dumps(value)) for name, value in facts.items()]

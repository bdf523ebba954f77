"""The writer library: known writers' untouched files, and what a search needs of each."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from core.arrays import Floats
from core.errors import InputError
from core.evidence.style import Profiles
from core.model import Model
from core.read.text import tidy
from core.writers.identification import WriterFeatures
from workbench.documents.sources import Source
from workbench.jobs.progress import Progress, quietly
from workbench.jobs.workers import Failure
from workbench.storage.database import transaction
from workbench.storage.home import data_folder
from workbench.storage.method import method_version
from workbench.storage.packing import pack, unpack
from workbench.writers.search import Known, Reader, all_hands, hands_of, known_of

SCHEMA = (
    """CREATE TABLE samples (
        id INTEGER PRIMARY KEY AUTOINCREMENT, writer TEXT NOT NULL, name_json TEXT NOT NULL,
        sha256 TEXT NOT NULL UNIQUE)""",
    "CREATE INDEX samples_by_writer ON samples (writer)",
    "CREATE TABLE originals (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL)",
    """CREATE TABLE hands (
        sha256 TEXT PRIMARY KEY, method TEXT NOT NULL, profile BLOB NOT NULL,
        shapes BLOB NOT NULL)""",
)
AT_A_TIME = 200  # files between saves, so that a long enrolment that is cut short loses little


@dataclass(frozen=True)
class Library:
    model: Model

    def writers(self) -> dict[str, int]:
        """Each writer's number of files, by name."""
        with _open() as db:
            return dict(db.execute("SELECT writer, count(*) FROM samples GROUP BY writer"))

    def samples(self, writer: str) -> list[Source]:
        with _open() as db:
            query = "SELECT name_json, sha256 FROM samples WHERE writer = ? ORDER BY id"
            return [
                Source(json.loads(name), sha256) for name, sha256 in db.execute(query, (writer,))
            ]

    def read(self, source: Source) -> bytes:
        with _open() as db:
            query = "SELECT data FROM originals WHERE sha256 = ?"
            row = db.execute(query, (source.sha256,)).fetchone()
        if row is None:
            raise InputError(f"{source.name}: it has been removed from the library. Search again.")
        return source.checked(row[0])

    def enrol(
        self,
        samples: Sequence[tuple[str, Source]],
        read: Reader = Source.read,
        progress: Progress = quietly,
    ) -> list[str]:
        """Add files, each under its writer. Returns why any of them was left out."""
        samples = [(tidy(writer), source) for writer, source in samples]
        if not all(writer for writer, _ in samples):
            raise InputError("A writer has no name. Give a name or a code, such as Writer A.")
        left_out = []
        for start in range(0, len(samples), AT_A_TIME):
            part = samples[start : start + AT_A_TIME]
            hands = hands_of(
                [source for _, source in part],
                self.model,
                read,
                _shifted(progress, start, len(samples)),
            )
            with _open(write=True) as db:
                for (writer, source), hand in zip(part, hands, strict=True):
                    if reason := self._add(db, writer, source, hand, read):
                        left_out.append(reason)
        return left_out

    def remove(self, writer: str, sample: Source | None = None) -> None:
        """Delete one of a writer's files, or the writer with all of them."""
        with _open(write=True) as db:
            query = "SELECT sha256 FROM samples WHERE writer = ?"
            held = db.execute(query, (writer,)).fetchall()
            gone = [row for row in held if sample is None or row[0] == sample.sha256]
            for table in ("samples", "originals", "hands"):
                db.executemany(f"DELETE FROM {table} WHERE sha256 = ?", gone)

    def known(self, progress: Progress = quietly) -> Known:
        """The library as a gallery. After a change of model, its files are analysed again."""
        with _open() as db:
            revision = db.execute("SELECT count(*), max(id) FROM samples").fetchone()
        if not revision[0]:
            raise InputError(
                "The writer library is empty. Enrol some on the Writers screen, or give --gallery."
            )
        key = _path(), method_version(self.model), revision
        if key not in _loaded:
            self._refresh(progress)
            _loaded.clear()
            _loaded[key] = _load()
        return _loaded[key]

    def _add(
        self,
        db: sqlite3.Connection,
        writer: str,
        source: Source,
        hand: WriterFeatures | Failure,
        read: Reader,
    ) -> str | None:
        if isinstance(hand, Failure):
            return hand.reason
        if not len(hand.shapes):
            return f"{source.name}: no handwriting was found in it."
        query = "SELECT writer FROM samples WHERE sha256 = ?"
        if holder := db.execute(query, (source.sha256,)).fetchone():
            return f"{source.name}: this file is enrolled already, under {holder[0]}."
        row = writer, json.dumps(source.name), source.sha256
        db.execute("INSERT INTO samples (writer, name_json, sha256) VALUES (?, ?, ?)", row)
        db.execute("INSERT INTO originals VALUES (?, ?)", (source.sha256, read(source)))
        self._save_hand(db, source, hand)
        return None

    def _save_hand(self, db: sqlite3.Connection, source: Source, hand: WriterFeatures) -> None:
        row = source.sha256, method_version(self.model), pack(hand.profile), pack(hand.shapes)
        db.execute("INSERT OR REPLACE INTO hands VALUES (?, ?, ?, ?)", row)

    def _refresh(self, progress: Progress) -> None:
        with _open() as db:
            query = (
                "SELECT name_json, sha256 FROM samples JOIN hands USING (sha256) WHERE method != ?"
            )
            rows = db.execute(query, (method_version(self.model),))
            stale = [Source(json.loads(name), sha256) for name, sha256 in rows]
        for start in range(0, len(stale), AT_A_TIME):
            part = stale[start : start + AT_A_TIME]
            hands = all_hands(part, self.model, self.read, _shifted(progress, start, len(stale)))
            with _open(write=True) as db:
                for source, hand in zip(part, hands, strict=True):
                    self._save_hand(db, source, hand)


_loaded: dict[object, Known] = {}


def _load() -> Known:
    with _open() as db:
        query = "SELECT writer, name_json, sha256, profile FROM samples JOIN hands USING (sha256)"
        rows = db.execute(f"{query} ORDER BY id").fetchall()
    sources = [Source(json.loads(name), sha256) for _, name, sha256, _ in rows]

    def shapes(row: int) -> Floats:
        with _open() as db:
            query = "SELECT shapes FROM hands WHERE sha256 = ?"
            return unpack(db.execute(query, (sources[row].sha256,)).fetchone()[0])

    profiles = Profiles.stack([unpack(row[3]) for row in rows])
    return known_of([row[0] for row in rows], sources, profiles, shapes)


def _shifted(progress: Progress, start: int, total: int) -> Progress:
    return lambda stage, done, _: progress(stage, start + done, total)


def _path() -> Path:
    return data_folder() / "writer-library.sqlite"


def _open(write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
    return transaction(_path(), [SCHEMA], write)

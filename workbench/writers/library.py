"""The writer library: known writers' untouched files, and what a search needs of each."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.model import Model
from workbench.documents.hands import HandProfiles
from workbench.documents.sources import Reader, Source
from workbench.jobs.progress import Progress, quietly
from workbench.jobs.workers import Failure
from workbench.storage.database import transaction
from workbench.storage.home import data_folder
from workbench.storage.method import code_version, method_version
from workbench.storage.packing import pack, unpack
from workbench.writers.features import (
    FileFeatures,
    all_features,
    describe_each,
    file_features,
    several_hands_note,
)
from workbench.writers.gallery import Known, known_of
from workbench.writers.names import writer_name

MIGRATIONS = (
    (
        """CREATE TABLE samples (
            id INTEGER PRIMARY KEY AUTOINCREMENT, writer TEXT NOT NULL, name_json TEXT NOT NULL,
            sha256 TEXT NOT NULL UNIQUE)""",
        "CREATE INDEX samples_by_writer ON samples (writer)",
        "CREATE TABLE originals (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL)",
        """CREATE TABLE hands (
            sha256 TEXT PRIMARY KEY, method TEXT NOT NULL, profile BLOB NOT NULL,
            shapes BLOB NOT NULL)""",
    ),
    # Release 0.1 read a PDF's picture and its ink together, and what it enrolled is still read so.
    ("ALTER TABLE samples ADD COLUMN layer TEXT NOT NULL DEFAULT 'both'",),
)
AT_A_TIME = 200  # files between saves, so that a long enrolment that is cut short loses little


@dataclass(frozen=True)
class Enrolled:
    left_out: list[str] = field(default_factory=list)  # why, for each such file
    several_hands: list[str] = field(default_factory=list)  # what was made of each such file


@dataclass(frozen=True)
class Library:
    """A file is enrolled once, so its SHA-256 is its identity. Its name may recur."""

    model: Model

    def writers(self) -> dict[str, int]:
        """Each writer's number of files, by name."""
        return dict(_rows("SELECT writer, count(*) FROM samples GROUP BY writer"))

    def samples(self, writer: str) -> list[Source]:
        query = "SELECT name_json, sha256, layer FROM samples WHERE writer = ? ORDER BY id"
        return [_source(*row) for row in _rows(query, writer)]

    def read(self, source: Source) -> bytes:
        rows = _rows("SELECT data FROM originals WHERE sha256 = ?", source.sha256)
        if not rows:
            raise InputError(f"{source.name}: it has been removed from the library. Search again.")
        return source.checked(rows[0][0])

    def enrol(
        self,
        samples: Sequence[tuple[str, Source]],
        read: Reader = Source.read,
        progress: Progress = quietly,
    ) -> Enrolled:
        """Add files, each under its writer."""
        samples = [(writer_name(writer), source) for writer, source in samples]
        enrolled = Enrolled()
        for start in range(0, len(samples), AT_A_TIME):
            part = samples[start : start + AT_A_TIME]
            sources, shifted = [s for _, s in part], _shifted(progress, start, len(samples))
            found = describe_each(sources, file_features, self.model, read, shifted)
            with _open(write=True) as db:
                for (writer, source), features in zip(part, found, strict=True):
                    if isinstance(features, Failure):
                        enrolled.left_out.append(features.reason)
                    elif reason := self._add(db, writer, source, features, read):
                        enrolled.left_out.append(reason)
                    elif note := several_hands_note(writer, source, features.hands):
                        enrolled.several_hands.append(note)
        return enrolled

    def rename(self, writer: str, new_name: str) -> None:
        """Under a name that is enrolled already, the two writers become one."""
        with _open(write=True) as db:
            query = "UPDATE samples SET writer = ? WHERE writer = ?"
            db.execute(query, (writer_name(new_name), writer))

    def remove(self, samples: Sequence[Source]) -> None:
        """Delete these files. A writer goes with their last one."""
        with _open(write=True) as db:
            for table in ("samples", "originals", "hands"):
                query = f"DELETE FROM {table} WHERE sha256 = ?"
                db.executemany(query, [(each.sha256,) for each in samples])

    def hands(self, source: Source) -> HandProfiles:
        return self._features(source).hands

    def known(self, progress: Progress = quietly) -> Known:
        """The library as a gallery. What is stale or damaged is analysed again."""
        (revision,) = _rows(
            "SELECT count(*), max(id), group_concat(writer, char(10)) "
            "FROM (SELECT id, writer FROM samples ORDER BY id)"
        )
        if not revision[0]:
            raise InputError(
                "The writer library is empty. Enrol some on the Writers screen, or give --gallery."
            )
        key = _path(), self._method, revision
        if not (known := _loaded.get(key)):
            known = self._load(progress)
            _loaded.clear()
            _loaded[key] = known
        return known

    @property
    def _method(self) -> str:
        return f"{method_version(self.model)} {code_version('writers')}"

    def _load(self, progress: Progress) -> Known:
        rows = _rows(
            "SELECT writer, name_json, samples.sha256, layer, profile FROM samples "
            "LEFT JOIN hands ON hands.sha256 = samples.sha256 AND method = ? ORDER BY id",
            self._method,
        )
        samples = [(row[0], _source(*row[1:4])) for row in rows]
        hands = {}
        for _, _, sha256, _, packed in rows:
            with suppress(ValueError):
                hands[sha256] = unpack(packed or b"damaged")
        stale = [source for _, source in samples if source.sha256 not in hands]
        for start in range(0, len(stale), AT_A_TIME):
            part = stale[start : start + AT_A_TIME]
            found = self._refresh(part, _shifted(progress, start, len(stale)))
            hands |= {s.sha256: each.hands for s, each in zip(part, found, strict=True)}
        files = [(writer, source, hands[source.sha256]) for writer, source in samples]
        return known_of(files, lambda file: self._features(samples[file][1]).shapes)

    def _features(self, source: Source) -> FileFeatures:
        query = "SELECT profile, shapes FROM hands WHERE sha256 = ? AND method = ?"
        for hands, shapes in _rows(query, source.sha256, self._method):
            with suppress(ValueError):
                return FileFeatures(unpack(hands), unpack(shapes))
        return self._refresh([source])[0]

    def _refresh(self, sources: list[Source], progress: Progress = quietly) -> list[FileFeatures]:
        found = all_features(sources, self.model, self.read, progress)
        with _open(write=True) as db:
            for source, features in zip(sources, found, strict=True):
                self._save(db, source, features)
        return found

    def _add(
        self,
        db: sqlite3.Connection,
        writer: str,
        source: Source,
        features: FileFeatures,
        read: Reader,
    ) -> str | None:
        if not any(map(len, features.shapes)):
            return f"{source.name}: no handwriting was found in it."
        query = "SELECT writer FROM samples WHERE sha256 = ?"
        if holder := db.execute(query, (source.sha256,)).fetchone():
            return f"{source.name}: this file is enrolled already, under {holder[0]}."
        row = writer, json.dumps(source.name), source.sha256, source.layer
        db.execute(
            "INSERT INTO samples (writer, name_json, sha256, layer) VALUES (?, ?, ?, ?)", row
        )
        db.execute("INSERT INTO originals VALUES (?, ?)", (source.sha256, read(source)))
        self._save(db, source, features)
        return None

    def _save(self, db: sqlite3.Connection, source: Source, features: FileFeatures) -> None:
        """Nothing is kept of a file that was removed meanwhile."""
        db.execute(
            "INSERT OR REPLACE INTO hands SELECT sha256, ?, ?, ? FROM samples WHERE sha256 = ?",
            (self._method, pack(features.hands), pack(features.shapes), source.sha256),
        )


_loaded: dict[object, Known] = {}


def _source(name_json: str, sha256: str, layer: str) -> Source:
    return Source(json.loads(name_json), sha256, layer=layer)


def _shifted(progress: Progress, start: int, total: int) -> Progress:
    return lambda stage, done, _: progress(stage, start + done, total)


def _path() -> Path:
    return data_folder() / "writer-library.sqlite"


def _open(write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
    return transaction(_path(), MIGRATIONS, write)


def _rows(query: str, *values: object) -> list[Any]:
    with _open() as db:
        return db.execute(query, values).fetchall()

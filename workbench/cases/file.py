"""Reading and writing one case. A method that has returned has put its change on the disk."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import InputError
from core.exhibit import sha256_of
from core.read import read_exhibit
from core.read.text import tidy
from core.words.edits import Edit
from workbench.cases.case import Case
from workbench.cases.database import transaction
from workbench.cases.log import DamagedCase, read_chain, write_line
from workbench.cases.records import (
    Edited,
    ExhibitRecord,
    Facts,
    Reassigned,
    Record,
    Role,
    attachment_of,
)
from workbench.cases.rules import check_record

NO_FACTS = Facts()


@dataclass(frozen=True)
class CaseFile:
    """A handle on a case. `by` is the name that goes into the log beside each change."""

    path: Path
    by: str = ""

    @property
    def id(self) -> str:
        return self.path.stem

    def read(self) -> Case:
        """The case as it stands now. The log's chain is checked on every read."""
        with transaction(self.path) as db:
            return self._case(db)

    def verify(self) -> Case:
        """Read the case, and check every stored file against its hash too."""
        case = self.read()
        for entry in case.log:
            if sha256 := attachment_of(entry.record):
                label = getattr(entry.record, "label", None)
                what = f"the original of {label}" if label else f"the file of entry {entry.number}"
                self.attachment(sha256, what)
        return case

    def attachment(self, sha256: str, what: str = "a stored file") -> bytes:
        """The untouched bytes of an original, a result or a report."""
        with transaction(self.path) as db:
            query = "SELECT CAST(data AS BLOB) FROM files WHERE sha256 = ?"
            row = db.execute(query, (sha256,)).fetchone()
        if row is None or sha256_of(row[0]) != sha256:
            raise DamagedCase(self.path.name, f"{what} does not match its SHA-256")
        return row[0]

    def lines(self) -> list[bytes]:
        """The log exactly as it was hashed."""
        with transaction(self.path) as db:
            return _lines(db)

    def append(self, record: Record, attachment: bytes | None = None, head: str = "") -> int:
        """Log a record, with the file that it refers to if any. Returns the entry's number.

        A record that is true only of the case as it was read gives that `head`.
        """
        with transaction(self.path, write=True) as db:
            case = self._case(db)
            if head and head != case.head:
                raise InputError(
                    "The case was changed meanwhile, so this was not saved. Try again."
                )
            return self._append(db, case, record, attachment)

    def add_exhibit(
        self,
        data: bytes,
        file_name: str,
        role: Role,
        facts: Facts = NO_FACTS,
        columns: Mapping[str, str] | None = None,
    ) -> ExhibitRecord:
        """Keep a file under the next free label. A file that cannot be read changes nothing."""
        exhibit = read_exhibit(data, file_name, columns=columns)
        facts = replace(facts, writer=tidy(facts.writer))
        with transaction(self.path, write=True) as db:
            case = self._case(db)
            record = ExhibitRecord(
                label=case.register.label_for(role),
                role=role,
                file_name=file_name,
                sha256=sha256_of(data),
                size=len(data),
                kind=exhibit.kind,
                page_count=len(exhibit.pages),
                facts=facts,
                columns=dict(columns or {}),
            )
            self._append(db, case, record, data)
        return record

    def edit(self, summary: str, edits: Mapping[str, Sequence[Edit]]) -> int:
        """Log one undoable step: edits by exhibit label, and what they do in words."""
        return self.append(Edited(summary, {label: tuple(each) for label, each in edits.items()}))

    def reassign(self, label: str, role: Role, writer: str = "") -> str:
        """Give an exhibit another side or writer, with its work. Returns its label now."""
        register = self.read().register
        now = register.label_for(role, register.ids.get(label))
        self.append(Reassigned(label, role, tidy(writer), now))
        return now

    def extend(self, lines: Sequence[bytes], files: Iterable[bytes]) -> None:
        """Take over another copy's whole log, which must begin with this one's."""
        with transaction(self.path, write=True) as db:
            held = _lines(db)
            if list(lines[: len(held)]) != held:
                raise InputError("The case changed during the import. Import the archive again.")
            _store(db, len(held) + 1, lines[len(held) :], files)

    def _case(self, db: sqlite3.Connection) -> Case:
        head = "".join(str(row[0]) for row in db.execute("SELECT sha256 FROM head"))
        return Case(self.id, read_chain(_lines(db), head, self.path.name), head)

    def _append(
        self, db: sqlite3.Connection, case: Case, record: Record, attachment: bytes | None
    ) -> int:
        if attachment_of(record) != (None if attachment is None else sha256_of(attachment)):
            raise ValueError("the record and its attachment do not belong together")
        check_record(case, record)
        number = len(case.log) + 1
        line = write_line(number, case.reviewer or self.by, record, case.head)
        _store(db, number, [line], [] if attachment is None else [attachment])
        return number


def _lines(db: sqlite3.Connection) -> list[bytes]:
    return [row[0] for row in db.execute("SELECT CAST(line AS BLOB) FROM log ORDER BY number")]


def _store(
    db: sqlite3.Connection, first: int, lines: Sequence[bytes], files: Iterable[bytes]
) -> None:
    for data in files:
        db.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (sha256_of(data), data))
    for number, line in enumerate(lines, first):
        db.execute("INSERT INTO log VALUES (?, ?)", (number, line))
        db.execute("UPDATE head SET sha256 = ?", (sha256_of(line),))

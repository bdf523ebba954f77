"""The hash chain. Each entry is one line of JSON that names the SHA-256 of the line before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated

from pydantic import AwareDatetime, Field, TypeAdapter, ValidationError

from core.errors import InputError
from core.exhibit import sha256_of
from workbench.cases.records import CaseOpened, Record


class DamagedCase(InputError):
    """The case no longer matches its own hashes."""

    def __init__(self, name: str, fault: str) -> None:
        super().__init__(
            f"{name}: {fault}. The case has been altered or damaged, and is not opened. "
            "Import an earlier export of it, or restore it from a backup."
        )


@dataclass(frozen=True)
class Entry[R]:
    number: int  # from 1
    at: datetime
    by: str  # as typed in; nobody signs in
    record: R
    previous: str  # the hash of the entry before; empty for the first


@dataclass(frozen=True)
class _Line:
    number: int
    at: AwareDatetime
    by: str
    record: Annotated[Record, Field(discriminator="action")]
    previous: str


_LINE = TypeAdapter(_Line)


def write_line(number: int, by: str, record: Record, previous: str) -> bytes:
    now = datetime.now(UTC).replace(microsecond=0)
    line = _LINE.dump_json(_Line(number, now, by, record, previous))
    _read_line(line)  # the log cannot shrink, so nothing unreadable may enter it
    return line


def read_chain(lines: Sequence[bytes], head: str, name: str) -> tuple[Entry[Record], ...]:
    """Parse a whole log, and check that its links lead to `head`."""
    entries, previous = [], ""
    for number, line in enumerate(lines, 1):
        try:
            entry = _read_line(line)
        except ValidationError as error:
            raise DamagedCase(name, f"log entry {number} cannot be read") from error
        if entry.number != number:
            raise DamagedCase(name, f"log entry {number} is missing or out of place")
        if entry.previous != previous:
            raise DamagedCase(name, f"log entries {number - 1} and {number} no longer link up")
        entries.append(entry)
        previous = sha256_of(line)
    if not entries or not isinstance(entries[0].record, CaseOpened) or previous != head:
        raise DamagedCase(name, f"the log's end, at entry {len(entries)}, is not the recorded one")
    return tuple(entries)


@lru_cache(maxsize=20_000)
def _read_line(line: bytes) -> Entry[Record]:
    return Entry(**vars(_LINE.validate_json(line)))

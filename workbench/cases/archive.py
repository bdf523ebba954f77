"""A whole case as one ZIP file. docs/case-file.md gives the layout."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from pydantic import TypeAdapter

from core.errors import InputError
from core.exhibit import sha256_of
from workbench.cases.case import Case
from workbench.cases.changes import vain_undos
from workbench.cases.charts import charts, holder
from workbench.cases.database import MIGRATIONS
from workbench.cases.file import CaseFile
from workbench.cases.groups import all_groups
from workbench.cases.log import DamagedCase, read_chain
from workbench.cases.records import attachment_of
from workbench.cases.store import CASE_ID, blank_case, case_path, fresh_id, open_case, portable_id
from workbench.storage.database import refuse_newer

MAX_UNPACKED_BYTES = 2 * 2**30
MAX_FILE_BYTES = 900 * 2**20  # SQLite holds no larger value
MAX_TEXT_BYTES = 64 * 2**20  # some 150,000 log entries
MANIFEST, LOG = "manifest.json", "log.jsonl"
MEMBER = re.compile(r"manifest\.json|log\.jsonl|files/|files/[0-9a-f]{64}")
# RuntimeError is a password, and ValueError a bad manifest or offset.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError)


@dataclass(frozen=True)
class _Version:
    format: int


@dataclass(frozen=True)
class _Manifest(_Version):
    case: str
    log_length: int
    log_head: str


def export_case(file: CaseFile) -> bytes:
    case = file.read()
    manifest = _Manifest(len(MIGRATIONS), portable_id(case.id), len(case.log), case.head)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(vars(manifest), indent=2))
        log = b"".join(line + b"\n" for line in file.lines()[: len(case.log)])
        archive.writestr(LOG, log, zipfile.ZIP_DEFLATED)
        for sha256 in _attachments(case):
            archive.writestr(f"files/{sha256}", file.attachment(sha256))
        _check_sizes(archive, case.details.title)  # never hand out what cannot come back
    return packed.getvalue()


def import_case(source: IO[bytes], name: str) -> tuple[CaseFile, str]:
    """The imported case, and a sentence on how it stands to the copy held here, if any.

    Nothing is unpacked onto the disk, and nothing held here is overwritten.
    """
    try:
        with zipfile.ZipFile(source) as archive:
            _check_sizes(archive, name)
            text = _member(archive, MANIFEST)
            refuse_newer(TypeAdapter(_Version).validate_json(text).format, MIGRATIONS, name)
            _check_paths(archive, name)
            manifest = TypeAdapter(_Manifest).validate_json(text)
            lines = _member(archive, LOG).splitlines()
            case = Case(
                manifest.case, read_chain(lines, manifest.log_head, name), manifest.log_head
            )
            if len(lines) != manifest.log_length or not re.fullmatch(CASE_ID, case.id):
                raise DamagedCase(name, "its manifest does not match its log")
            _check_sense(case, name)
            _check_files(archive, case, name)
            return _shelve(case, lines, _files(archive, case))
    except _UNREADABLE as error:
        raise InputError(
            f"{name}: this is not a whole case archive. Export the case again, and copy the file "
            "without unpacking it."
        ) from error


def _check_sense(case: Case, name: str) -> None:
    """Sound hashes do not show that the workbench wrote the log."""
    try:
        _ = case.details, [case.edits(label) for label in case.exhibits], vain_undos(case)
        _ = [holder(case, c) for each in charts(case).values() for r in each.rows for c in r.clips]
        _ = all_groups(case)
    except (LookupError, TypeError) as error:
        raise DamagedCase(name, "its log changes things that it never added") from error


def _shelve(case: Case, lines: list[bytes], files: Iterator[bytes]) -> tuple[CaseFile, str]:
    case_id, outcome = case.id, "The case was imported."
    if case_path(case_id).exists():
        try:
            held = open_case(case_id)
        except DamagedCase:
            outcome = "The copy held here is damaged, so this one was imported beside it."
        else:
            held_lines = held.lines()
            if held_lines[: len(lines)] == lines:
                return held, "Everything in the archive is here already."
            if lines[: len(held_lines)] == held_lines:
                held.extend(lines, files)
                return held, "The archive's newer log entries were added to the case held here."
            outcome = "Both copies have changed since they parted, so each is kept as its own case."
        case_id = fresh_id()
    with blank_case(case_id) as draft:
        draft.extend(lines, files)
    return CaseFile(case_path(case_id)), outcome


def _attachments(case: Case) -> list[str]:
    return sorted({sha256 for entry in case.log if (sha256 := attachment_of(entry.record))})


def _check_files(archive: zipfile.ZipFile, case: Case, name: str) -> None:
    """Every one, needed here or not: whoever imports an archive is told that it is sound."""
    packed = (
        path.removeprefix("files/") for path in archive.namelist() if path.startswith("files/")
    )
    for sha256 in {*_attachments(case), *filter(None, packed)}:
        if sha256_of(_member(archive, f"files/{sha256}")) != sha256:
            raise DamagedCase(name, f"the file {sha256[:12]}… does not match its SHA-256")


def _files(archive: zipfile.ZipFile, case: Case) -> Iterator[bytes]:
    return (_member(archive, f"files/{sha256}") for sha256 in _attachments(case))


def _member(archive: zipfile.ZipFile, path: str) -> bytes:
    # Asking for the declared size bounds the memory, however much the data would unpack to.
    info = archive.getinfo(path)
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("other methods unpack without bound")
    with archive.open(info) as member:
        return member.read(info.file_size)


def _check_paths(archive: zipfile.ZipFile, name: str) -> None:
    for member in archive.infolist():
        if not MEMBER.fullmatch(member.filename):
            raise InputError(
                f"{name}: it holds “{member.filename[:80]}”, which is no part of a case archive "
                "as the workbench writes it. Export the case again."
            )


def _check_sizes(archive: zipfile.ZipFile, name: str) -> None:
    members = archive.infolist()
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES or any(
        member.file_size
        > (MAX_TEXT_BYTES if member.filename in (MANIFEST, LOG) else MAX_FILE_BYTES)
        for member in members
    ):
        raise InputError(
            f"{name}: the case unpacks past the limit for an archive ({MAX_UNPACKED_BYTES >> 30} "
            f"GB in all, {MAX_FILE_BYTES >> 20} MB a file, {MAX_TEXT_BYTES >> 20} MB of log). "
            "Copy its .sqlite file from the data folder instead."
        )

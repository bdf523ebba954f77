"""The cases in the data folder: making, finding and putting away."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.errors import InputError
from workbench.cases.case import Case
from workbench.cases.file import CaseFile
from workbench.cases.log import write_line
from workbench.cases.records import CaseOpened, Details
from workbench.cases.rules import check_record
from workbench.storage.home import data_folder

CASE_ID = r"[a-z0-9][a-z0-9_-]{0,63}"
SUFFIX = ".sqlite"


def case_path(case_id: str) -> Path:
    if not re.fullmatch(CASE_ID, case_id):
        raise InputError("That is not the id of a case. Choose a case from the list.")
    return data_folder("cases") / f"{case_id}{SUFFIX}"


def removed_path(case_id: str) -> Path:
    return data_folder("cases", "removed") / case_path(case_id).name


def fresh_id() -> str:
    return secrets.token_hex(6)


@contextmanager
def blank_case(case_id: str, by: str = "") -> Iterator[CaseFile]:
    """An empty file that joins the other cases only when the block ends without error."""
    path = case_path(case_id)
    draft = path.with_suffix(f".{fresh_id()}-draft")
    try:
        draft.touch(mode=0o600)
        yield CaseFile(draft, by)
        draft.rename(path)
    except OSError as error:
        raise InputError(
            f"{path.parent}: the case cannot be saved ({error.strerror}). "
            "Check that the disk has room and that you may write to the folder."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_case(details: Details, by: str = "", case_id: str | None = None) -> Iterator[CaseFile]:
    """Build a case, all or nothing. After the block, get it with `open_case(file.id)`."""
    opened, case_id = CaseOpened(details), case_id or fresh_id()
    check_record(Case(case_id, (), ""), opened)
    with blank_case(case_id, by) as file:
        file.extend([write_line(1, by, opened, "")], [])
        yield file


def create_case(details: Details, by: str = "") -> CaseFile:
    with new_case(details, by) as draft:
        pass
    return CaseFile(case_path(draft.id), by)


def open_case(case_id: str, by: str = "") -> CaseFile:
    """Check the log and every stored file, and hand back the case."""
    file = CaseFile(case_path(case_id), by)
    if not file.path.exists():
        raise InputError(f"There is no case {case_id} here. Choose a case from the list.")
    file.verify()
    return file


def list_cases() -> list[CaseFile]:
    """The most recently changed first."""
    paths = data_folder("cases").glob(f"*{SUFFIX}")
    return [CaseFile(path) for path in sorted(paths, key=lambda path: -path.stat().st_mtime)]


def remove_case(case_id: str) -> Path:
    """Take a case off the list. Its file is moved, never deleted; returns where to."""
    target = removed_path(case_id)
    if target.exists():
        target = target.with_stem(f"{case_id}-{fresh_id()}")
    try:
        return case_path(case_id).rename(target)
    except OSError as error:  # Windows cannot move a file that another program has open
        raise InputError(
            f"{case_path(case_id)}: it cannot be moved ({error.strerror}). Close it, and try again."
        ) from error

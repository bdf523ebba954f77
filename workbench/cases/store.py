"""The cases in the data folder: making, finding and putting away."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import InputError
from workbench.cases.case import Case
from workbench.cases.file import CaseFile
from workbench.cases.log import write_line
from workbench.cases.records import CaseOpened, Details, Facts
from workbench.cases.rules import check_record
from workbench.storage.home import data_folder
from workbench.storage.output import refusal, sync_folder

CASE_ID = r"[a-z0-9][a-z0-9_-]{0,63}"  # as the workbench names a case
# As a user may name a copy of its file, such as "ID - Copy". A hidden "._ID" is no case.
_FILE_STEM = r"[^./\\:\x00][^/\\:\x00]{0,200}"
SUFFIX = ".sqlite"


def case_path(case_id: str) -> Path:
    if not re.fullmatch(_FILE_STEM, case_id):
        raise InputError("That is not the id of a case. Choose a case from the list.")
    return data_folder("cases") / f"{case_id}{SUFFIX}"


def removed_path(case_id: str) -> Path:
    return data_folder("cases", "removed") / case_path(case_id).name


def portable_id(case_id: str) -> str:
    """The id for an archive, which any system must accept as a file's name."""
    return re.sub(r"[^a-z0-9_-]+", "-", case_id.lower()).strip("-_")[:64] or "case"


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
        sync_folder(path.parent)
    except OSError as error:
        raise refusal(path.parent, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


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


def case_of_files(
    details: Details,
    by: str,
    questioned: tuple[str, bytes],
    references: Sequence[tuple[str, bytes]],
    writer: str,
) -> str:
    """Make a case of files, each given as its name and its bytes. Returns its id."""
    with new_case(details, by) as file:
        file.add_exhibit(questioned[1], questioned[0], "questioned")
        for data, name in {data: name for name, data in references}.items():
            file.add_exhibit(data, name, "reference", Facts(writer=writer))
    return file.id


def open_case(case_id: str, by: str = "") -> CaseFile:
    """Check the log and every stored file, and hand back the case."""
    file = CaseFile(case_path(case_id), by)
    if not file.path.exists():
        raise InputError(f"There is no case {case_id} here. Choose a case from the list.")
    file.verify()
    return file


def list_cases() -> list[CaseFile]:
    """The most recently changed first."""
    found = data_folder("cases").glob(f"*{SUFFIX}")
    paths = [path for path in found if re.fullmatch(_FILE_STEM, path.stem) and path.is_file()]
    return [CaseFile(path) for path in sorted(paths, key=lambda path: -path.stat().st_mtime)]


def remove_case(case_id: str) -> Path:
    """Take a case off the list. Its file is moved, never deleted; returns where to."""
    target = removed_path(case_id)
    if target.exists():
        target = target.with_stem(f"{case_id}-{fresh_id()}")
    path = case_path(case_id)
    try:
        path.rename(target)
    except OSError as error:
        raise refusal(path, error) from error
    sync_folder(target.parent)
    sync_folder(path.parent)
    return target

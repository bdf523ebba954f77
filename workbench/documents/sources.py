"""Many files at once: finding them, and analysing each content once."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from core.analysis.page import analyse
from core.document import Document
from core.errors import InputError
from core.exhibit import sha256_of
from core.model import Model
from core.read import read_exhibit, read_file
from workbench.documents.analysis import keep_document, recall_document
from workbench.jobs.progress import Progress as Progress
from workbench.jobs.workers import Failure, Workers

MOST_FILES = 200_000
ANALYSING = "Analysing files"
_HOUSEKEEPING = {"thumbs.db", "desktop.ini", "__macosx"}


@dataclass(frozen=True)
class Source:
    """A file as it was when it was listed. `problem` says why it has no hash."""

    name: str  # as the user gave it
    sha256: str = ""
    path: str = ""  # absolute; empty where a store holds the bytes
    problem: str = ""

    def read(self) -> bytes:
        return self.checked(read_file(Path(self.path)))

    def checked(self, data: bytes) -> bytes:
        if sha256_of(data) != self.sha256:
            raise InputError(
                f"{self.name}: the file has changed since it was listed. "
                "Put the original back, or start again."
            )
        return data


def source_at(name: str, folder: Path = Path()) -> Source:
    """`name` is absolute or relative to `folder`."""
    if not name.strip():
        return Source(name, problem="No file is named.")
    return _hashed(name, (folder / name).absolute())


def _hashed(name: str, path: Path) -> Source:
    try:
        return Source(name, sha256_of(read_file(path)), str(path))
    except InputError as error:
        return Source(name, path=str(path), problem=str(error))


def sources_in(folder: Path, shown_as: Path | None = None) -> list[Source]:
    """Every file in the folder and below it, whatever its extension, but for hidden ones.

    Their names begin with the folder as given, or else with `shown_as`.
    """
    if not os.path.isdir(folder):  # noqa: PTH112 (unlike Path.is_dir, it never raises)
        raise InputError(f"{folder}: there is no such folder. Check the path.")
    paths: list[Path] = []
    visited = set()

    def closed(error: OSError) -> None:
        raise InputError(
            f"{error.filename}: this folder cannot be read ({error.strerror}). "
            "Get access to it, or move it away."
        )

    for parent, folders, files in os.walk(folder, onerror=closed, followlinks=True):
        if (real := Path(parent).resolve()) in visited:  # links may lead in a circle
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(filter(_is_shown, folders))
        paths += [Path(parent, name) for name in files if _is_shown(name)]
        if len(paths) > MOST_FILES:
            raise InputError(f"{folder}: it holds over {MOST_FILES:,} files. Split it up.")
    if not paths:
        raise InputError(f"{folder}: the folder holds no files. Check the path.")
    return [
        _hashed(str((shown_as or folder) / path.relative_to(folder)), path.absolute())
        for path in sorted(paths)
    ]


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _HOUSEKEEPING


def analyse_all(
    sources: Iterable[Source],
    model: Model,
    workers: Workers,
    deliver: Callable[[Source, Document | Failure], object],
    read: Callable[[Source], bytes] = Source.read,
) -> None:
    """Hand each source's document to `deliver`, from the cache or as the workers finish it."""

    def jobs() -> Iterator[tuple[Source, tuple[bytes, str]]]:
        for source in sources:
            if source.problem:
                deliver(source, Failure(source.problem))
            elif document := recall_document(source.sha256, model):
                deliver(source, document)
            else:
                try:
                    data = read(source)
                except InputError as error:
                    deliver(source, Failure(str(error)))
                else:
                    yield source, (data, source.name)

    for source, result in workers.map(_analyse, jobs()):
        deliver(source, result if isinstance(result, Failure) else keep_document(result, model))


def distinct(sources: Iterable[Source]) -> list[Source]:
    """The first source of each content."""
    first: dict[str, Source] = {}
    for source in sources:
        if source.sha256:
            first.setdefault(source.sha256, source)
    return list(first.values())


def _analyse(model: Model, data: bytes, name: str) -> Document:
    return analyse(read_exhibit(data, name), model)

"""Many files at once: finding them, and telling them apart by content."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError
from core.exhibit import sha256_of
from core.read import read_file
from core.read.lists import listed_path

MOST_FILES = 200_000
# What operating systems and file servers leave on a drive. Deleted files lie in some of these.
_HOUSEKEEPING = re.compile(
    r"\..*|~\$.*|(eh)?thumbs\.db|desktop\.ini|icon\r|__macosx|\$recycle\.bin|recycler"
    r"|system volume information|found\.\d{3}|lost\+found|@eadir|[#@]recycle|[#@~]snapshot",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Source:
    """A file as it was when it was listed. `problem` says why it has no hash."""

    name: str  # as the user gave it
    sha256: str = ""
    path: str = ""  # absolute; empty where a store holds the bytes
    problem: str = ""
    layer: str = ""  # of a PDF that has both a picture and ink; see core.read.layers

    @property
    def columns(self) -> dict[str, str] | None:
        return {"layer": self.layer} if self.layer else None

    def read(self) -> bytes:
        return self.checked(read_file(Path(self.path)))

    def checked(self, data: bytes) -> bytes:
        if sha256_of(data) != self.sha256:
            raise InputError(
                f"{self.name}: the file has changed since it was listed. "
                "Put the original back, or start again."
            )
        return data


Reader = Callable[[Source], bytes]


def source_at(name: str, folder: Path = Path()) -> Source:
    """`name` is absolute or relative to `folder`."""
    if not name.strip():
        return Source(name, problem="No file is named.")
    return _hashed(name, listed_path(name, folder).absolute())


def _hashed(name: str, path: Path) -> Source:
    try:
        return Source(name, sha256_of(read_file(path)), str(path))
    except InputError as error:
        return Source(name, path=str(path), problem=str(error))


def sources_in(folder: Path, shown_as: Path | None = None) -> list[Source]:
    """Every file in the folder and below it, of any extension, but for hidden and system ones.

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
    return not _HOUSEKEEPING.fullmatch(name)


def distinct(sources: Iterable[Source]) -> list[Source]:
    """The first source of each content."""
    first: dict[str, Source] = {}
    for source in sources:
        if source.sha256:
            first.setdefault(source.sha256, source)
    return list(first.values())

"""The values in a list of files, such as an index or a pair list, as people type them."""

import os
import unicodedata
from collections.abc import Mapping
from pathlib import Path


def keyword(record: Mapping[str, str], column: str) -> str:
    """A value from a fixed set, such as `simulated`, in lower case. Empty if there is none."""
    return _plain(record.get(column, "")).casefold().rstrip(".")


def listed_path(name: str, folder: Path) -> Path:
    """The file that a list in `folder` means by `name`, or the path as written if there is none.

    The list may come from a system that separates folders by backslashes, ignores case, or stores
    accents apart from their letters.
    """
    as_written = folder / name
    if os.path.lexists(as_written):
        return as_written
    found = Path()
    for part in (folder / name.replace("\\", "/")).parts:
        if not os.path.lexists(found / part):
            alike = _entries_like(part, found)
            if len(alike) != 1:
                return as_written
            part = alike[0]
        found /= part
    return found


def _entries_like(name: str, folder: Path) -> list[str]:
    try:
        entries = {entry.name: _plain(entry.name) for entry in folder.iterdir()}
    except OSError, ValueError:
        return []
    name = _plain(name)
    return [entry for entry, plain in entries.items() if plain == name] or [
        entry for entry, plain in entries.items() if plain.casefold() == name.casefold()
    ]


def _plain(text: str) -> str:
    """One spelling for accents, full-width letters and no-break spaces."""
    return unicodedata.normalize("NFKC", text)

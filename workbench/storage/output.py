"""Results as CSV, JSON and text, and files that are written whole or not at all."""

import csv
import errno
import io
import json
import math
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@")
_NOT_ALLOWED = (
    "You may not write there, or another program has it open. Get access, or close that program."
)
_WRITE_FAILURES: dict[int | None, str] = {
    errno.ENOSPC: "The disk is full. Free some space, and do it again.",
    errno.EDQUOT: "Your share of the disk is full. Free some space, and do it again.",
    errno.EROFS: "The disk is read-only. Make it writable, or use another.",
    errno.EACCES: _NOT_ALLOWED,
    errno.EPERM: _NOT_ALLOWED,
}


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A table that a spreadsheet opens with its accents intact and no text run as a formula.

    Pass numbers as numbers: only text is escaped. None and NaN become empty cells.
    """
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    table = text.getvalue()
    # Excel needs the byte order mark to read UTF-8; plain ASCII is spared it, for other readers.
    return table.encode("ascii" if table.isascii() else "utf-8-sig", "replace")


def _cell(value: object) -> object:
    if isinstance(value, str):
        runs = value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
        return f"'{value}" if runs else value
    return _plain(value)


def text_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in rows)


def json_text(value: object) -> str:
    """Strict JSON: arrays become lists, and a number that is not finite becomes null."""
    return json.dumps(_plain(value), indent=2)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a hopeless output path, or one that is also an input, before the work starts."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give the name of a file to write.")
    if not path.absolute().parent.is_dir():
        raise InputError(f"{path}: its folder does not exist. Make it, or choose another.")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"{path}: this is one of the input files. Choose another name.")


def check_outputs(outputs: Iterable[Path | None], inputs: Sequence[Path]) -> None:
    """`check_writable` for each output that was asked for, and no two may be one file."""
    taken: set[Path] = set()
    for path in filter(None, outputs):
        check_writable(path, inputs)
        if path.resolve() in taken:
            raise InputError(f"{path}: two outputs name the same file. Choose two names.")
        taken.add(path.resolve())


def write_file(path: Path, data: bytes | Iterable[bytes], durable: bool = True) -> None:
    """Replace `path` in one step, so that a failure leaves any earlier file as it was.

    If `durable`, a power cut afterwards cannot take the new file back.
    """
    partial = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with partial.open("xb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise refusal(path, error) from error
    finally:
        with suppress(OSError):
            partial.unlink()
    if durable:
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Call this after a rename: until its folder is on the disk, a power cut can undo it."""
    with suppress(OSError):  # Windows and some network shares cannot sync a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def refusal(path: Path, error: OSError) -> InputError:
    """Why the system would not write or delete `path`, and the way out."""
    cause = _WRITE_FAILURES.get(error.errno) or f"{error.strerror}. Check the disk and the folder."
    return InputError(f"{path}: it cannot be written. {cause}")

"""Bytes to scanned pages or pen strokes. The format is told from the content, never the name."""

import gzip
import io
import re
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from core.errors import InputError
from core.exhibit import Exhibit, PenPage, sha256_of
from core.read import limits
from core.read.layers import LAYER, chosen_layer
from core.read.pages import naming
from core.read.pen import require_strokes
from core.read.table import read_table
from core.read.text import decode

# For choosing files from a folder or a dialog. Reading never depends on them.
SCAN_EXTENSIONS = ("png", "jpg", "jpeg", "tif", "tiff", "bmp", "webp", "heic", "heif", "pdf")
PEN_EXTENSIONS = (
    "inkml", "xml", "csv", "tsv", "txt", "txyp", "gz", "svc", "unp", "dat", "xoj", "xopp", "dhw",
    "svg", "json", "rm", "rmdoc", "iso", "sdi",
)  # fmt: skip
EXTENSIONS = SCAN_EXTENSIONS + PEN_EXTENSIONS

ZIP, GZIP = b"PK\x03\x04", b"\x1f\x8b"
IMAGE_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM.{12}.\0\0\0",
    "WEBP": rb"RIFF.{4}WEBP",
    "HEIF": rb".{4}ftyp(hei|hev|mif1|msf1)",
}


def read_file(path: Path) -> bytes:
    """The file's bytes, or an input error that says why they cannot be had."""
    with naming(str(path)):
        try:
            if path.exists() and not path.is_file():
                raise InputError("it is not a file. Choose a file.")
            _check_size(path.stat().st_size)
            return path.read_bytes()
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or str(error)
            raise InputError(f"{cause.lower()}. Check the path.") from error


def read_table_at(path: Path, required: Sequence[str]) -> list[dict[str, str]]:
    """`read_table` for a file, which may be gzipped."""
    data = read_file(path)
    with naming(str(path)):
        data = _unzipped(data) if data.startswith(GZIP) else data
    return read_table(data, str(path), required)


def read_exhibit(
    data: bytes, name: str, columns: Mapping[str, str] | None = None, colour: bool = False
) -> Exhibit:
    """A file's pages. `name` is used in messages only.

    `columns` holds what the examiner chose: a pen table's column name for each role in
    `core.read.columns.ROLES`, and under "layer" one of `core.read.layers.LAYERS`.
    `colour` adds each scan's full-size colour picture.
    """
    # Absurd values in a damaged file overflow on their way to being dropped.
    with naming(name), np.errstate(all="ignore"):
        _check_size(len(data))
        sha256 = sha256_of(data)
        if data.startswith(GZIP):
            data = _unzipped(data)
        roles = dict(columns or {})
        layer = chosen_layer(roles.pop(LAYER, None))
        for kind, signature in IMAGE_SIGNATURES.items():
            if re.match(signature, data, re.DOTALL):
                from core.read.image import read_image

                return Exhibit("scan", sha256, read_image(data, kind, name, colour))
        if b"%PDF-" in data[:1024] and not data.startswith(ZIP):
            from core.read.pdf import read_pdf

            found, pages = read_pdf(data, name, colour, layer)
            return Exhibit(found, sha256, pages)
        written = _pen_pages(data, roles, layer)
        require_strokes(len(written))
        limits.check_pages(len(written))
        return Exhibit("pen", sha256, tuple(written))


def _check_size(size: int) -> None:
    limits.check(size, limits.FILE_BYTES, "bytes")


def _unzipped(data: bytes) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.TEXT_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("the gzip file is damaged or cut short. Copy it again.") from error
    limits.check(len(content), limits.TEXT_BYTES, "bytes once unzipped")
    return content


def _pen_pages(data: bytes, columns: Mapping[str, str], layer: str | None) -> list[PenPage]:
    if data.startswith(b"ACECAD_DIGIMEMO"):
        from core.read.digimemo import read_digimemo

        return read_digimemo(data)
    if data.startswith(b"reMarkable .lines file"):
        from core.read.remarkable import read_remarkable

        return read_remarkable(data)
    if data.startswith(ZIP):
        from core.read.archive import read_archive

        return read_archive(data)
    if data.startswith((b"SDI\0", b"SCD\0")):
        from core.read.iso import read_iso

        return read_iso(data)
    # Only numbers and keywords are read, so a name or a remark may be in any encoding.
    text = decode(data, errors="replace")
    start = text[:100_000].lstrip()
    if not start:
        raise InputError("the file is empty. Copy or export it again.")
    if "\0" in start:
        raise InputError(
            "it is not a kind of file that can be read. Save a scan as PNG, JPEG, TIFF or PDF, "
            "and pen data as InkML or CSV."
        )
    if start.startswith("<"):
        from core.read.markup import read_markup

        return read_markup(text, layer)
    if re.match(r'\[\s*[\[{\]]|\{\s*"', start):
        from core.read.signature_pad import read_signature_pad

        return read_signature_pad(text)
    if re.search(r"^\.(VERSION|COORD|INCLUDE|PEN_DOWN)\b", start, re.MULTILINE):
        from core.read.unipen import read_unipen

        return read_unipen(text)
    if not columns and re.match(r"[0-9]{1,9}\s*\n([-\d.]++[ \t]+){3}[-\d.]", start):
        from core.read.svc import read_svc

        return read_svc(text)
    from core.read.delimited import read_delimited

    return read_delimited(text, columns)

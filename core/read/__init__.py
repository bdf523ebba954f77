"""Bytes to scanned pages or pen strokes. The format is told from the content, never the name."""

import gzip
import hashlib

from core.exhibit import Exhibit
from core.read.pages import naming

SIGNATURES = {b"\x89PNG": "PNG", b"\xff\xd8\xff": "JPEG", b"II*\0": "TIFF", b"MM\0*": "TIFF"}


def read_exhibit(data: bytes, name: str) -> Exhibit:
    """`name` is used in messages only."""
    sha256 = hashlib.sha256(data).hexdigest()
    with naming(name):
        for signature, kind in SIGNATURES.items():
            if data.startswith(signature):
                from core.read.image import read_image

                return Exhibit("scan", sha256, read_image(data, kind, name))
        from core.read.delimited import read_delimited

        text = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        return Exhibit("pen", sha256, (read_delimited(text),))

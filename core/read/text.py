"""Text files as people save them."""

import json
import unicodedata

from core.errors import InputError
from core.read import limits
from core.read.pages import naming


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32 text, with every line ending turned into a line feed."""
    limits.check_text(len(data))
    try:
        text = data.decode(json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line} is not Unicode text. Save it as plain text or CSV, encoded as UTF-8."
        ) from error
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def tidy(name: str) -> str:
    """Two spellings of a name that look alike must be one writer."""
    return " ".join(unicodedata.normalize("NFC", name).replace("\u200b", "").split())


def read_text(data: bytes, name: str) -> str:
    """A transcript or other plain text. `name` is used in messages only."""
    with naming(name):
        text = decode(data)
        if "\0" in text or text.startswith(("{\\rtf", "%PDF-")):
            raise InputError("it is not plain text. Save it as plain text or CSV, in UTF-8.")
        if not text.strip():
            raise InputError("the file is empty. Choose a file with text in it.")
        return text

"""The version of the method: it moves when the model or the code behind a comparison does."""

import functools
import hashlib
import re
from pathlib import Path

import core
from core.model import SHIPPED, Model

CORE = Path(core.__file__).parent
# The layers above `evidence`, which no comparison can import.
BEYOND_COMPARISON = ("writers", "simulation", "evaluation", "fitting")

# Python's own tokens and trees differ from version to version, and take ten times as long.
_STRING_OR_COMMENT = re.compile(
    "("
    + "".join(rf"{q * 3}(?:[^\\{q}]+|\\.|{q}(?!{q}{q}))*+{q * 3}|" for q in "\"'")
    + "".join(rf"{q}(?:[^\\{q}\n]+|\\.)*+{q}|" for q in "\"'")
    + r"#[^\n]*)",
    re.DOTALL,
)
_ONE_LONG_STRING = re.compile(r'\s*r?"""(?:(?!""").)*"""')


def method_version(model: Model) -> str:
    """Stored with a result, which is stale when this differs."""
    return f"{model.version}-{code_version()}"


@functools.cache
def code_version(layer: str = "") -> str:
    """A digest of the code and data that a comparison uses, or of one layer beyond it."""
    left_out = () if layer else (*BEYOND_COMPARISON, SHIPPED.name)
    digest = hashlib.sha256()
    for path in _files(CORE / layer, left_out):
        content = path.read_bytes().replace(b"\r\n", b"\n")
        if path.suffix == ".py":
            content = bare_code(content.decode()).encode()
        if content:
            digest.update(f"{path.relative_to(CORE).as_posix()} {len(content)}\n".encode())
            digest.update(content)
    return digest.hexdigest()[:12]


def bare_code(source: str) -> str:
    """Python source without its comments, docstrings and blank lines."""
    pieces = _STRING_OR_COMMENT.split(source)
    pieces[1::2] = ["" if each[0] == "#" else each.replace("\n", "\0") for each in pieces[1::2]]
    lines = [line for line in map(str.rstrip, "".join(pieces).split("\n")) if line]
    return "\n".join(
        line
        for before, line in zip([":", *lines], lines, strict=False)
        if not (before.endswith(":") and _ONE_LONG_STRING.fullmatch(line))
    )


def _files(folder: Path, left_out: tuple[str, ...] = ()) -> list[Path]:
    found = []
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name not in (*left_out, "__pycache__") and not path.name.startswith("."):
            found += _files(path) if path.is_dir() else [path]
    return found

"""Labelled handwriting: an `index.csv` beside its files, with true words where they are known."""

import gzip
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from core.arrays import Box, Floats, Ints, members
from core.errors import InputError
from core.exhibit import Exhibit
from core.read import read_exhibit, read_file
from core.read.lists import keyword, listed_path
from core.read.numbers import number_columns
from core.read.table import read_table
from core.read.text import decode

FOLDS, SET_ASIDE_EVERY = 3, 5
UNSEEN_FOLD = 0  # the networks leave it out, so that words and clusters can be scored on it
FEWEST_WRITERS_TO_SPLIT = 12  # a smaller collection stays in one fold, or no pairs would be left


@dataclass(frozen=True)
class Row:
    """One file of an index. `fold` is its writer's, from 0."""

    path: Path
    collection: str
    writer: str  # unique across collections; empty where unknown
    sheet: str
    text: str
    label: str
    script: str  # empty where the index does not state it
    rendered: bool
    fold: int
    set_aside: bool = False  # one writer in five, for a last test; a lab's fit uses them too

    def exhibit(self) -> Exhibit:
        return read_exhibit(read_file(self.path), str(self.path))


@dataclass(frozen=True, eq=False)
class TrueWords:
    boxes: list[Box]  # in the page's own pixels or pen units
    texts: list[str]
    samples: Floats | None = None  # a pen file's points, with the word of each
    word: Ints | None = None


def read_index(index: Path, collection: str = "", script: str = "") -> list[Row]:
    """The files that an index lists. `collection` and `script` serve where a row states none."""
    return _rows(_records(index, collection or _unnamed(index, [index]), script))


def read_indexes(indexes: Sequence[Path]) -> list[Row]:
    """Two indexes share their writers only where both name the same collection."""
    distinct = list({index.resolve(): index for index in indexes}.values())
    return _rows([r for index in distinct for r in _records(index, _unnamed(index, distinct), "")])


def _unnamed(index: Path, among: Sequence[Path]) -> str:
    """Enough of the end of its path to tell it from the others."""
    own, paths = index.resolve().parts, [other.resolve().parts for other in among]
    length = 2
    while sum(path[-length:] == own[-length:] for path in paths) > 1:
        length += 1
    return "/".join(own[-length:])


def _records(index: Path, collection: str, script: str) -> list[dict[str, str]]:
    records = read_table(read_file(index), str(index), required=("file", "writer"))
    if not records:
        raise InputError(f"{index}: it lists no files. Add a row for each, with its writer.")
    return [
        record
        | {
            "file": (path := str(listed_path(record["file"], index.parent))),
            "sheet": record.get("sheet") or path,
            "collection": record.get("collection") or collection,
            "script": keyword(record, "script") or script,
        }
        for record in records
    ]


def _rows(records: Sequence[Mapping[str, str]]) -> list[Row]:
    places = {
        collection: _places({r["writer"] for r in records if r["collection"] == collection})
        for collection in {record["collection"] for record in records}
    }
    return [
        Row(
            path=Path(record["file"]),
            collection=record["collection"],
            writer=record["writer"] and f"{record['collection']}/{record['writer']}",
            sheet=record["sheet"],
            text=record.get("text", ""),
            label=keyword(record, "label"),
            script=record["script"],
            rendered=keyword(record, "kind") == "rendered",
            fold=(place := places[record["collection"]][record["writer"]]) % FOLDS,
            set_aside=place % SET_ASIDE_EVERY == SET_ASIDE_EVERY - 1,
        )
        for record in records
    ]


def _places(writers: set[str]) -> dict[str, int]:
    """A scrambled order to deal them out in, so that folds do not follow the numbering."""
    scrambled = sorted(writers, key=lambda writer: hashlib.sha256(writer.encode()).digest())
    split = len(writers) >= FEWEST_WRITERS_TO_SPLIT
    return {writer: place * split for place, writer in enumerate(scrambled)}


def true_words(row: Row) -> TrueWords | None:
    """From a pen table's `true_word` and `true_text` columns, or the folder's `words.csv`."""
    if row.path.name.endswith((".csv", ".csv.gz")):
        return _true_pen_words(row.path)
    listed = _listed_words(row.path.with_name("words.csv")).get(row.path.name)
    return (listed and TrueWords([box for box, _ in listed], [text for _, text in listed])) or None


def true_lines(row: Row) -> list[str]:
    """The sheet's text line by line, from the folder's `lines.csv`."""
    return _listed_lines(row.path.with_name("lines.csv")).get(row.sheet, [])


@lru_cache(maxsize=8)
def _listed_lines(path: Path) -> dict[str, list[str]]:
    listed: dict[str, list[str]] = {}
    if path.exists():
        for record in read_table(read_file(path), str(path), required=("sheet", "text")):
            listed.setdefault(record["sheet"], []).append(record["text"])
    return listed


def _true_pen_words(path: Path) -> TrueWords | None:
    data = read_file(path)
    data = gzip.decompress(data) if path.suffix == ".gz" else data
    if not re.search("true.word", decode(data[:1000], errors="replace"), re.IGNORECASE):
        return None
    records = read_table(data, str(path), required=("x", "y", "true_word", "true_text"))
    records = [record for record in records if record["true_word"] not in ("", "-1")]
    samples = number_columns(records, ("x", "y"), str(path))
    _, first, word = np.unique(
        [record["true_word"] for record in records], return_index=True, return_inverse=True
    )
    boxes = [
        (*samples[rows].min(axis=0), *samples[rows].max(axis=0))
        for rows in members(word, len(first))
    ]
    return TrueWords(boxes, [records[row]["true_text"] for row in first], samples, word)


@lru_cache(maxsize=8)
def _listed_words(path: Path) -> dict[str, list[tuple[Box, str]]]:
    listed: dict[str, list[tuple[Box, str]]] = {}
    if path.exists():
        sides = ("left", "top", "right", "bottom")
        records = read_table(read_file(path), str(path), required=("file", *sides, "text"))
        boxes = number_columns(records, sides, str(path)).tolist()
        for record, (left, top, right, bottom) in zip(records, boxes, strict=True):
            listed.setdefault(record["file"], []).append(
                ((left, top, right, bottom), record["text"])
            )
    return listed

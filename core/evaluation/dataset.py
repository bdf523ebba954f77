"""Labelled handwriting: an `index.csv` beside its files, with true words where they are known."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from core.arrays import Box, Floats, Ints, members
from core.errors import InputError
from core.exhibit import Exhibit
from core.read import read_exhibit, read_file
from core.read.table import read_table

FOLDS = 3
UNSEEN_FOLD = 0  # the networks leave it out, so that words and clusters can be scored on it
FEWEST_WRITERS_TO_SPLIT = 12  # a smaller collection stays in one fold, or no pairs would be left


@dataclass(frozen=True)
class Row:
    path: Path
    collection: str
    writer: str  # unique across collections; empty where unknown
    sheet: str
    text: str
    label: str
    script: str
    rendered: bool
    fold: int

    def exhibit(self) -> Exhibit:
        return read_exhibit(read_file(self.path), str(self.path))


@dataclass(frozen=True, eq=False)
class TrueWords:
    boxes: list[Box]
    texts: list[str]
    samples: Floats | None = None  # a pen file's points, with the word of each
    word: Ints | None = None


def read_index(index: Path) -> list[Row]:
    records = read_table(read_file(index), str(index), required=("file", "writer"))
    if not records:
        raise InputError(f"{index}: it lists no files. Add a row for each, with its writer.")
    collection = index.resolve().parent.name
    # Dealt out in a scrambled order, so that folds are even and do not follow the numbering.
    writers = sorted(
        {r["writer"] for r in records}, key=lambda w: hashlib.sha256(w.encode()).digest()
    )
    folds = FOLDS if len(writers) >= FEWEST_WRITERS_TO_SPLIT else 1
    fold = {writer: place % folds for place, writer in enumerate(writers)}
    usual_script = "arabic" if collection.startswith(("arabic", "persian")) else "latin"
    return [
        Row(
            path=index.parent / record["file"],
            collection=collection,
            writer=record["writer"] and f"{collection}/{record['writer']}",
            sheet=record.get("sheet") or record["file"],
            text=record.get("text", ""),
            label=record.get("label", ""),
            script=record.get("script", "").lower() or usual_script,
            rendered=record.get("kind") == "rendered",
            fold=fold[record["writer"]],
        )
        for record in records
    ]


def true_words(row: Row) -> TrueWords | None:
    """From a pen table's `true_word` and `true_text` columns, or the folder's `words.csv`."""
    if row.path.name.endswith((".csv", ".csv.gz")):
        return _true_pen_words(row.path)
    listed = _listed_words(row.path.with_name("words.csv")).get(row.path.name)
    return (listed and TrueWords([box for box, _ in listed], [text for _, text in listed])) or None


def _true_pen_words(path: Path) -> TrueWords | None:
    data = read_file(path)
    data = gzip.decompress(data) if path.suffix == ".gz" else data
    if b"true_word" not in data[:1000]:
        return None
    records = read_table(data, str(path), required=("x", "y", "true_word", "true_text"))
    records = [record for record in records if record["true_word"] not in ("", "-1")]
    samples = np.array([(record["x"], record["y"]) for record in records], float)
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
        for record in read_table(read_file(path), str(path), required=("file", *sides, "text")):
            left, top, right, bottom = (float(record[side]) for side in sides)
            listed.setdefault(record["file"], []).append(
                ((left, top, right, bottom), record["text"])
            )
    return listed

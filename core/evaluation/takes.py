"""Labelled characters or words from pen files laid out like the corpus's `characters`."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from core.arrays import members
from core.evaluation.dataset import read_index
from core.exhibit import Stroke
from core.read import read_table_at
from core.read.numbers import number_columns

Takes = dict[str, dict[str, list[tuple[Stroke, ...]]]]  # writer -> text -> each time it was written
COLUMNS = ("x", "y", "t", "true_word", "stroke")


def read_takes(index: Path) -> Takes:
    """Each writer's takes of each text, from the `true_word` and `true_text` columns."""
    takes: Takes = defaultdict(lambda: defaultdict(list))
    for row in read_index(index):
        for text, strokes in _labelled_strokes(row.path) if row.writer else ():
            takes[row.writer][text].append(strokes)
    return {writer: dict(texts) for writer, texts in takes.items()}


def _labelled_strokes(path: Path) -> list[tuple[str, tuple[Stroke, ...]]]:
    records = read_table_at(path, required=(*COLUMNS, "true_text"))
    if not records:
        return []
    samples = number_columns(records, COLUMNS, str(path))
    xy, t, word = samples[:, :2], samples[:, 2], samples[:, 3]
    pressure = None
    if "pressure" in records[0]:
        pressure = number_columns(records, ("pressure",), str(path))[:, 0]
    runs, run = np.unique(samples[:, 3:], axis=0, return_inverse=True)
    words: dict[tuple[float, str], list[Stroke]] = defaultdict(list)
    for rows in members(run, len(runs)):
        force = None if pressure is None else pressure[rows]
        # A stroke with no pressure, in a file that has some, is the pen hovering.
        if pressure is None or pressure[rows].any() or not pressure.any():
            take = word[rows[0]], records[rows[0]]["true_text"]
            words[take].append(Stroke(xy[rows], t[rows], force))
    return [(text, tuple(strokes)) for (_, text), strokes in words.items()]

"""Labelled characters or words from pen files laid out like the corpus's `characters`."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from core.errors import InputError
from core.evaluation.dataset import read_index
from core.exhibit import Stroke

Takes = dict[str, dict[str, list[tuple[Stroke, ...]]]]  # writer -> text -> each time it was written


def read_takes(index: Path) -> Takes:
    """Each writer's takes of each text, from the `true_word` and `true_text` columns."""
    takes: Takes = defaultdict(lambda: defaultdict(list))
    for row in read_index(index):
        for text, strokes in _labelled_strokes(row.path) if row.writer else ():
            takes[row.writer][text].append(strokes)
    return {writer: dict(texts) for writer, texts in takes.items()}


def _labelled_strokes(path: Path) -> list[tuple[str, tuple[Stroke, ...]]]:
    try:
        table = pd.read_csv(path, converters={"true_text": str})
        xy, t = table[["x", "y"]].to_numpy(float), table["t"].to_numpy(float)
        pressure = table["pressure"].to_numpy(float) if "pressure" in table else None
        texts = table["true_text"].to_numpy()
        runs = table.groupby(["true_word", "stroke"]).indices
    except (OSError, ValueError, KeyError) as error:
        raise InputError(
            f"{path.name} cannot be used ({error}). List pen CSV files with the columns "
            "x, y, t, stroke, true_word and true_text."
        ) from error
    words: dict[tuple[int, str], list[Stroke]] = defaultdict(list)
    for (word, _), rows in runs.items():
        force = None if pressure is None else pressure[rows]
        # A stroke with no pressure, in a file that has some, is the pen hovering.
        if force is None or force.any() or not table["pressure"].any():
            words[word, texts[rows[0]]].append(Stroke(xy[rows], t[rows], force))
    return [(text, tuple(strokes)) for (_, text), strokes in words.items()]

"""Every training word in each of its tracings, with what is known of it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Columns, Floats, Ints
from core.fitting.training.keypoints import Keypoints
from core.fitting.training.pages import TrainingPage
from core.network import ALPHABET, SCRIPTS


@dataclass(frozen=True, eq=False)
class Words(Columns):
    sheet: Ints
    starts: Ints  # (words, tracings), like the next two: the word's first keypoint on its sheet
    counts: Ints
    widths: Floats
    text: NDArray[np.str_]  # empty where unknown
    certain: Bools  # the text is the word's own, and not a transcript's word at the same place
    traits: Floats  # (words, TRAITS), NaN where unknown
    script: Ints
    writer: NDArray[np.str_]
    collection: NDArray[np.str_]
    to_the_end: Ints  # words from this one to the end of its sheet
    line_words: Ints  # of the transcribed line that starts here, else 0
    line_text: NDArray[np.object_]


def spelling(text: str) -> list[int]:
    """Places in ALPHABET. Spaces and punctuation are not read."""
    marks = unicodedata.normalize("NFD", text)
    return [ALPHABET.index(mark) for mark in marks if mark in ALPHABET[1:]]


def words_of(number: int, sheet: TrainingPage, tracings: Sequence[Keypoints]) -> Words:
    count = int(sheet.word.max()) + 1
    edges = np.transpose([np.searchsorted(each.word, np.arange(count + 1)) for each in tracings])
    latin = sheet.script == "latin"
    text = (sheet.texts or [""] * count)[:count]
    line_words, line_text = np.zeros(count, int), np.full(count, "", object)
    for line in sheet.lines if latin else ():
        line_words[line.first], line_text[line.first] = line.words, line.text
        if len(tokens := [t for t in line.text.split() if spelling(t)]) == line.words:
            text[line.first : line.first + line.words] = tokens
    text = ["".join(filter(str.isalnum, token)) for token in text]
    return Words(
        sheet=np.full(count, number),
        starts=edges[:-1],
        counts=np.diff(edges, axis=0),
        widths=np.transpose([each.widths for each in tracings]),
        text=np.array(text),
        certain=np.full(count, bool(sheet.texts) and latin),
        traits=np.array([_traits(token, sheet) for token in text], np.float32),
        script=np.full(count, SCRIPTS.index(sheet.script if sheet.script in SCRIPTS else "other")),
        writer=np.full(count, sheet.writer),
        collection=np.full(count, sheet.collection),
        to_the_end=np.arange(count, 0, -1),
        line_words=line_words,
        line_text=line_text,
    )


def _traits(text: str, sheet: TrainingPage) -> Sequence[float | None]:
    if sheet.script != "latin":
        return sheet.printed, False, False
    # A transcript has small letters where some writers used capitals.
    capitals = text.isupper() if sheet.texts else (len(text) > 1 and text.isupper()) or None
    return sheet.printed, capitals, text.isdigit()

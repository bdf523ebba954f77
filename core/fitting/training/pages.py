"""Pages as the networks train on them: centre lines, with words where those are known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

import numpy as np
from scipy.spatial import KDTree

from core.area import inside
from core.arrays import Floats, Ints, members
from core.document import PageSetup
from core.evaluation.dataset import TrueWords
from core.exhibit import Page, PenPage
from core.ink.trace import trace_page
from core.network import Weights
from core.simulation.retrace import Look, retraced
from core.words.lines import TextLines, body_of
from core.words.segment import find_words


@dataclass(frozen=True, eq=False)
class Tracing:
    """One way that a sheet may come out of a scanner, in the level frame."""

    xy: Floats
    path: Ints
    source: Ints  # the nearest point of the sheet's first tracing


class TranscribedLine(NamedTuple):
    first: int  # word
    words: int
    text: str


@dataclass(frozen=True, eq=False)
class TrainingPage:
    tracings: tuple[Tracing, ...]
    word: Ints  # of each point of the first tracing; -1 where unknown
    texts: list[str]  # of each word; empty where the words are the finder's guess
    collection: str
    writer: str  # empty for print
    script: str
    transcript: Sequence[str] = ()  # line by line
    lines: Sequence[TranscribedLine] = ()  # those of the transcript that were found
    printed: bool | None = False  # None for a font that imitates handwriting


def training_page(
    page: Page, truth: TrueWords | None, collection: str, writer: str, script: str, seed: int
) -> TrainingPage:
    """A page traced as it is and with other pens, with the true word of each point."""
    ink = trace_page(page, PageSetup())
    word = np.full(len(ink.xy), -1)
    if truth and isinstance(page, PenPage) and truth.word is not None:
        word = truth.word[KDTree(truth.samples).query(ink.xy)[1]]
    elif truth:
        for number, box in enumerate(truth.boxes):
            word[inside(ink.xy, box)] = number
    level, rng = ink.level, np.random.default_rng(seed)
    tracings: tuple[Tracing, ...] = (
        Tracing(level, ink.path, np.arange(len(level), dtype=np.int32)),
    )
    for look in ("any pen", rng.choice(get_args(Look)[1:])) if len(level) else ():
        xy, path = retraced(level, ink.path, rng, look)
        tracings += (Tracing(xy, path, KDTree(level).query(xy)[1].astype(np.int32)),)
    return TrainingPage(tracings, word, truth.texts if truth else [], collection, writer, script)


def with_found_words(sheet: TrainingPage, finder: Weights) -> TrainingPage:
    """A page without true words takes the finder's, which can then learn from them."""
    if sheet.texts or not len(sheet.word):
        return sheet
    lines, _ = find_words(sheet.tracings[0].xy, sheet.tracings[0].path, finder)
    word = sheet.word.copy()
    for number, points in enumerate(points for line in lines for points in line):
        word[points] = number
    return replace(sheet, word=word, lines=_transcribed(lines, sheet.transcript))


def _transcribed(lines: TextLines, transcript: Sequence[str]) -> list[TranscribedLine]:
    """Lines are paired in order, where there are as many, and their words are about as many."""
    counts = [len(line) for line in lines]
    paired = zip(np.cumsum([0, *counts]).tolist(), counts, transcript, strict=False)
    return [
        TranscribedLine(first, count, text)
        for first, count, text in paired
        if len(lines) == len(transcript) and abs(count - len(text.split())) <= 3
    ]


def reflowed(xy: Floats, word: Ints, rng: np.random.Generator) -> Floats:
    """The same words set in new lines, with other spacing. Ink of no word stays where it is."""
    words = [rows for rows in members(word, int(word.max()) + 1) if len(rows)]
    bodies = [body_of(xy[rows]) for rows in words]
    inner = [np.diff(np.sort(xy[rows, 0]), prepend=np.inf).max(initial=0) for rows in words]
    gap = max(np.exp(rng.uniform(np.log(0.4), np.log(1.6))), 1.2 * np.quantile(inner, 0.85))
    pitch, width = rng.uniform(1.7, 3.4), rng.uniform(20, 40)
    moved, x, y = xy.copy(), 0.0, 0.0
    for index in rng.permutation(len(words)):
        left, right, middle = bodies[index]
        if x > width:
            x, y = rng.uniform(0, 1), y + pitch * rng.uniform(0.92, 1.1)
        moved[words[index]] += [x - left, y - middle + rng.normal(0, 0.08)]
        x += right - left + gap * np.exp(rng.normal(0.05, 0.2))
    return moved

"""Drawing the word reader's batches: which words, in which pen, and which of their keypoints."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.orientation import FLIPS, flipped
from core.arrays import Floats, Image, Ints
from core.features.reading import cells_of
from core.fitting.training.keypoints import Keypoints
from core.fitting.training.pages import TrainingPage
from core.fitting.training.word_table import Words, words_of
from core.network import CELL

# In one batch: runs of one writer's words, pairs of words with one text, and transcribed lines.
RUNS, PAIRS, LINES = 128, 48, 12
RUN_LENGTHS, MOST_KEYPOINTS = (1, 2, 3, 4, 6, 10), 64
# Mirrored or upside down, writing stands in for a script that the corpus lacks, by a new writer.
FLIPPED = 16  # of the runs
AS_TRACED = 0.45  # the share that keep their own pen
DROPPED = 0.12  # of the keypoints of a word that is read
WIDEST = 400  # pixels; more is several words run together


@dataclass(frozen=True, eq=False)
class Runs:
    """Keypoints drawn from runs of neighbouring words."""

    first: Ints  # of each run, a row of the word table
    flip: Ints  # the place in FLIPS
    features: Image
    run: Ints  # of each keypoint


@dataclass(frozen=True, eq=False)
class Passages:
    """Twice PAIRS single words and then whole lines, laid out in one row of cells."""

    first: Ints
    passage: Ints  # of each word
    cells: Ints
    starts: Ints
    features: Image
    word: Ints  # of each keypoint, like `place`
    place: Floats  # in cells


class Batches:
    def __init__(
        self, sheets: Sequence[TrainingPage], keypoints: Sequence[Sequence[Keypoints]]
    ) -> None:
        self.keypoints = keypoints
        tables = [words_of(n, sheet, keypoints[n]) for n, sheet in enumerate(sheets)]
        self.words = words = Words.stack(tables)
        usable = (words.counts.min(axis=1) >= 4) & (words.widths[:, 0] < WIDEST)
        _, self.writer, written = np.unique(words.writer, return_inverse=True, return_counts=True)
        self.by_writer = np.cumsum(usable * (words.writer != "") * written[self.writer] ** -0.5)
        self.lines = np.flatnonzero(words.line_words)

        distinct, text = np.unique(words.text, return_inverse=True)
        known = usable & (words.text != "")
        # A word of unknown text is its own kind, and is paired with another tracing of itself.
        self.kind = np.where(known, text, len(distinct) + np.arange(len(words)))
        self.by_kind, self.kind_sizes = np.argsort(self.kind, kind="stable"), np.bincount(self.kind)
        self.kind_starts = np.cumsum(self.kind_sizes) - self.kind_sizes
        # In the order of their letters, so that neighbours are the words most easily confused.
        bare = np.array([_without_accents(each) for each in distinct])[text]
        self.alphabetical = np.lexsort((text, bare))
        unknown = np.where(words.writer == "", 0.3, 0.05)
        odds = usable * np.where(known, self.kind_sizes[self.kind] ** -0.4, unknown)
        self.by_text = np.cumsum(odds[self.alphabetical])

    def runs(self, rng: np.random.Generator) -> Runs:
        words = self.words
        first = np.searchsorted(self.by_writer, rng.random(RUNS) * self.by_writer[-1])
        last = first + np.minimum(rng.choice(RUN_LENGTHS, RUNS), words.to_the_end[first]) - 1
        flip = np.where(np.arange(RUNS) < FLIPPED, rng.integers(1, len(FLIPS), RUNS), 0)
        drawn = []
        for start, end, pen, way in zip(first, last, self._pens(RUNS, rng), flip, strict=True):
            rows = np.arange(words.starts[start, pen], (words.starts[end] + words.counts[end])[pen])
            features = self.keypoints[words.sheet[start]][pen].features
            features = features[rng.permutation(rows)[:MOST_KEYPOINTS]]
            drawn.append(_flipped(features, way) if way else features)
        run = np.repeat(np.arange(RUNS), [len(each) for each in drawn])
        return Runs(first, flip, np.concatenate(drawn), run)

    def passages(self, rng: np.random.Generator) -> Passages:
        words = self.words
        lines = rng.choice(self.lines, LINES if len(self.lines) else 0)
        first = np.concatenate([self._pairs(rng), lines])
        length = np.concatenate([np.ones(2 * PAIRS, int), words.line_words[lines]])
        pens = self._pens(len(first), rng)
        itself = np.flatnonzero(first[:PAIRS] == first[PAIRS : 2 * PAIRS])
        pens[itself + PAIRS] = (pens[itself] + 1) % words.counts.shape[1]
        passage = np.repeat(np.arange(len(first)), length)
        rows = first[passage] + np.arange(len(passage)) - (np.cumsum(length) - length)[passage]
        at = rows, pens[passage]
        features, x = [], []
        for row, pen, start, count in zip(*at, words.starts[at], words.counts[at], strict=True):
            own = self.keypoints[words.sheet[row]][pen]
            kept = start + np.flatnonzero(rng.random(count) > DROPPED * rng.uniform(0, 2))
            features.append(own.features[kept])
            x.append(own.x[kept])
        word = np.repeat(np.arange(len(rows)), [len(each) for each in x])
        stretch, shift = np.exp(rng.normal(0, 0.08, len(rows))), rng.random(len(rows)) * CELL / 2
        cells = cells_of(words.widths[at] * stretch + shift)
        starts = np.cumsum(cells + 1) - cells - 1
        within = (np.concatenate(x) * stretch[word] + shift[word]) / CELL
        place = starts[word] + np.minimum(within, cells[word] - 1.001)
        return Passages(first, passage, cells, starts, np.concatenate(features), word, place)

    def _pens(self, count: int, rng: np.random.Generator) -> Ints:
        return rng.integers(1, self.words.counts.shape[1], count) * (rng.random(count) > AS_TRACED)

    def _pairs(self, rng: np.random.Generator) -> Ints:
        near = rng.random((PAIRS // 4, 1)) + rng.normal(0, 0.0015, (PAIRS // 4, 4))
        places = np.searchsorted(self.by_text, near.ravel() % 1 * self.by_text[-1])
        kind = self.kind[first := self.alphabetical[places]]
        second = self.by_kind[self.kind_starts[kind] + rng.integers(self.kind_sizes[kind])]
        return np.concatenate([first, second])


def _flipped(features: Image, flip: int) -> Image:
    height = 255 - features[:, -1] if FLIPS[flip][1] else features[:, -1]
    return np.column_stack([flipped(features)[flip :: len(FLIPS)], height])


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFD", text.lower()).encode("ascii", "ignore").decode()

"""How well words are found, and how well repeats of a word are grouped."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from core.arrays import Box, Ints
from core.document import Document
from core.evaluation.dataset import Row, TrueWords
from core.words.clusters import cluster_documents


def matched_boxes(found: Sequence[Box], true: Sequence[Box], loose: bool = False) -> Ints:
    """(k, 2) pairs of a found and a true box, one to one, that overlap by half their union.

    Where true boxes are `loose`, a match lies 80% inside the true box and spans half its width.
    """
    a, b = np.reshape(found, (-1, 1, 2, 2)), np.reshape(true, (1, -1, 2, 2))
    size_a, size_b = a[:, :, 1] - a[:, :, 0], b[:, :, 1] - b[:, :, 0]
    shared = np.maximum(np.minimum(a[:, :, 1], b[:, :, 1]) - np.maximum(a[:, :, 0], b[:, :, 0]), 0)
    area_a, area_b, overlap = size_a.prod(axis=2), size_b.prod(axis=2), shared.prod(axis=2)
    if loose:
        good = (overlap >= 0.8 * area_a) & (shared[..., 0] >= size_b[..., 0] / 2)
    else:
        good = overlap >= (area_a + area_b - overlap) / 2
    rows, columns = linear_sum_assignment(good, maximize=True)
    return np.column_stack([rows, columns])[good[rows, columns]]


@dataclass(frozen=True)
class WordScores:
    pages: int
    f1: float
    f1_loose: float  # counting a box that lies inside a larger true one
    cluster_precision: float | None  # pairwise, over two pages of one writer
    cluster_recall: float | None


def score_words(pages: Sequence[tuple[Row, Document, TrueWords]]) -> WordScores:
    """A found word that matches no true one is in no true pair, and spoils any cluster it joins."""
    tight = loose = found = true = 0
    by_writer: dict[str, list[tuple[Document, list[str | None], list[str]]]] = {}
    for row, document, truth in pages:
        boxes = [word.box for word in document.pages[0].words]
        matches, inside = (matched_boxes(boxes, truth.boxes, loose) for loose in (False, True))
        tight, loose = tight + len(matches), loose + len(inside)
        found, true = found + len(boxes), true + len(truth.boxes)
        text_of = {word: truth.texts[match] for word, match in [*inside, *matches]}
        texts = [text_of.get(word) for word in range(len(boxes))]
        by_writer.setdefault(row.writer, []).append((document, texts, truth.texts))

    right = together = repeats = 0
    for own in by_writer.values():
        for two in zip(own[::2], own[1::2], strict=False):
            clusters = cluster_documents([document for document, _, _ in two])
            named = [(number, two[at.document][1][at.word]) for at, number in clusters.items()]
            right += _pairs(pair for pair in named if pair[1] is not None)
            together += _pairs(clusters.values())
            repeats += _pairs([*two[0][2], *two[1][2]])
    f1, f1_loose = (2 * count / (found + true) for count in (tight, loose))
    precision, recall = (right / count if count else None for count in (together, repeats))
    return WordScores(len(pages), f1, f1_loose, precision, recall)


def _pairs(keys: Iterable[Hashable]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(keys).values())

"""Align a typed transcript to the words found on a page, by their widths."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.document import Ink, Word

# (boxes, tokens, cost): a match, words broken apart, words run together, and strays on each side.
STEPS = ((1, 1, 0.0), (2, 1, 2.5), (3, 1, 5.0), (1, 2, 2.5), (1, 3, 5.0), (1, 0, 5.0), (0, 1, 6.0))
WIDTH_SPREAD = 0.2  # of the log of a word's width about what its letters predict
LEAST_BELIEF = 0.8  # a wrong label forces two different words together; no label does no harm
LETTER_WIDTHS = dict.fromkeys("iljI1.,;:!'’", 0.55) | dict.fromkeys("mwMW", 1.45)


def tokens(text: str) -> list[str]:
    """The transcript's words, as written. Punctuation that stands alone is no word."""
    return [token for token in unicodedata.normalize("NFC", text).split() if label_of(token)]


def label_of(token: str) -> str:
    """A word without the punctuation around it. Case stays: a capital is another shape."""
    token = unicodedata.normalize("NFC", token).strip()
    marks = "".join(mark for mark in token if unicodedata.category(mark).startswith("P"))
    return token.strip(marks)


def label_words(ink: Ink, words: Sequence[Word], text: str) -> list[Word]:
    """Give each unlabelled word its word of the transcript, where the alignment is sure of it."""
    labelled, written = list(words), tokens(text)
    rows = [row for row, word in enumerate(words) if not word.excluded]
    if not rows or not written:
        return labelled
    across = ink.level[:, 0]
    widths = np.array([np.ptp(across[words[row].points]) for row in rows])
    for box, token in align(widths, written):
        if words[rows[box]].label is None:
            labelled[rows[box]] = replace(words[rows[box]], label=label_of(written[token]))
    return labelled


def align(widths: Floats, written: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs (box, token) that match one to one in most of the weight of all alignments."""
    letters = np.array([_expected_width(token) for token in written])
    boxes = widths * letters.sum() / max(widths.sum(), 1e-9) + 0.5
    letters += 0.5
    before = _alignment_weights(boxes, letters)
    after = _alignment_weights(boxes[::-1], letters[::-1])[::-1, ::-1]
    matched = before[:-1, :-1] - _misfit(boxes[:, None], letters) + after[1:, 1:]
    sure = np.argwhere(matched - before[-1, -1] >= np.log(LEAST_BELIEF))
    return [(int(box), int(token)) for box, token in sure]


def _expected_width(token: str) -> float:
    bases = [c for c in unicodedata.normalize("NFD", token) if not unicodedata.combining(c)]
    return sum(LETTER_WIDTHS.get(c, 1.3 if c.isupper() else 1.0) for c in bases)


def _misfit(box: Floats, letters: Floats) -> Floats:
    """Minus the log-likelihood of a width, with heavy tails."""
    return 3 * np.log1p((np.log(box / letters) / WIDTH_SPREAD) ** 2 / 5)


def _alignment_weights(boxes: Floats, letters: Floats) -> Floats:
    """Entry (i, j) is the log of the summed weight of all ways to align i boxes to j tokens."""
    box_ends, letter_ends = np.r_[0, boxes.cumsum()], np.r_[0, letters.cumsum()]
    weights = np.full((len(box_ends), len(letter_ends)), -np.inf)
    weights[0, 0] = 0
    skipped = STEPS[-1][2] * np.arange(len(letter_ends))
    for i, row in enumerate(weights):
        for box_count, token_count, cost in STEPS[:-1]:
            if box_count > i or token_count >= len(row):
                continue
            reached = weights[i - box_count, : len(row) - token_count] - cost
            if token_count:
                spans = letter_ends[token_count:] - letter_ends[:-token_count]
                reached -= _misfit(box_ends[i] - box_ends[i - box_count], spans)
            row[token_count:] = np.logaddexp(row[token_count:], reached)
        row[:] = np.logaddexp.accumulate(row + skipped) - skipped
    return weights

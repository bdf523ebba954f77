"""Align a typed transcript to the words found on a page, by their widths."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.document import Ink, Word

# Costs are minus log-probabilities.
# (boxes, tokens, cost): a match, a word broken apart, and words run together.
STEPS = ((1, 1, 0.0), (2, 1, 3.0), (3, 1, 6.0), (1, 2, 3.0), (1, 3, 6.0))
STRAY_BOX, STRAY_TOKEN = 5.0, 6.0
WIDTH_SPREAD = 0.2  # of the log of a word's width about what its letters predict
LEAST_BELIEF = 0.8  # a wrong label forces two different words together; no label does no harm
LEAST_MATCHED = 0.6  # of the words; another text, or part of the page's, matches fewer by chance
LETTER_WIDTHS = dict.fromkeys("iljI1.,;:!'’", 0.55) | dict.fromkeys("mwMW", 1.45)


def tokens(text: str) -> list[str]:
    """The transcript's words, as written. Punctuation that stands alone is no word."""
    return [token for token in unicodedata.normalize("NFC", text).split() if label_of(token)]


def label_of(token: str) -> str:
    """A word without the punctuation around it. Case stays: a capital is another shape."""
    token = unicodedata.normalize("NFC", token).strip()
    marks = "".join(mark for mark in token if unicodedata.category(mark).startswith("P"))
    return token.strip(marks)


def plain_letters(text: str) -> str:
    """The Latin letters and digits, without case or accents: what a reader can be held to."""
    return "".join(
        c for c in unicodedata.normalize("NFD", text.casefold()) if c.isascii() and c.isalnum()
    )


def label_lines(
    ink: Ink, words: Sequence[Word], text: str, dividers: Sequence[float]
) -> list[Word]:
    """`label_words` for each line of the text alone, so that a slip spoils no other line.

    `dividers` holds the y on the page between one line and the next. Without any, it is all one.
    """
    labelled = list(words)
    band = np.searchsorted(dividers, [(word.box[1] + word.box[3]) / 2 for word in words])
    for number, line in enumerate(text.splitlines() if dividers else [text]):
        rows = np.flatnonzero(band == number).tolist()
        for row, word in zip(rows, label_words(ink, [words[r] for r in rows], line), strict=True):
            labelled[row] = word
    return labelled


def label_words(ink: Ink, words: Sequence[Word], text: str) -> list[Word]:
    """Give each unlabelled word its word of the transcript, where the alignment is sure of it."""
    labelled, written = list(words), tokens(text)
    rows = [row for row, word in enumerate(words) if word.excluded != "print"]
    if not rows or not written:
        return labelled
    across = ink.level[:, 0]
    widths = np.array([np.ptp(across[words[row].points]) for row in rows])
    optional = np.array([bool(words[row].excluded) for row in rows])
    line = np.array([words[row].line for row in rows])
    for box, token in align(widths, written, optional) or _by_line(widths, line, text, optional):
        if words[rows[box]].label is None and not words[rows[box]].excluded:
            labelled[rows[box]] = replace(words[rows[box]], label=label_of(written[token]))
    return labelled


def _by_line(widths: Floats, line: Ints, text: str, optional: Bools) -> list[tuple[int, int]]:
    """Where the text keeps the page's lines, each may be written at a size of its own."""
    typed = list(filter(None, map(tokens, text.splitlines())))
    lines = [np.flatnonzero(line == number) for number in np.unique(line)]
    if len(typed) != len(lines):
        return []
    starts = np.cumsum([0, *map(len, typed)])
    pairs = [
        (int(boxes[box]), int(start + token))
        for boxes, written, start in zip(lines, typed, starts, strict=False)
        for box, token in align(widths[boxes], written, optional[boxes])
    ]
    return pairs if len(pairs) >= LEAST_MATCHED * starts[-1] else []


def align(
    widths: Floats, written: Sequence[str], optional: Bools | None = None
) -> list[tuple[int, int]]:
    """Pairs (box, token) that match one to one in most of the weight of all alignments.

    An `optional` box, such as a crossed-out word, is as likely to be transcribed as not.
    """
    optional = np.zeros(len(widths), bool) if optional is None else optional
    strays = np.where(optional, 0.0, STRAY_BOX)
    letters = np.array([_expected_width(token) for token in written])
    boxes = widths * letters.sum() / max(widths.sum() - widths[optional].sum() / 2, 1e-9) + 0.5
    letters += 0.5
    before = _alignment_weights(boxes, letters, strays)
    after = _alignment_weights(boxes[::-1], letters[::-1], strays[::-1])[::-1, ::-1]
    matched = before[:-1, :-1] - _misfit(boxes[:, None], letters) + after[1:, 1:]
    sure = np.argwhere(matched - before[-1, -1] >= np.log(LEAST_BELIEF))
    if len(sure) < LEAST_MATCHED * max(len(written), int(np.sum(~optional))):
        return []
    return [(int(box), int(token)) for box, token in sure]


def _expected_width(token: str) -> float:
    bases = [c for c in unicodedata.normalize("NFD", token) if not unicodedata.combining(c)]
    return sum(LETTER_WIDTHS.get(c, 1.3 if c.isupper() else 1.0) for c in bases)


def _misfit(box: Floats, letters: Floats) -> Floats:
    """Minus the log-likelihood of a width, with heavy tails."""
    return 3 * np.log1p((np.log(box / letters) / WIDTH_SPREAD) ** 2 / 5)


def _alignment_weights(boxes: Floats, letters: Floats, strays: Floats) -> Floats:
    """Entry (i, j) is the log of the summed weight of all ways to align i boxes to j tokens."""
    box_ends, letter_ends = np.r_[0, boxes.cumsum()], np.r_[0, letters.cumsum()]
    weights = np.full((len(box_ends), len(letter_ends)), -np.inf)
    weights[0, 0] = 0
    skipped = STRAY_TOKEN * np.arange(len(letter_ends))
    for i, row in enumerate(weights):
        if i:
            row[:] = weights[i - 1] - strays[i - 1]
        for box_count, token_count, cost in STEPS:
            if box_count > i or token_count >= len(row):
                continue
            spans = letter_ends[token_count:] - letter_ends[:-token_count]
            misfit = _misfit(box_ends[i] - box_ends[i - box_count], spans)
            reached = weights[i - box_count, :-token_count] - cost - misfit
            row[token_count:] = np.logaddexp(row[token_count:], reached)
        row[:] = np.logaddexp.accumulate(row + skipped) - skipped
    return weights

"""Align a typed transcript to the words found on a page, by what they read as and their widths."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.document import Ink, PageAnalysis, Word

# Costs are minus log-probabilities.
# By (boxes, tokens): a match, a word broken apart, and words run together.
STEPS = {(1, 1): 0.0, (2, 1): 3.0, (3, 1): 6.0, (1, 2): 3.0, (1, 3): 6.0}
STRAY_BOX, STRAY_TOKEN = 5.0, 6.0
BEYOND_TEXT = 1.0  # a stray box before the first token or after the last
WIDTH_SPREAD = 0.2  # of the log of a word's width about what its letters predict
# For each letter or pair of letters that a reading and a token share, and each that they do not.
SHARED_GAIN, UNSHARED_COST = 1.0, 0.3
LEAST_BELIEF = 0.8  # a wrong label forces two different words together; no label does no harm
LEAST_MATCHED = 0.6  # of the words; another text matches fewer by chance
LEAST_LIKENESS = 0.35  # of matched readings to their tokens; another text stays below it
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


def page_text(page: PageAnalysis) -> str:
    """The page's handwriting line by line: each word's label, or else what it reads as."""
    lines: dict[int, list[str]] = {}
    for word, reading in zip(page.words, page.description.text, strict=True):
        if not word.excluded and (text := word.label or reading):
            lines.setdefault(word.line, []).append(text)
    return "\n".join(map(" ".join, lines.values()))


def label_lines(
    ink: Ink, words: Sequence[Word], readings: Sequence[str], text: str, dividers: Sequence[float]
) -> list[Word]:
    """`label_words` for each line of the text alone, so that a slip spoils no other line.

    `dividers` holds the y on the page between one line and the next. Without any, it is all one.
    """
    labelled = list(words)
    band = np.searchsorted(dividers, [(word.box[1] + word.box[3]) / 2 for word in words])
    for number, line in enumerate(text.splitlines() if dividers else [text]):
        rows = np.flatnonzero(band == number).tolist()
        named = label_words(ink, [words[r] for r in rows], [readings[r] for r in rows], line)
        for row, word in zip(rows, named, strict=True):
            labelled[row] = word
    return labelled


def label_words(ink: Ink, words: Sequence[Word], readings: Sequence[str], text: str) -> list[Word]:
    """Give each unlabelled word its word of the transcript, where the alignment is sure of it."""
    labelled, written = list(words), tokens(text)
    rows = [row for row, word in enumerate(words) if word.excluded != "print"]
    if not rows or not written:
        return labelled
    across = ink.level[:, 0]
    widths = np.array([np.ptp(across[words[row].points]) for row in rows])
    optional = np.array([bool(words[row].excluded) for row in rows])
    read = [words[row].label or readings[row] for row in rows]
    if any(readings) and len(plain_letters(text)) > len("".join(written)) / 2:
        pairs = align(widths, written, optional, read)
    else:  # a script that the reader does not know
        line = np.array([words[row].line for row in rows])
        pairs = align(widths, written, optional) or _by_line(widths, line, text, optional)
    for box, token in pairs:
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
    widths: Floats, written: Sequence[str], optional: Bools | None = None, read: Sequence[str] = ()
) -> list[tuple[int, int]]:
    """Pairs (box, token) that match one to one in most of the weight of all alignments.

    An `optional` box, such as a crossed-out word, is as likely to be transcribed as not. With what
    each box is `read` as, the tokens may be only a part of the page's. Without, widths decide.
    """
    optional = np.zeros(len(widths), bool) if optional is None else optional
    strays = np.where(optional, 0.0, STRAY_BOX)[:, None].repeat(len(written) + 1, axis=1)
    if read:
        strays[:, [0, -1]] = strays[:, [0, -1]].clip(max=BEYOND_TEXT)
    letters = np.array([_expected_width(token) for token in written])
    if read:
        scale = sum(map(_expected_width, read)) / max(widths[np.array(read) != ""].sum(), 1e-9)
    else:
        scale = letters.sum() / max(widths.sum() - widths[optional].sum() / 2, 1e-9)
    costs = {}
    for (boxes, words), cost in STEPS.items():
        spans = _spans(widths * scale + 0.5, boxes), _spans(letters + 0.5, words)
        costs[boxes, words] = cost + _misfit(spans[0][:, None], spans[1])
        if read:
            shared, unshared = _spelling(_joined(read, boxes), _joined(written, words))
            costs[boxes, words] += UNSHARED_COST * unshared - SHARED_GAIN * shared
    before = _alignment_weights(costs, strays)
    backwards = {step: cost[::-1, ::-1] for step, cost in costs.items()}
    after = _alignment_weights(backwards, strays[::-1, ::-1])[::-1, ::-1]
    matched = before[:-1, :-1] - costs[1, 1] + after[1:, 1:]
    sure = np.argwhere(matched - before[-1, -1] >= np.log(LEAST_BELIEF))
    sides = len(written), int(np.sum(~optional))
    if read:
        shared, unshared = (each[tuple(sure.T)].sum() for each in _spelling(read, written))
        alike = 2 * shared >= LEAST_LIKENESS * (2 * shared + unshared)
        fits = alike and len(sure) >= LEAST_MATCHED * min(sides)
    else:
        fits = len(sure) >= LEAST_MATCHED * max(sides)
    return [(int(box), int(token)) for box, token in sure] if fits else []


def _expected_width(token: str) -> float:
    bases = [c for c in unicodedata.normalize("NFD", token) if not unicodedata.combining(c)]
    return sum(LETTER_WIDTHS.get(c, 1.3 if c.isupper() else 1.0) for c in bases)


def _spans(widths: Floats, count: int) -> Floats:
    """The width of each run of `count` neighbours."""
    ends = np.r_[0, widths.cumsum()]
    return ends[count:] - ends[:-count]


def _joined(texts: Sequence[str], count: int) -> list[str]:
    return ["".join(texts[first : first + count]) for first in range(len(texts) - count + 1)]


def _misfit(box: Floats, letters: Floats) -> Floats:
    """Minus the log-likelihood of a width, with heavy tails."""
    return 3 * np.log1p((np.log(box / letters) / WIDTH_SPREAD) ** 2 / 5)


def _spelling(read: Sequence[str], written: Sequence[str]) -> tuple[Floats, Floats]:
    """(read, written): how many letters and pairs of letters two texts share, and how many not."""
    columns: dict[tuple[str, int], int] = {}
    rows = []
    for text in map(plain_letters, [*read, *written]):
        counts = Counter([*text, *map("".join, pairwise(text))])
        parts = ((part, nth) for part, count in counts.items() for nth in range(count))
        rows.append([columns.setdefault(part, len(columns)) for part in parts])
    held = np.zeros((len(rows), len(columns)), np.float32)
    for row, own in zip(held, rows, strict=True):
        row[own] = 1
    a, b = held[: len(read)], held[len(read) :]
    shared = a @ b.T
    return shared, a.sum(axis=1)[:, None] + b.sum(axis=1) - 2 * shared


def _alignment_weights(costs: Mapping[tuple[int, int], Floats], strays: Floats) -> Floats:
    """Entry (i, j) is the log of the summed weight of all ways to align i boxes to j tokens.

    `strays` holds the cost of passing over each box after each number of tokens.
    """
    weights = np.full(np.add(costs[1, 1].shape, 1), -np.inf)
    weights[0, 0] = 0
    skipped = STRAY_TOKEN * np.arange(weights.shape[1])
    for i, row in enumerate(weights):
        if i:
            row[:] = weights[i - 1] - strays[i - 1]
        for (boxes, words), cost in costs.items():
            if boxes <= i and words < len(row):
                reached = weights[i - boxes, :-words] - cost[i - boxes]
                row[words:] = np.logaddexp(row[words:], reached)
        row[:] = np.logaddexp.accumulate(row + skipped) - skipped
    return weights

"""What each word says, and which of its ink is which letter."""

import re
import unicodedata
from difflib import SequenceMatcher

import numpy as np

from core.arrays import Ints
from core.document import PageAnalysis
from core.words.transcript import LETTER_WIDTHS

_NOT_TEXT = re.compile(r"group \d+")  # a name that only holds a cluster together


def text_of(page: PageAnalysis, word: int) -> str:
    """The examiner's name or transcript for the word, or else its reading. Empty if unknown."""
    label = page.words[word].label
    return label if label and not _NOT_TEXT.fullmatch(label) else page.description.text[word]


def sureness(page: PageAnalysis, word: int) -> float:
    """Of `text_of`: the probability of the least sure letter, or 1 for the examiner's own text."""
    named = text_of(page, word) == page.words[word].label
    return 1.0 if named else float(page.description.confidence[word])


def spans_of(wanted: str, text: str, whole: bool = False, cased: bool = True) -> list[range]:
    """Where `wanted` stands in a word's text. With `whole`, it must be all of the word."""
    wanted = re.escape(unicodedata.normalize("NFC", wanted))
    pattern = rf"^\W*({wanted})\W*$" if whole else f"({wanted})"
    return [range(*each.span(1)) for each in re.finditer(pattern, text, 0 if cased else re.I)]


def letter_points(page: PageAnalysis, word: int, letters: range) -> Ints:
    """The rows of the page's ink that make these letters of `text_of`; at least one."""
    letter = _letters(page, word)
    away = np.maximum(letters.start - letter, letter - letters.stop + 1).clip(0)
    return page.words[word].points[away == away.min()]


def piece_letters(page: PageAnalysis) -> dict[int, tuple[int, str]]:
    """By piece, its word and its letter. That is empty where the reader placed none."""
    curves, letter = page.description.curves, page.description.letter.copy()
    texts = [text_of(page, word) for word in range(len(page.words))]
    for word, (text, read) in enumerate(zip(texts, page.description.text, strict=True)):
        if read and text != read:
            letter[page.words[word].points] = _letters(page, word)
    pieces, first = np.unique(curves.piece, return_index=True)
    found = np.column_stack([pieces, curves.word[first], letter[curves.cuts[first, 1]]])
    return {piece: (word, texts[word][at] if at >= 0 else "") for piece, word, at in found.tolist()}


def piece_points(page: PageAnalysis, word: int, piece: int) -> Ints:
    """The rows of the page's ink that make a piece of this word, or with -1 all of it."""
    points, curves = page.words[word].points, page.description.curves
    if piece < 0:
        return points
    cuts, letter = curves.cuts[curves.piece == piece], page.description.letter
    if (own := letter[cuts[0, 1]]) >= 0:
        return points[letter[points] == own]
    return points[((points >= cuts[:, :1]) & (points <= cuts[:, 2:])).any(axis=0)]


def _letters(page: PageAnalysis, word: int) -> Ints:
    """For each of a word's points, the place of its letter in `text_of`.

    Letters that were read as the examiner has them stay where the reader found them. The ink
    between those is shared out along the slant, to each letter its usual width.
    """
    points, text, read = page.words[word].points, text_of(page, word), page.description.text[word]
    letter = page.description.letter[points]
    if text == read:
        return letter
    x, y = page.ink.level[points].T
    along = (x + page.description.slant * y) * (-1 if page.right_to_left else 1)
    widths = np.array([LETTER_WIDTHS.get(each, 1.0) for each in text])
    ends, kept = np.cumsum(widths), np.full(len(points), -1)
    anchors = [(along.min(), 0.0), (along.max(), ends[-1])]
    matcher = SequenceMatcher(None, list(map(str.lower, read)), list(map(str.lower, text)))
    for first, place, length in matcher.get_matching_blocks():
        for step in range(length):
            if (own := letter == first + step).any():
                kept[own] = at = place + step
                anchors.append((along[own].mean(), ends[at] - widths[at] / 2))
    shared = np.searchsorted(ends[:-1], np.interp(along, *np.sort(anchors, axis=0).T))
    return np.where(kept < 0, shared, kept)

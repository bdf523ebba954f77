"""What each word says, and which of its ink is which letter."""

import re
import unicodedata

import numpy as np

from core.arrays import Ints
from core.document import PageAnalysis
from core.words.transcript import LETTER_WIDTHS

_NOT_TEXT = re.compile(r"group \d+")  # a name that only holds a cluster together


def text_of(page: PageAnalysis, word: int) -> str:
    """The examiner's name or transcript for the word. Empty if unknown."""
    label = page.words[word].label
    return label if label and not _NOT_TEXT.fullmatch(label) else ""


def spans_of(wanted: str, text: str, whole: bool = False, cased: bool = True) -> list[range]:
    """Where `wanted` stands in a word's text. With `whole`, it must be all of the word."""
    wanted = re.escape(unicodedata.normalize("NFC", wanted))
    pattern = rf"^\W*({wanted})\W*$" if whole else f"({wanted})"
    return [range(*each.span(1)) for each in re.finditer(pattern, text, 0 if cased else re.I)]


def letter_points(page: PageAnalysis, word: int, letters: range) -> Ints:
    """The rows of the page's ink that make these letters of `text_of`; at least one."""
    points, text = page.words[word].points, text_of(page, word)
    letter = _by_width(page, points, text)
    away = np.maximum(letters.start - letter, letter - letters.stop + 1).clip(0)
    return points[away == away.min()]


def _by_width(page: PageAnalysis, points: Ints, text: str) -> Ints:
    """Shares the ink out along the slant, to each letter its usual width."""
    x, y = page.ink.level[points].T
    along = (x + page.description.slant * y) * (-1 if page.right_to_left else 1)
    ends = np.cumsum([LETTER_WIDTHS.get(letter, 1.0) for letter in text])
    share = (along - along.min()) / max(float(np.ptp(along)), 1e-6)
    return np.searchsorted(ends[:-1], share * ends[-1])

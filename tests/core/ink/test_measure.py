from dataclasses import replace

import numpy as np
import pytest

from core.document import Ink, PageAnalysis, Word
from core.ink.frame import scaling, transform, turning
from core.ink.measure import measure

UNITS_PER_MM = 12


def page_of_stems(slant=0.0, height=2.5, gap=4.0, pitch=9.0, turned=0.0, lines=3):
    """Words of six stems, one an ascender and one a descender, with every length known in mm."""
    paths, words = [], []
    for line in range(lines):
        for word in range(4):
            first = len(paths)
            for stem, (low, high) in enumerate([(0, 2), (0, 1), (0, 1), (-1, 1), (0, 1), (0, 1)]):
                rise = np.linspace(low, high, 40) * height
                x = word * (5 * 1.5 + gap) + stem * 1.5 + rise * np.tan(np.radians(slant))
                paths.append(np.column_stack([x, line * pitch - rise]))
            words.append(Word(np.arange(40 * first, 40 * len(paths)), (0, 0, 0, 0), line))
    xy = transform(turning(turned) @ scaling(UNITS_PER_MM), np.concatenate(paths))
    to_level = scaling(1 / (1.6 * height * UNITS_PER_MM)) @ turning(-turned)
    ink = Ink(xy, np.repeat(np.arange(len(paths)), 40), to_level)
    return PageAnalysis(0, ink, tuple(words), None, False, True, UNITS_PER_MM, None)


@pytest.mark.parametrize("slant", [-20, 0, 35])
@pytest.mark.parametrize("turned", [0, 7, 90])
def test_known_geometry_is_measured_however_the_page_lies(slant, turned):
    measured = measure([page_of_stems(slant=slant, turned=turned)])
    assert measured.slant.median == pytest.approx(slant, abs=0.1)
    assert measured.letter_height.median == pytest.approx(2.5, abs=0.1)
    assert measured.word_spacing.median == pytest.approx(4, abs=0.05)
    assert measured.line_spacing.median == pytest.approx(9, abs=0.05)
    assert (measured.word_spacing.count, measured.line_spacing.count) == (9, 2)


def test_without_a_scale_only_angles_and_ratios_are_given():
    measured = measure([replace(page_of_stems(), units_per_mm=None)])
    assert measured.letter_height is measured.word_spacing is measured.line_spacing is None
    assert measured.relative_word_spacing.median == pytest.approx(4 / 2.5, rel=0.05)
    assert measured.relative_line_spacing.median == pytest.approx(9 / 2.5, rel=0.05)


def test_an_excluded_word_leaves_no_false_gap():
    page = page_of_stems(lines=1)
    words = list(page.words)
    words[1] = replace(words[1], excluded="print")
    measured = measure([replace(page, words=tuple(words))])
    assert (measured.slant.count, measured.word_spacing.count) == (3, 1)
    assert measured.word_spacing.high == pytest.approx(4, abs=0.05)
    assert measured.line_spacing is None


def test_a_page_without_words_has_no_measurements():
    assert set(vars(measure([replace(page_of_stems(), words=())])).values()) == {None}


def test_a_median_is_placed_against_the_other_range():
    reference = measure([page_of_stems(slant=slant) for slant in (5, 10, 15)]).slant
    assert not measure([page_of_stems(slant=12)]).slant.outside(reference)
    assert measure([page_of_stems(slant=-10)]).slant.outside(reference)

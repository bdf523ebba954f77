"""Synthetic writing."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.words.letters import letter_points, piece_letters, piece_points, text_of


@pytest.fixture(scope="module")
def page(hand, analysed):
    return analysed(hand(1)).pages[0]


@pytest.fixture(scope="module")
def word(page):
    """One that the reader has right."""
    return next(
        n
        for n, text in enumerate(page.description.text)
        if text in ("under", "stone", "while", "where")
    )


def named(page, word, label):
    words = list(page.words)
    words[word] = replace(words[word], label=label)
    return replace(page, words=tuple(words))


def letters(page, word):
    return [letter_points(page, word, range(n, n + 1)) for n in range(len(text_of(page, word)))]


def test_the_letters_of_a_read_word_share_out_its_ink_from_left_to_right(page, word):
    found = letters(page, word)
    assert np.array_equal(np.sort(np.concatenate(found)), page.words[word].points)
    assert (np.diff([page.ink.xy[points, 0].mean() for points in found]) > 0).all()


def test_a_name_overrides_the_reading_and_leaves_agreeing_letters_in_place(page, word):
    read = text_of(page, word)
    corrected = named(page, word, read[:2] + "x" + read[3:])
    assert text_of(corrected, word)[2] == "x"
    for before, after in zip(letters(page, word), letters(corrected, word), strict=True):
        assert len(np.intersect1d(before, after)) > 0.6 * len(np.union1d(before, after))
    (piece,) = (p for p, found in piece_letters(corrected).items() if found == (word, "x"))
    assert np.array_equal(piece_points(corrected, word, piece), letters(page, word)[2])
    assert text_of(named(page, word, "group 3"), word) == read


def test_a_letter_that_was_missed_does_not_shift_the_others(page, word):
    longer = named(page, word, "(" + text_of(page, word))
    assert all(map(np.array_equal, letters(page, word), letters(longer, word)[1:], strict=False))


@given(label=st.text("undertheİßل.", min_size=1, max_size=12), read=st.booleans())
def test_every_letter_of_any_name_has_some_of_its_word_s_ink(page, word, label, read):
    if not read:
        unread = {"text": ("",) * len(page.words), "letter": np.full(len(page.ink.xy), -1)}
        page = replace(page, description=replace(page.description, **unread))
    page = named(page, word, label)
    for points in letters(page, word):
        assert len(points)
        assert np.isin(points, page.words[word].points).all()
    assert {letter for own, letter in piece_letters(page).values() if own == word} <= {*label, ""}

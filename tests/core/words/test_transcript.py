import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.analysis.page import analyse
from core.ink.strokes import bounds
from core.model import load_model
from core.read import read_exhibit
from core.simulation.synthesis import write_words
from core.words.transcript import align, label_of, label_words, tokens

TEXT = (
    "Please bring the signed agreement to my office on Wednesday morning and I will "
    "explain it to you before the others arrive at ten"
)
WRITTEN = TEXT.split()


@pytest.fixture(scope="module")
def widths():
    corners = map(bounds, write_words(TEXT, 1, np.random.default_rng(0)))
    return np.array([high[0] - low[0] for low, high in corners])


def check(pairs, truth, least):
    assert all(truth[box] == token for box, token in pairs)
    assert len(pairs) >= least


def test_well_found_words_are_named_in_order(widths):
    check(align(widths, WRITTEN), range(len(widths)), len(widths) - 1)


def test_a_word_broken_in_two_stays_unnamed_and_shifts_no_other(widths):
    broken = np.r_[widths[:4], widths[4] / 2, widths[4] / 2, widths[5:]]
    check(align(broken, WRITTEN), [*range(4), None, None, *range(5, len(widths))], 18)


def test_two_words_run_together_stay_unnamed_and_shift_no_other(widths):
    joined = np.r_[widths[:9], widths[9:11].sum(), widths[11:]]
    check(align(joined, WRITTEN), [*range(9), None, *range(11, len(widths))], 18)


@pytest.mark.parametrize("written", [WRITTEN[:14], sorted(WRITTEN)])
def test_a_part_of_the_text_or_another_text_names_nothing(widths, written):
    assert align(widths, written) == []


def misread(words, share, seed=0):
    rng = np.random.default_rng(seed)
    return [
        "".join(rng.choice(list("aeimnor")) if rng.random() < share else c for c in word)
        for word in words
    ]


def test_a_faulty_reading_names_the_words_though_their_widths_say_nothing(widths):
    even = np.ones(len(widths))
    assert align(even, WRITTEN) == []
    check(align(even, WRITTEN, read=misread(WRITTEN, 0.25)), range(len(widths)), 0.7 * len(widths))


def test_a_reading_places_a_part_of_the_text_and_refuses_another(widths):
    read = misread(WRITTEN, 0.2)
    check(align(widths, WRITTEN[8:16], read=read), range(-8, len(widths)), 7)
    alike_in_width = [word.translate(str.maketrans("aeotnsr", "oucdbkz")) for word in WRITTEN]
    assert align(widths, alike_in_width) and align(widths, alike_in_width, read=read) == []


def test_a_word_read_in_two_halves_stays_unnamed(widths):
    broken = np.r_[widths[:4], widths[4] / 2, widths[4] / 2, widths[5:]]
    read = [*WRITTEN[:4], "agre", "ement", *WRITTEN[5:]]
    check(align(broken, WRITTEN, read=read), [*range(4), None, None, *range(5, len(widths))], 22)


def test_punctuation_is_no_part_of_a_word_and_accents_have_one_form():
    text = "“Cafe\u0301,” — don’t (1984). كتاب، 书。"
    assert [label_of(token) for token in tokens(text)] == ["Café", "don’t", "1984", "كتاب", "书"]


@given(st.lists(st.floats(0, 1e4), min_size=1, max_size=30), st.text(max_size=100), st.booleans())
def test_any_alignment_keeps_the_order_of_both(widths, text, is_read):
    read = (text.split(" ") * len(widths))[: len(widths) * is_read]
    pairs = align(np.array(widths), tokens(f"word {text}"), read=read)
    assert (np.diff(np.reshape(pairs, (-1, 2)), axis=0) > 0).all()


def test_lines_of_very_different_size_are_named_if_the_text_keeps_them(corpus):
    file = corpus / "dual/1_normal.jpg"
    (page,) = analyse(read_exhibit(file.read_bytes(), file.name), load_model()).pages
    sentence = "Egy hűtlen vejét fülöncsípő, dühös mexikói úr ázik Quitóban"
    text = "\n".join([sentence, "01 234 567 89", *["ALÁÍRÁS"] * 3, *["aláírás"] * 3])
    labels = [
        word.label
        for word in label_words(page.ink, page.words, [""] * len(page.words), text)
        if word.line == 0
    ]
    assert labels[:5] == ["Egy", "hűtlen", "vejét", "fülöncsípő", "dühös"]
    assert labels[-3:] == ["úr", "ázik", "Quitóban"]

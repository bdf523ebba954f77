"""The word reader, on synthetic hands unless a test asks for the corpus."""

import numpy as np
import pytest

from core.analysis.page import analyse, with_words
from core.evaluation.dataset import read_index
from core.evidence.population import WRITINGS
from core.evidence.style import profile
from core.features.scripts import GREEK, OTHER, script_of
from core.model import load_model
from core.simulation.pages import as_scan

TEXT = "my brother keeps 27 bees behind the workshop and sells honey at market every second week"


@pytest.mark.parametrize("medium", ["pen", "scan"])
def test_words_are_read_and_their_letters_lie_in_order(hand, analysed, medium):
    page = hand(1, 0, TEXT)
    (page,) = analysed(page if medium == "pen" else as_scan(page, np.random.default_rng(0))).pages
    described = page.description
    right = [text.lower() in TEXT.split() for text in described.text]
    assert np.mean(right) > 0.6
    for word, text in zip(page.words, described.text, strict=True):
        letter, x = described.letter[word.points], page.ink.level[word.points, 0]
        assert letter.max() < max(len(text), 1)
        middles = [x[letter == place].mean() for place in np.unique(letter)]
        assert middles == sorted(middles)


def test_a_word_reads_the_same_whatever_stands_beside_it(hand, analysed):
    (page,) = analysed(hand(2, 0, TEXT)).pages
    backwards = with_words(page, page.words[::-1], load_model()).description
    alike = (backwards.identity[::-1] * page.description.identity).sum(axis=1)
    assert np.median(alike) > 0.95  # its keypoints fall a little elsewhere


def test_writing_that_scatters_among_the_known_scripts_is_in_none_of_them():
    assert script_of(np.array([[1, 8, 0, 1], [4, 4, 1, 1]])).tolist() == [GREEK, OTHER]


def test_greek_is_recognised_and_gets_no_latin_text(corpus):
    row = next(r for r in read_index(corpus / "icdar" / "index.csv") if r.script == "greek")
    document = analyse(row.exhibit(), load_model())
    assert WRITINGS[profile([document], load_model()).writing.item()] == "greek"
    assert not any(document.pages[0].description.text)

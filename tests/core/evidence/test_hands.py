"""Synthetic writers, unless a test asks for the corpus."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from core.analysis.page import analyse
from core.evaluation.dataset import read_index
from core.evidence.compare import compare
from core.evidence.finding import Rulings
from core.evidence.hands import find_hands
from core.evidence.screening import REASONS, Reason
from core.exhibit import PenPage, ScanPage
from core.ink.strokes import bounds, moved
from core.model import load_model
from core.simulation.pages import as_scan
from core.simulation.synthesis import write_words

A, B, C = 2, 3, 8  # synthetic writers share their letter forms, and these differ plainly
LINES = [
    "my brother keeps bees behind his workshop near the mill",
    "and sells their honey at market every second week",
    "when frost comes he wraps each hive with old sacks",
    "then waits indoors until spring brings back some flowers",
]


def stacked(*pages):
    strokes, top = [], 0
    for page in pages:
        low, high = bounds(page.strokes)
        strokes += moved(page.strokes, np.array([0, top]) - low)
        top += high[1] - low[1] + 150
    return PenPage(tuple(strokes), pages[0].units_per_mm)


def scanned(page):
    return as_scan(page, np.random.default_rng(0))


@pytest.fixture(scope="module")
def by(hand, analysed):
    """A page on which each of LINES is by the writer given for it."""

    def page(*writers):
        lines = (hand(w, 5, text) for w, text in zip(writers, LINES, strict=True))
        return analysed(scanned(stacked(*lines)))

    return page


@pytest.mark.parametrize(
    ("writers", "places"),
    [
        ((A, A, A, A), ["page 1"]),
        ((A, A, B, B), ["lines 1 to 2", "lines 3 to 4"]),
        ((A, A, A, B), ["lines 1 to 3", "line 4"]),
        ((A, B, A, A), ["lines 1, 3 to 4", "line 2"]),
        ((A, B, A, B), ["lines 1, 3", "lines 2, 4"]),
    ],
)
def test_each_line_goes_to_its_writer(by, writers, places):
    hands = find_hands(by(*writers), load_model())
    assert [hands.place(hand) for hand in range(hands.count)] == places


def test_a_line_of_capitals_is_not_another_hand(hand, analysed):
    page = stacked(hand(1), hand(1, 5, LINES[0].upper()))
    assert find_hands(analysed(page), load_model()).count == 1


def test_each_hand_gets_its_own_result_and_the_page_none(by, hand, analysed):
    page, references = by(A, A, B, B), [analysed(hand(B, take)) for take in (1, 2)]
    finding = compare(page, references, load_model())
    assert (finding.level, finding.decision, finding.awaits) == (0, "refer", "one_hand")
    assert [part.label for part in finding.parts] == ["a", "b"]
    assert finding.parts[0].finding.log10_lr < 0 < finding.parts[1].finding.log10_lr

    ruled = compare(page, references, load_model(), rulings=Rulings(one_hand=True))
    assert (ruled.abstention, ruled.parts) == (None, ())
    assert any("ruled that it is in one" in sentence for sentence in ruled.limitations)


def test_the_pages_of_one_file_are_told_apart(hand, analysed):
    documents = [analysed(hand(writer, take)) for writer, take in ((A, 0), (B, 1), (A, 2), (C, 3))]
    pages = tuple(replace(d.pages[0], number=n) for n, d in enumerate(documents))
    hands = find_hands(replace(documents[0], pages=pages), load_model())
    assert [hands.place(n) for n in range(hands.count)] == ["pages 1, 3", "page 2", "page 4"]


def test_the_true_writer_among_a_suspect_s_references_is_named(hand, analysed):
    questioned = analysed(scanned(hand(A)))
    references = [analysed(hand(*page)) for page in ((B, 1), (A, 2), (B, 3))]
    finding = compare(questioned, references, load_model())
    assert (finding.level, finding.abstention) == (0, REASONS[Reason.MIXED_REFERENCES])
    assert "reference 1 and reference 3; reference 2" in finding.limitations[1]
    assert {at.document for at in finding.disagreeing} == {2}
    settled = compare(questioned, references, load_model(), rulings=Rulings(references_agree=True))
    assert settled.abstention is None


@pytest.mark.parametrize("view", ["overlapping crops", "tilted photograph", "its own pen record"])
def test_one_writing_seen_twice_is_found_and_can_be_overruled(hand, analysed, view):
    pen = stacked(hand(1), *(hand(1, 5, line) for line in LINES))
    grey = scanned(pen).grey
    rows, columns = grey.shape
    tilt = np.array([[1, 0.03, 0], [0.02, 1, 0], [1e-4, 1.5e-4, 1]])
    a, b = {
        "overlapping crops": (ScanPage(grey[: rows * 2 // 3]), ScanPage(grey[rows // 3 :])),
        "tilted photograph": (
            ScanPage(grey),
            ScanPage(cv2.warpPerspective(grey, tilt, (columns, rows), borderValue=243)),
        ),
        "its own pen record": (ScanPage(grey), pen),
    }[view]
    sides = analysed(a), [analysed(b)], load_model()
    finding = compare(*sides)
    assert (finding.abstention, finding.awaits) == (REASONS[Reason.SEEN_TWICE], "separate_writings")
    assert compare(*sides, rulings=Rulings(separate_writings=True)).abstention is None


def test_two_fillings_of_one_layout_are_two_writings(analysed):
    first, second = (write_words("\n".join(LINES), 1, np.random.default_rng(n)) for n in (1, 2))
    in_place = [moved(b, bounds(a)[0] - bounds(b)[0]) for a, b in zip(first, second, strict=True)]
    a, b = (analysed(scanned(PenPage(sum(words, ()), 40))) for words in (first, in_place))
    assert compare(a, [b], load_model()).level >= 1


def test_upright_capitals_are_neither_turned_nor_doubted(corpus):
    model = load_model()
    for row in read_index(corpus / "capitals" / "index.csv")[::12]:
        (page,) = analyse(row.exhibit(), model).pages
        assert page.looks_upright
        assert (np.diag(page.ink.to_level) > 0).all()

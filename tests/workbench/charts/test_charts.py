import base64
import re
from dataclasses import replace
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.document import Document, Ink, PageAnalysis, Word, WordAt
from core.evidence.finding import DistanceTests, MatchedWord
from core.evidence.scale import TERMS
from core.evidence.word_distance import align_words
from core.exhibit import Exhibit, PenPage, ScanPage, Stroke
from core.ink.frame import scaling, turning
from workbench.charts.distances import cumulative_plot, distributions_plot
from workbench.charts.overlay import overlay_chart
from workbench.charts.plot import ticks
from workbench.charts.replay import colourings, replay_chart
from workbench.charts.scale import scale_chart
from workbench.charts.specimen import Specimen
from workbench.charts.words import extremes, matched_word_chart, with_copies


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def texts(svg):
    return [element.text for element in elements(svg, "text")]


def points(path):
    return np.array(re.findall(r"-?[\d.]+", path.get("d")), float).reshape(-1, 2)


def specimen(label, page, xy, to_level, units_per_mm):
    word = Word(np.arange(len(xy)), (0, 0, 0, 0), 0)
    ink = Ink(np.array(xy, float), np.zeros(len(xy), int), to_level)
    analysis = PageAnalysis(0, ink, (word,), None, False, True, units_per_mm, None)
    kind = "scan" if isinstance(page, ScanPage) else "pen"
    return Specimen(label, Exhibit(kind, "", [page]), Document(kind, "", (analysis,)))


def bar_of_ink(label, pixels_per_mm, known=True, sideways=False):
    """A scan whose one word is a black bar 20 mm long."""
    grey = np.full((40 * pixels_per_mm,) * 2, 255, np.uint8)
    grey[18 * pixels_per_mm : 22 * pixels_per_mm, 10 * pixels_per_mm : 30 * pixels_per_mm] = 0
    xy = np.array([[10, 18], [30, 22]]) * pixels_per_mm
    if sideways:
        grey, xy = grey.T.copy(), xy[:, ::-1]
    to_level = scaling(1 / (4 * pixels_per_mm)) @ turning(90 * sideways)
    return specimen(label, ScanPage(grey), xy, to_level, pixels_per_mm if known else None)


PAIR = WordAt(0, 0, 0), WordAt(1, 0, 0)
MATCH = MatchedWord(None, PAIR[:1], PAIR[1:], 1.0, PAIR)


def test_a_scale_bar_measures_its_picture_at_any_resolution_and_turn():
    svg = matched_word_chart(MATCH, [bar_of_ink("Q1", 6), bar_of_ink("K1", 40, sideways=True)])
    lengths = [float(text.split()[0]) for text in texts(svg) if text.endswith(" mm")]
    bars = [np.ptp(points(path)[:, 0]) for path in elements(svg, "path")]
    assert len(bars) == 2
    for image, length, bar in zip(elements(svg, "image"), lengths, bars, strict=True):
        png = np.frombuffer(base64.b64decode(image.get("href").split(",")[1]), np.uint8)
        inked = (cv2.imdecode(png, cv2.IMREAD_GRAYSCALE) < 128).any(axis=0).mean()
        assert inked * float(image.get("width")) / bar * length == pytest.approx(20, rel=0.02)


def test_an_unknown_scale_is_never_shown_as_millimetres():
    svg = matched_word_chart(MATCH, [bar_of_ink("<b>&", 6, known=False), bar_of_ink("K1", 6)])
    assert [text.split()[1] for text in texts(svg) if text[0].isdigit()] == ["px", "mm"]
    assert "<b>& line 1" in texts(svg)


@pytest.mark.parametrize("level", TERMS)
def test_the_scale_fills_the_step_of_the_result(level):
    cells = elements(scale_chart(level, (-2, 2)), "rect")[1:]
    cells.sort(key=lambda cell: float(cell.get("x")))
    assert [cell.get("fill-opacity") == "1" for cell in cells].index(True) == level + 4


def test_the_ks_gap_is_drawn_as_long_as_it_is():
    within, between = np.array([1.0, 2, 3, 4]), np.array([3.5, 5, 6, 7])
    tests = DistanceTests("words", 2, within, between, 0.75, 0.75, 3.0, 0.1, 1.0, 0.1)
    curve, _, gap, *_ = map(points, elements(cumulative_plot(tests).svg(), "path"))
    assert np.ptp(gap[:, 1]) / np.ptp(curve[:, 1]) == pytest.approx(0.75, abs=0.01)
    identical = replace(tests, within=np.ones(4), between=np.ones(4), ks_location=1.0)
    assert "nan" not in distributions_plot(identical).svg() + cumulative_plot(identical).svg()


@given(st.floats(-1e3, 1e3), st.floats(1e-2, 1e4))
def test_an_axis_has_a_few_ticks_inside_its_span(low, length):
    values = ticks((low, low + length))
    assert 3 <= len(values) <= 9
    assert low - 1e-6 * length <= values[0] and values[-1] <= low + length * (1 + 1e-6)


@pytest.mark.parametrize("count", range(9))
def test_no_word_is_charted_as_both_most_and_least_alike(count):
    ranks = [rank for group in extremes([MATCH] * count, 3).values() for rank in group]
    assert len(set(ranks)) == len(ranks) == min(count, 6)


def test_the_overlay_joins_every_aligned_pair(comparison):
    sides = [
        (comparison.specimens[at.document].document.pages[at.page], at.word)
        for at in comparison.finding.matches[0].closest
    ]
    _, pairs = align_words(*sides[0], *sides[1])
    links = elements(overlay_chart(*sides, pairs), "path")[0]
    assert links.get("d").count("M") == len(pairs)


def test_replay_is_coloured_by_true_speed_and_keeps_the_writing_s_time():
    x = np.linspace(0, 100, 21)
    slow = Stroke(np.column_stack([x, 0 * x]), t=x / 50)
    fast = Stroke(np.column_stack([x, 0 * x + 10]), t=2.5 + x / 200)
    page = PenPage((slow, fast), units_per_mm=10)
    pen = specimen("K1", page, np.vstack([slow.xy, fast.xy]), scaling(0.1), 10)

    assert colourings(page) == ["speed", "order"]
    assert {"5 mm/s", "20 mm/s"} <= set(texts(replay_chart(pen, 0, "speed", [0])))
    assert len(elements(replay_chart(pen, 0, "speed", [0]), "g")[0]) == 2
    assert len(elements(replay_chart(pen, 0, "speed", [0], until=0.5), "g")[0]) == 1
    last = elements(replay_chart(pen, 0, "speed", [0], pace=2), "set")[-1]
    assert last.get("begin") == "1.500s"


def test_a_replayed_word_fills_the_width_without_its_neighbours_or_masked_strokes():
    along = np.linspace(0, 30, 61)
    word, neighbour = np.c_[along, along % 5], np.c_[along + 40, along % 5]
    masked = np.c_[0 * along + 12, along - 10]  # crosses the word, and has no centre line
    page = PenPage(tuple(map(Stroke, (word, masked, neighbour))))
    pen = specimen("K1", page, np.vstack([word, neighbour]), scaling(0.1), None)
    words = tuple(Word(np.arange(61) + first, (0, 0, 0, 0), 0) for first in (0, 61))
    pages = (replace(pen.document.pages[0], words=words),)
    pen = replace(pen, document=replace(pen.document, pages=pages))

    path = elements(replay_chart(pen, 0, "order", [0]), "path")[0]
    assert path.get("d").count("M") == 1
    assert np.ptp(points(path)[:, 0]) > 0.9 * 900


def test_a_replay_keeps_the_cusp_that_the_centre_line_stops_short_of():
    down = np.linspace(0, 10, 41)
    stem, arch = np.c_[0 * down, down], np.c_[down[:9], 10 - down[:9]]
    letter = np.vstack([stem, arch])
    pen = specimen("K1", PenPage((Stroke(letter),)), letter[letter[:, 1] < 8.4], scaling(0.1), None)

    (path, *_) = elements(replay_chart(pen, 0, "order", [0]), "path")
    assert path.get("d").count("M") == 1
    assert points(path)[-1, 0] > points(path)[0, 0] + 100  # as far as the arch


def test_copies_that_the_tests_passed_over_go_to_their_own_sides():
    whole = with_copies(MATCH, [WordAt(2, 0, 5), WordAt(0, 0, 7), PAIR[1]])
    assert whole.questioned == (PAIR[0], WordAt(0, 0, 7))
    assert whole.reference == (PAIR[1], WordAt(2, 0, 5))

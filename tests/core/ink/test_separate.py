"""Synthetic writing under simulated marks, unless a test asks for the corpus."""

from importlib.resources import files

import cv2
import numpy as np
import pytest
from scipy.spatial import KDTree

from benchmarks.other_ink import OTHER_INK, Props
from core.analysis.damage import CUT_OFF
from core.analysis.page import analyse_page
from core.document import PageSetup
from core.evidence.compare import compare
from core.evidence.screening import REASONS, Reason
from core.exhibit import ScanPage
from core.ink.repeats import repeats
from core.model import load_model
from core.read import read_exhibit
from core.simulation import clutter
from core.simulation.pages import as_scan, cloud

FONT = files("workbench.report") / "fonts" / "NotoSans-Regular.ttf"  # not among those trained on


@pytest.fixture(scope="module")
def pages(hand):
    return [as_scan(hand(writer), np.random.default_rng(0), dpi=300).grey for writer in (1, 2)]


@pytest.fixture
def props(pages):
    return Props([FONT], pages[1], np.random.default_rng(0))


def found(grey, **setup):
    return analyse_page(ScanPage(np.ascontiguousarray(grey)), 0, load_model(), PageSetup(**setup))


def written(page):
    return page.ink.xy[np.concatenate([word.points for word in page.words if not word.excluded])]


def share_off(xy, other):
    return np.mean(KDTree(other).query(xy)[0] > 4)


def test_a_clean_page_loses_nothing(pages):
    page = found(pages[0])
    assert page.left_out == page.damage == ()


@pytest.mark.parametrize(
    ("form", "reason", "most_lost"),
    [
        ("below 8-point print", "print", 0.02),
        ("below 16-point print", "print", 0.02),
        ("over print", "print", 0.25),
        ("stamp", "print", 0.2),
        ("show-through", "show-through", 0.05),
    ],
)
def test_other_ink_is_left_out_by_name_and_the_writing_kept(pages, props, form, reason, most_lost):
    grey = OTHER_INK[form](pages[0], props)
    page = found(grey)
    clean = written(found(pages[0])) + np.array([0, len(grey) - len(pages[0])])
    assert reason in {marks.reason for marks in page.left_out}
    assert share_off(written(page), clean) < max(0.06, most_lost / 2)
    assert share_off(clean, written(page)) < most_lost


def test_the_examiner_overrules_it_either_way(pages, props):
    grey = OTHER_INK["below 16-point print"](pages[0], props)
    heading, columns = len(grey) - len(pages[0]), grey.shape[1]
    page = found(grey, keeps=((0, 0, columns, heading),), masks=((0, heading, columns, len(grey)),))
    assert page.left_out == ()
    assert len(page.words) > 15
    assert written(page)[:, 1].max() < heading


def test_a_tilted_crop_keeps_only_what_is_inside_it(pages):
    crop = (0, 0), (900, 0), (0, 600), (0, 300)
    x, y = written(found(pages[0], crop=crop)).T
    assert 0.9 < (x / 900 + y / 600).max() < 1.01


def test_show_through_from_a_fuller_page_does_not_mirror_this_one(pages, props):
    front = pages[0].copy()
    front[len(front) // 2 :] = np.median(front)
    page = found(OTHER_INK["show-through"](front, props))
    assert page.ink.to_level[0, 0] > 0
    assert np.mean(written(page)[:, 1] < len(front) // 2) > 0.95


def test_type_repeats_and_a_passage_that_is_pasted_twice_does_not(pages):
    def share(dark, zoom):
        dark = cv2.resize(dark, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        return repeats(dark, dark > 40)[1].mean()

    assert share(clutter.typeset(FONT, (900, 1800), np.random.default_rng(0)), 0.6) > 0.3
    assert share(cv2.subtract(240, np.vstack([pages[0], pages[0]])), 0.5) < 0.1


def test_a_page_of_scribble_is_called_that(analysed, hand):
    rng = np.random.default_rng(2)
    lines = clutter.scribble((700, 1400), 36, rng)
    grey = (255 - 220 * clutter.drawn(lines, (700, 1400), 3)).astype(np.uint8)
    finding = compare(analysed(ScanPage(grey)), [analysed(hand(1))], load_model())
    assert finding.abstention == REASONS[Reason.SCRIBBLE]


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (lambda grey: cv2.erode(grey, np.ones((9, 9), np.uint8)), "so thick"),
        (lambda grey: cv2.GaussianBlur(grey, (0, 0), 5), "blurred"),
        (
            lambda grey: (
                grey | np.uint8(255) * (cloud(grey.shape, 5, np.random.default_rng(1)) > 0)
            ),
            "broken",
        ),
    ],
)
def test_a_poor_copy_is_named_and_excludes_no_one(pages, analysed, hand, damaged, cause):
    finding = compare(analysed(ScanPage(damaged(pages[0]))), [analysed(hand(2, 1))], load_model())
    assert "copy" in finding.abstention
    assert finding.decision == "refer"
    assert any(cause in sentence for sentence in finding.limitations)


def test_a_line_that_a_crop_runs_through_is_left_out(pages):
    whole = found(pages[0])
    last = [word for word in whole.words if word.line == 1]
    bottom = float(np.median(whole.ink.xy[np.concatenate([w.points for w in last]), 1]))
    for page in found(pages[0][: int(bottom)]), found(pages[0], crop=(0, 0, 9000, bottom)):
        assert {word.excluded for word in page.words if word.line == 0} == {None}
        assert {word.excluded for word in page.words if word.line == 1} == {CUT_OFF}


@pytest.mark.parametrize(
    ("setup", "top", "bottom"),
    [
        ({}, 750, 2950),
        ({"masks": ((500, 700, 1700, 1050),)}, 2000, 2950),
        ({"masks": ((1200, 2000, 2600, 3000),)}, 750, 1000),
        ({"crop": (0, 0, 3024, 1900)}, 750, 1000),
        ({"crop": (1000, 1900, 3024, 4032)}, 2000, 2950),
    ],
)
def test_a_photograph_gives_its_writing_however_it_is_masked(corpus, setup, top, bottom):
    photo = read_exhibit((corpus / "photos/page01.jpg").read_bytes(), "photo").pages[0]
    y = written(analyse_page(photo, 0, load_model(), PageSetup(**setup)))[:, 1]
    assert top < y.min() < top + 150
    assert bottom - 150 < y.max() < bottom

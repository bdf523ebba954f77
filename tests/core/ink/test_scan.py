import cv2
import numpy as np
import pytest
from scipy.spatial import KDTree

from benchmarks.page_forms import FORMS
from core.document import PageSetup
from core.exhibit import PenPage, ScanPage, Stroke
from core.ink.normalise import even_directions
from core.ink.trace import trace_page
from core.read import read_exhibit
from core.simulation.pages import as_scan
from core.simulation.synthesis import write_text

TEXT = "Pack my box with five dozen liquor jugs, and send it by the first quiet train. " * 3


@pytest.fixture(scope="module")
def page():
    rng = np.random.default_rng(0)
    return as_scan(write_text(TEXT, 3, rng, width_mm=120), rng)


@pytest.fixture(scope="module")
def clean(page):
    return trace(page)


def trace(page, **setup):
    return trace_page(page, PageSetup(**setup))


def in_form(page, form):
    return read_exhibit(FORMS[form](page.grey, page.dpi), form).pages[0]


def share_off(ink, other):
    """The share of one page's centre lines that the other lacks."""
    return np.mean(KDTree(other.xy).query(ink.xy)[0] > 3)


def shape(ink):
    """Proportions of the block of writing, ink for its width, and slant."""
    width, height = np.ptp(ink.level, axis=0)
    steps = np.diff(ink.level, axis=0)[np.diff(ink.path) == 0]
    stretch, shear = even_directions(steps)[0]
    return width / height, np.hypot(*steps.T).sum() / width, 1 + shear / stretch


@pytest.mark.parametrize("form", ["ruled", "squared", "form boxes", "pencil", "red ink"])
def test_paper_and_pen_leave_the_centre_lines_where_they_were(page, clean, form):
    ink = trace(in_form(page, form))
    assert share_off(ink, clean) < 0.02
    assert share_off(clean, ink) < 0.02


@pytest.mark.parametrize(
    "form", ["photograph", "holes and border", "skew -10", "150 dpi", "600 dpi", "fax 204x196"]
)
def test_the_levelled_writing_keeps_its_shape(page, clean, form):
    assert shape(trace(in_form(page, form))) == pytest.approx(shape(clean), rel=0.05)


def test_writing_in_a_shadow_is_kept(page, clean):
    shaded = page.grey.copy()
    shaded[:, shaded.shape[1] * 2 // 3 :] //= 2
    assert share_off(clean, trace(ScanPage(cv2.GaussianBlur(shaded, (3, 3), 0)))) < 0.03


def test_a_white_label_is_not_taken_for_the_whole_sheet(page, clean):
    envelope = (page.grey * 0.7).astype(np.uint8)
    rows, columns = envelope.shape
    label = slice(rows // 4, rows * 3 // 4), slice(columns // 4, columns * 3 // 4)
    envelope[label] = page.grey[label]
    assert share_off(clean, trace(ScanPage(envelope))) < 0.05


def test_crop_and_masks_leave_out_what_they_cover(page):
    x, y = trace(page, crop=(0, 0, 600, 9000), masks=((0, 0, 9000, 200),)).xy.T
    assert 550 < x.max() <= 600
    assert 198 <= y.min() < 260


@pytest.mark.parametrize("form", ["ruled", "squared", "holes and border", "photograph"])
def test_a_blank_sheet_has_no_ink(form):
    assert len(trace(in_form(ScanPage(np.full((1400, 1000), 245, np.uint8), 200), form)).xy) == 0


@pytest.mark.parametrize("size", [(1, 1), (9, 9), (12, 3000), (3000, 12), (90, 70)])
@pytest.mark.parametrize("shades", [1, 2, 256])
def test_odd_images_trace_without_error(size, shades):
    grey = np.random.default_rng(0).integers(0, shades, size) * (255 // max(1, shades - 1))
    assert np.isfinite(trace(ScanPage(grey.astype(np.uint8))).level).all()


def test_pen_pressure_is_found_where_the_pen_passed():
    x = np.linspace(0, 100, 400)
    wave = Stroke(np.column_stack([x, 5 * np.sin(x)]), pressure=x)
    ink = trace(PenPage((wave,)))
    assert ink.pressure == pytest.approx(ink.xy[:, 0], abs=1)

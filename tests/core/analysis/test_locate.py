import numpy as np
import pytest
import typst

from core.analysis.page import analyse_page
from core.document import PageSetup
from core.exhibit import ScanPage
from core.model import load_model
from core.read import read_exhibit

TURNS = {
    "upright": (lambda grey: grey, [[1, 0], [0, 1]]),
    "left": (np.rot90, [[0, -1], [1, 0]]),
    "right": (lambda grey: np.rot90(grey, 3), [[0, 1], [-1, 0]]),
    "upside down": (lambda grey: np.rot90(grey, 2), [[-1, 0], [0, -1]]),
    "mirrored": (np.fliplr, [[-1, 0], [0, 1]]),
}


def scan(path):
    return read_exhibit(path.read_bytes(), path.name).pages[0].grey


def analysed(grey, **setup):
    return analyse_page(ScanPage(np.ascontiguousarray(grey)), 0, load_model(), PageSetup(**setup))


def axes(page):
    turn = page.ink.to_level[:2, :2]
    return np.rint(turn / np.abs(turn).max()).tolist()


@pytest.mark.parametrize("turn", TURNS)
@pytest.mark.parametrize("file", ["ruled/02_1_632.png", "arabic/041_3.png"])
def test_a_page_is_set_upright(corpus, file, turn):
    change, back = TURNS[turn]
    page = analysed(change(scan(corpus / file)))
    assert axes(page) == back
    assert page.looks_upright


@pytest.mark.parametrize("file", ["iam/a01-003x.png", "dual/1_normal.jpg"])
def test_a_mirrored_page_of_print_like_or_little_writing_is_set_right(corpus, file):
    page = analysed(np.fliplr(scan(corpus / file)))
    assert axes(page) == TURNS["mirrored"][1]


def test_the_examiner_s_orientation_stands(corpus):
    page = analysed(np.fliplr(scan(corpus / "arabic/041_3.png")), rotation=0)
    assert axes(page) == [[1, 0], [0, 1]]


def test_a_form_s_small_print_is_left_out_and_its_handwriting_kept(corpus):
    writing = scan(corpus / "iam/a01-003.png")
    form = b"""#set page(width: 230mm, height: 30mm, margin: 8mm)
        Please write in the space below, in your usual hand. Sign and date the form before you
        return it to the office. False statements may be punished."""
    heading = read_exhibit(typst.compile(form), "form").pages[0].shown[:, : writing.shape[1]]
    page = analysed(np.vstack([heading, writing]))
    assert {marks.reason for marks in page.left_out if marks.box[3] < len(heading)} == {"print"}
    assert all(word.box[1] >= len(heading) and not word.excluded for word in page.words)
    assert len(page.words) == pytest.approx(len(analysed(writing).words), abs=3)


def test_a_page_of_notes_and_drawings_is_not_turned_over(corpus):
    (page,) = read_exhibit((corpus / "pen_files/pad.dhw").read_bytes(), "pad.dhw").pages
    assert axes(analyse_page(page, 0, load_model())) == TURNS["upright"][1]

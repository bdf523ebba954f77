import numpy as np
import pytest

from core.area import enclosing_box
from core.document import PageSetup
from core.exhibit import PenPage, ScanPage, Stroke
from core.ink.strokes import moved
from core.signatures.copies import SAME_SIGNING, overlay
from core.signatures.locate import find_signatures
from core.simulation.signatures import pasted, printed_page
from sample_cases.make_signature import will
from tests.signers import described, known, signing

PER_MM = 300 / 25.4


def misfit(place, number):
    return overlay(place.signature, known(number).signature).misfit


def test_a_signature_is_lifted_from_its_line_and_from_the_print():
    (place,) = find_signatures(will(signing(1)), PageSetup())
    left, top, right, bottom = np.array(enclosing_box(place.area)) / PER_MM
    assert 60 < left < 97 < right < 135 and 65 < top < 77 < bottom < 90
    assert misfit(place, 1) < SAME_SIGNING


def test_a_signature_that_runs_through_print_says_so():
    text = [
        (10, 8 + 5 * row, "the tenant agrees to pay the rent on the same day") for row in range(5)
    ]
    page = pasted(printed_page((110, 50), text, []), signing(1).grey, (50, 22))
    best = max(find_signatures(page, PageSetup()), key=lambda place: place.merit)
    assert best.signature.crossed > 0.2 > known(1).signature.crossed


def test_a_sheet_gives_each_signature_in_reading_order():
    sheet = printed_page((160, 90), [], [])
    for number in range(6):
        at = 40 + 80 * (number % 2), 18 + 27 * (number // 2) - 2 * (number % 2)
        sheet = pasted(sheet, signing(number).grey, at)
    places = find_signatures(sheet, PageSetup())
    assert len(places) == 6
    assert all(misfit(place, number) < SAME_SIGNING for number, place in enumerate(places))
    (cropped,) = find_signatures(sheet, PageSetup(crop=places[3].area))
    assert misfit(cropped, 3) < SAME_SIGNING


def test_pen_signatures_on_one_page_keep_their_own_strokes():
    each = [signing(number, "pen").strokes for number in range(3)]
    strokes = [s for row, own in enumerate(each) for s in moved(own, np.array([0, 1200 * row]))]
    places = find_signatures(PenPage(tuple(strokes)), PageSetup())
    assert [len(place.signature.strokes) for place in places] == list(map(len, each))


def test_the_examiners_turn_sets_a_page_upright():
    turned = ScanPage(np.ascontiguousarray(np.rot90(will(signing(1)).grey)), 300)
    laid = overlay(described(turned, PageSetup(rotation=90)).signature, known(1).signature)
    assert laid.misfit < SAME_SIGNING and not laid.turned


@pytest.mark.parametrize(
    "page",
    [
        ScanPage(np.full((200, 400), 255, np.uint8)),
        ScanPage(np.zeros((3, 3), np.uint8)),
        printed_page((90, 40), [(5, 5, "Nobody has signed on the line below")], [(5, 30, 70)]),
        PenPage((Stroke(np.ones((5, 2))),)),
    ],
)
def test_a_page_with_no_handwriting_has_no_signature(page):
    assert find_signatures(page, PageSetup()) == ()


def test_an_initial_that_stands_apart_belongs_to_the_signature():
    initial = signing(0, signer=8).grey[:, :130]
    (alone,), (whole,) = (
        find_signatures(page, PageSetup())
        for page in (will(signing(1)), pasted(will(signing(1)), initial, (62, 76)))
    )
    assert enclosing_box(whole.area)[0] < 64 * PER_MM < enclosing_box(alone.area)[0]

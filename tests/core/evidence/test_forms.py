"""Synthetic hands."""

from dataclasses import replace

import numpy as np
import pytest

from core.analysis.page import only_words
from core.document import WordAt
from core.evidence.calibration import calibrator_of
from core.evidence.compare import compare
from core.evidence.finding import Rulings
from core.evidence.pulls import Makings, neutral_cosine
from core.evidence.style import profile
from core.evidence.style_terms import style_terms
from core.exhibit import PenPage
from core.model import load_model
from core.words.letters import piece_letters

PLANTED = "garden gate bridge fishing for trout"
REST = (
    "the door was left open and the dog ran down the lane to the river where the boys were under "
    "the old stone while the light faded over the quiet fields"
)


@pytest.fixture(scope="module")
def references(hand, analysed):
    return [analysed(hand(1, take)) for take in (1, 2)]


def test_the_parts_add_up_to_the_style_vector_that_was_weighed(references):
    model, (first, second) = load_model(), references
    pages = replace(first, pages=(*first.pages, *second.pages))
    kept = [WordAt(0, page, word) for page in (0, 1) for word in range(5, 25)]
    document = only_words(pages, kept, model)
    makings = Makings.of(document.pages, model.weights)
    vectors, ink = makings.dealt(makings.keypoints.piece % 7, 7, model.weights)
    assert ink.sum() == pytest.approx(1, abs=1e-3)
    assert vectors.sum(axis=0) == pytest.approx(profile([document], model).vector[0], abs=1e-3)


def test_the_pulls_have_the_sign_of_the_style_ratio(hand, analysed, references):
    model = load_model()
    calibrator, known = calibrator_of(model), profile(references, model)
    common = []
    for questioned in analysed(hand(1)), analysed(hand(7, text=REST)):
        own = profile([questioned], model)
        neutral = neutral_cosine(own, known, calibrator)
        at_neutral = style_terms(own, replace(known, vector=neutral * own.vector))
        assert calibrator.style(at_neutral).item() == pytest.approx(0, abs=1e-4)
        finding = compare(questioned, references, model, explained=True)
        letters = [form for form in finding.forms if form.unit == "pieces"]
        assert sum(form.pull for form in letters) * finding.style.log10_lr > 0
        common.append(np.median([form.as_close / form.population for form in letters]))
    assert common[0] < common[1] / 3


def test_words_by_another_hand_pull_away_hardest(hand, analysed, references):
    own, planted = hand(1, text=REST), hand(7, text=PLANTED)
    below = 0, max(stroke.xy[:, 1].max() for stroke in own.strokes)
    added = (replace(stroke, xy=stroke.xy + below, t=stroke.t + 600) for stroke in planted.strokes)
    page = analysed(PenPage((*own.strokes, *added), own.units_per_mm))
    finding = compare(page, references, load_model(), rulings=Rulings(True), explained=True)
    words = [form for form in finding.forms if form.unit == "words"]
    lines = [page.pages[0].words[form.questioned[0][2]].line for form in words]
    last = max(lines)
    foreign = np.flatnonzero(np.equal(lines, last))
    assert len(foreign) >= 2
    assert foreign.min() >= len(words) / 2


def test_each_picture_is_of_its_form_in_whatever_order_the_references_come(
    hand, analysed, references
):
    questioned = analysed(hand(1))
    for known in references, references[::-1]:
        pages = [each.pages[0] for each in (questioned, *known)]
        forms = compare(questioned, known, load_model(), explained=True).forms
        assert {"e", "the"} <= {form.name for form in forms}
        for form in (form for form in forms if form.name and form.unit == "pieces"):
            assert {at[0] for at in form.questioned} == {0}
            for document, _, word, piece in (*form.questioned, *form.reference):
                assert piece_letters(pages[document])[piece] == (word, form.name)


def test_an_abstention_names_no_forms(references):
    finding = compare(references[0], references, load_model(), explained=True)
    assert finding.abstention
    assert not finding.forms

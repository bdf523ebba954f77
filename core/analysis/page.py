"""From an exhibit's pages to their words, described and ready to compare."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from core.analysis.damage import damage_to, without_cut_lines
from core.analysis.locate import locate
from core.area import inside
from core.document import Document, PageAnalysis, PageSetup, Word, WordAt
from core.exhibit import MM_PER_INCH, Exhibit, Page, PenPage, ScanPage
from core.features.describe import describe, printed_words
from core.features.scripts import ARABIC, script_of
from core.ink.survey import Survey
from core.ink.trace import surveyed
from core.model import Model
from core.words.edits import WordEdit
from core.words.replay import edited_words, named_words
from core.words.segment import make_word

AS_FOUND = PageSetup()
ANOTHER_PART = "another part"


def analyse(exhibit: Exhibit, model: Model) -> Document:
    """Every page of an exhibit, as the product finds it."""
    pages = (analyse_page(page, number, model) for number, page in enumerate(exhibit.pages))
    return Document(exhibit.kind, exhibit.sha256, tuple(pages))


def analyse_page(
    page: Page, number: int, model: Model, setup: PageSetup = AS_FOUND
) -> PageAnalysis:
    """A page's handwriting, words and features. `number` counts from 0 in its exhibit."""
    prepared = surveyed(page, setup)
    found = locate(prepared, setup, model.weights)
    ink = found.ink
    words = [make_word(ink, points, n) for n, line in enumerate(found.lines) for points in line]
    description = describe(ink, words, model.weights)
    right_to_left = bool(script_of(description.amount @ description.scripts) == ARABIC)
    printed = printed_words(words, description) if words else np.zeros(0, bool)
    middles = np.array([ink.xy[word.points].mean(axis=0) for word in words]).reshape(-1, 2)
    for area in setup.keeps:
        printed &= ~inside(middles, area)
    read = [replace(w, excluded="print") if p else w for w, p in zip(words, printed, strict=True)]
    if isinstance(page, ScanPage) and words:
        read = without_cut_lines(read, ink, page, setup)
    if right_to_left:
        read = sorted(read, key=lambda word: -word.line)[::-1]
    if read != words:
        words, description = read, describe(ink, read, model.weights)
    if isinstance(page, PenPage):
        scale, strokes = page.units_per_mm, len(page.strokes)
    else:
        scale, strokes = page.dpi and page.dpi / MM_PER_INCH, None
    return PageAnalysis(
        number,
        ink,
        tuple(words),
        description,
        right_to_left,
        found.looks_upright,
        scale,
        strokes,
        prepared.left_out if isinstance(prepared, Survey) else (),
        damage_to(ink, description.size) if words else (),
    )


def with_words(page: PageAnalysis, words: Sequence[Word], model: Model) -> PageAnalysis:
    """The page with its words as the examiner corrected them."""
    return replace(page, words=tuple(words), description=describe(page.ink, words, model.weights))


def only_words(document: Document, places: Collection[WordAt], model: Model) -> Document:
    """The document with every other word excluded. `WordAt.document` is not looked at."""
    kept = {(at.page, at.word) for at in places}
    pages = []
    for number, page in enumerate(document.pages):
        words = [
            word if word.excluded or (number, n) in kept else replace(word, excluded=ANOTHER_PART)
            for n, word in enumerate(page.words)
        ]
        pages.append(page if words == list(page.words) else with_words(page, words, model))
    return replace(document, pages=tuple(pages))


def replay(
    page: PageAnalysis, edits: Sequence[WordEdit], model: Model
) -> tuple[PageAnalysis, tuple[WordEdit, ...]]:
    """The edited page, and the edits that were passed over because their words are gone."""
    words, missed = edited_words(page, edits)
    same_ink = len(words) == len(page.words) and all(
        new.points is old.points and new.excluded == old.excluded
        for new, old in zip(words, page.words, strict=True)
    )
    edited = replace(page, words=tuple(words)) if same_ink else with_words(page, words, model)
    return replace(edited, words=named_words(edited, edits)), missed

"""Each labelled file as it is, and as casework might bring it: short, disguised, in another pen."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.page import analyse, with_words
from core.document import Document, PageAnalysis
from core.evaluation.dataset import Row, true_words
from core.evaluation.spelt import is_alphabet, spelt_out, varied
from core.exhibit import Exhibit, PenPage
from core.model import Model
from core.simulation.pages import Disguise, as_scan, disguise
from core.simulation.retrace import as_strokes

NATURAL, SHORT, POOLED, TRACED = "as written", "a line or two", "several references", "traced"
DISGUISED, UNFORESEEN, REAL_DISGUISE = "disguised", "disguised beyond the fit", "really disguised"
FEW, BOTH_SHORT, BOTH_FEW = "a few words", "a line or two on each side", "a few words on each side"
AMOUNTS = {SHORT: (6, 9, 13, 22), FEW: (1.2, 2, 3)}  # average words
COMMON_LETTERS = list("EEEEETTTTAAAOOOIIINNNSSSHHRRRDDLLCUMWFGYPBVK")


@dataclass(frozen=True, eq=False)
class Variant:
    row: Row
    form: str
    document: Document


def study(model: Model, row: Row, forms: frozenset[str]) -> list[list[Variant]]:
    """The file as written and then in these forms. An alphabet gives two such lists."""
    exhibit = row.exhibit()
    rng = np.random.default_rng(zlib.crc32(exhibit.sha256.encode()))
    truth = true_words(row) if exhibit.kind == "pen" else None
    if not (truth and is_alphabet(truth) and isinstance(letters := exhibit.pages[0], PenPage)):
        return [_variants(row, exhibit, forms, model, rng)]
    spelt = []
    for name, numbers in ("capitals", 0), ("digits", 1):
        words = ["".join(rng.choice(COMMON_LETTERS, rng.integers(2, 8))) for _ in range(50)]
        page, _ = spelt_out(
            letters, truth, varied(words, int(rng.integers(4, 16)), 1, numbers, rng), rng
        )
        rendered = DISGUISED in forms
        made = Exhibit("pen", exhibit.sha256, [page])
        if rendered:
            made = Exhibit("scan", exhibit.sha256, [as_scan(page, rng)])
        own = replace(row, collection=f"{row.collection}, {name} spelt out", rendered=rendered)
        spelt.append(_variants(own, made, forms - {TRACED, SHORT}, model, rng))
    return spelt


def _variants(
    row: Row, exhibit: Exhibit, forms: frozenset[str], model: Model, rng: np.random.Generator
) -> list[Variant]:
    document = analyse(exhibit, model)
    pages = [page for page in document.pages if not all(w.excluded for w in page.words)]
    documents = {REAL_DISGUISE if row.label == "disguised" else NATURAL: document}
    for form, amounts in AMOUNTS.items():
        amount = rng.choice(amounts)
        if pages and form in forms and pages[0].description.amount.sum() > 2 * min(amounts) + 3:
            documents[form] = replace(document, pages=(_excerpt(pages[0], amount, model),))
    for form, how in (DISGUISED, Disguise.random(rng)), (UNFORESEEN, Disguise.unforeseen(rng)):
        if form in forms:
            changed = [disguise(page, how) for page in exhibit.pages]
            documents[form] = analyse(replace(exhibit, pages=changed), model)
    if pages and TRACED in forms and exhibit.kind == "scan":
        as_pen = [
            PenPage(as_strokes(page.ink.level.astype(float), page.ink.path)) for page in pages
        ]
        documents[TRACED] = analyse(Exhibit("pen", exhibit.sha256, as_pen), model)
    return [Variant(row, *pair) for pair in documents.items()]


def _excerpt(page: PageAnalysis, amount: float, model: Model) -> PageAnalysis:
    """The opening words."""
    count = int(np.searchsorted(np.cumsum(page.description.amount), amount)) + 1
    return with_words(page, page.words[:count], model)

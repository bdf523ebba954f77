"""Each labelled file as it is, and as casework might bring it: short, disguised, in another pen."""

import zlib
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np
from scipy.spatial import KDTree

from core.analysis.page import analyse, with_words
from core.arrays import Floats, members
from core.document import Document, Ink, PageAnalysis
from core.evaluation.dataset import Row
from core.evidence.style import pooled_texture
from core.exhibit import Exhibit, PenPage
from core.features.descriptors import descriptors, keypoints
from core.features.texture import flattened, local_letters, local_shapes, texture
from core.ink.normalise import jittered, normalised_words
from core.ink.paths import ink_lengths
from core.model import Model
from core.network import NumpyLayers, text_reader
from core.simulation.pages import Disguise, disguise
from core.simulation.retrace import Look, as_strokes, retraced

NATURAL, SHORT, POOLED, TRACED = "as written", "a line or two", "several references", "traced"
DISGUISED, UNFORESEEN, REAL_DISGUISE = "disguised", "disguised beyond the fit", "really disguised"
BOTH_SHORT = "a line or two on each side"
SHORT_AMOUNTS = (6, 9, 13, 22)  # average words


@dataclass(frozen=True, eq=False)
class Variant:
    row: Row
    form: str
    document: Document


@dataclass(frozen=True, eq=False)
class FileVariants:
    samples: list[Variant]
    textures: Floats  # for fitting: as written, then in other forms and with other pens


def study(model: Model, row: Row, forms: frozenset[str], for_fitting: bool) -> FileVariants:
    """`forms` are those wanted besides the file as written."""
    exhibit = row.exhibit()
    rng = np.random.default_rng(zlib.crc32(exhibit.sha256.encode()))
    document = analyse(exhibit, model)
    pages = [page for page in document.pages if not all(w.excluded for w in page.words)]
    documents = {REAL_DISGUISE if row.label == "disguised" else NATURAL: document}
    if pages and SHORT in forms:
        documents[SHORT] = replace(
            document, pages=(_opening(pages[0], rng.choice(SHORT_AMOUNTS), model),)
        )
    for form, how in (DISGUISED, Disguise.random(rng)), (UNFORESEEN, Disguise.unforeseen(rng)):
        if form in forms:
            changed = [disguise(page, how) for page in exhibit.pages]
            documents[form] = analyse(replace(exhibit, pages=changed), model)
    if pages and TRACED in forms and exhibit.kind == "scan":
        as_pen = [
            PenPage(as_strokes(page.ink.level.astype(float), page.ink.path)) for page in pages
        ]
        documents[TRACED] = analyse(Exhibit("pen", exhibit.sha256, as_pen), model)
    fitted = [each for form, each in documents.items() if form not in (UNFORESEEN, TRACED)]
    textures = [pooled_texture([each], model.weights) for each in fitted]
    if pages and for_fitting:
        textures += [_retraced_texture(pages[0], model, rng, look) for look in get_args(Look)]
    return FileVariants([Variant(row, *pair) for pair in documents.items()], np.array(textures))


def _opening(page: PageAnalysis, amount: float, model: Model) -> PageAnalysis:
    count = int(np.searchsorted(np.cumsum(page.description.amount), amount)) + 1
    return with_words(page, page.words[:count], model)


def _retraced_texture(
    page: PageAnalysis, model: Model, rng: np.random.Generator, look: Look
) -> Floats:
    level, word = page.ink.level, np.full(len(page.ink.xy), -1)
    for number, found in enumerate(page.words):
        word[found.points] = -1 if found.excluded else number
    xy, path = retraced(level, page.ink.path, rng, look)
    words = list(filter(len, members(word[KDTree(level).query(xy)[1]], len(page.words))))
    even, _, word = normalised_words(Ink(xy, path, np.eye(3)), words)
    even = jittered(even, rng)
    features = descriptors(even, word, keypoints(ink_lengths(even.tangent)))
    letters = local_letters(text_reader(NumpyLayers(model.weights), features), model.weights)
    return flattened(texture(local_shapes(features, model.weights), letters, model.weights))

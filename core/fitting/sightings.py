"""What the style space is fitted on: each file pooled as written, in other forms and other pens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from core.arrays import Columns, Floats, Ints, members
from core.document import Ink, PageAnalysis
from core.evaluation.validate import file_mark
from core.evaluation.variants import DISGUISED, NATURAL, REAL_DISGUISE, SHORT, Variant
from core.evidence.style import pooled
from core.features.describe import describe
from core.model import Model
from core.simulation.retrace import Look, retraced
from core.words.clusters import SAME_WORD, cluster
from core.words.segment import make_word

RETRACED, OTHER_PENS = "in another pen", 2


@dataclass(frozen=True, eq=False)
class Sightings(Columns):
    """A row for each form of each file. The last fields are `core.evidence.style.Pooled`'s."""

    mark: Ints  # of the file
    collection: NDArray[np.str_]
    script: NDArray[np.str_]  # as its index states it
    writer: NDArray[np.str_]
    fold: Ints
    form: NDArray[np.str_]
    distinct: Ints  # words
    texture: Floats
    hand: Floats
    content: Floats
    writing: Ints
    amount: Floats


def sightings_of(variants: Sequence[Variant], model: Model) -> Sightings:
    """Of one file, whose first variant is the file itself."""
    row, document = variants[0].row, variants[0].document
    mark, fitted = file_mark(document.sha256), (NATURAL, REAL_DISGUISE, SHORT, DISGUISED)
    forms = [(each.form, each.document.pages) for each in variants if each.form in fitted]
    pages = [page for page in document.pages if not all(word.excluded for word in page.words)]
    rng = np.random.default_rng(mark)
    for look in rng.permutation(get_args(Look))[:OTHER_PENS] if pages else ():
        forms.append((RETRACED, (_in_another_pen(pages[0], look, model, rng),)))
    each, count = [pooled(own, model.weights) for _, own in forms], len(forms)
    distinct = cluster(pages[0].description.identity, SAME_WORD).max() + 1 if pages else 0
    return Sightings(
        mark=np.full(count, mark),
        collection=np.full(count, row.collection),
        script=np.full(count, row.script),
        writer=np.full(count, row.writer),
        fold=np.full(count, row.fold),
        form=np.array([form for form, _ in forms]),
        distinct=np.full(count, distinct),
        texture=np.array([one.texture for one in each], np.float16),
        hand=np.array([one.hand for one in each], np.float32),
        content=np.array([one.content for one in each], np.float32),
        writing=np.array([one.writing for one in each]),
        amount=np.array([one.amount for one in each]),
    )


def _in_another_pen(
    page: PageAnalysis, look: Look, model: Model, rng: np.random.Generator
) -> PageAnalysis:
    level, word = page.ink.level, np.full(len(page.ink.xy), -1)
    for number, found in enumerate(page.words):
        word[found.points] = -1 if found.excluded else number
    xy, path = retraced(level, page.ink.path, rng, look)
    ink, owned = (
        Ink(xy, path, np.eye(3)),
        members(word[KDTree(level).query(xy)[1]], len(page.words)),
    )
    words = [make_word(ink, points, 0) for points in owned if len(points)]
    description = describe(ink, words, model.weights, jitter=rng)
    return replace(page, ink=ink, words=tuple(words), description=description)

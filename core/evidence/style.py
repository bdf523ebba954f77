"""A hand in a thousand numbers, and how alike two hands are whatever they wrote."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Bools, Columns, Floats, Ints, unit_rows
from core.document import Document, PageAnalysis
from core.evidence.copies import FINGERPRINT, fingerprint, without_repeats
from core.evidence.population import Population, writing_of
from core.features.texture import flattened
from core.ink.measure import page_units
from core.model import Model
from core.network import SCRIPTS, TRAITS, Weights

UNLIKE_SHARES = 0.45  # of capitals or digits, beyond which two bodies of writing are not compared
WORD_AREA = 5  # of a word's box, in squared heights of the writing
HAND_SHARE = 0.2  # of the cosine of two style vectors; the rest is their textures'
SCAN, PEN = 1, 2


@dataclass(frozen=True, eq=False)
class Profiles(Columns):
    """One row for each body of writing: a document, or one writer's documents together."""

    vector: Floats
    content: Floats  # what the words are, whoever wrote them
    centre: Floats  # (rows, WRITINGS), like the next two; see Population.cohorts
    spread: Floats
    content_centre: Floats
    kinds: Ints  # SCAN, PEN or their sum
    writing: Ints  # the place in WRITINGS
    amount: Floats  # of handwriting, in average words
    printed: Floats  # likewise, of machine print
    scribbled: Floats
    slant: Floats
    breadth: Floats
    capitals: Floats  # shares of the handwriting
    digits: Floats
    damaged: Floats
    upright: Bools
    fingerprint: Floats

    @property
    def poor_copy(self) -> Bools:
        return self.damaged > 0.5


class Pooled(NamedTuple):
    """What the words of some pages come to, before anything that `fit` learns."""

    texture: Floats  # a unit vector, (centres * d,)
    hand: Floats  # this and the rest are means over the ink
    content: Floats  # but for this unit vector of the words' identities
    capitals: float
    digits: float
    writing: int
    amount: float


def pooled(pages: Sequence[PageAnalysis], weights: Weights) -> Pooled:
    amounts = [written(page) for page in pages]
    amount = float(sum(each.sum() for each in amounts))

    def mean(size: int, values: Any) -> Floats:
        sums = (each @ values(page.description) for page, each in zip(pages, amounts, strict=True))
        return sum(sums, np.zeros(size, np.float32)) / max(amount, 1e-6)

    traits = mean(len(TRAITS), lambda described: (1 + np.tanh(described.traits / 2)) / 2)
    capitals, digits = (traits[TRAITS.index(name)] for name in ("capitals", "digits"))
    textures = (page.description.texture for page in pages)
    return Pooled(
        flattened(sum(textures, np.zeros_like(weights["codebook.centres"]))),
        mean(len(weights["reader.hand.bias"]), lambda described: described.hand),
        unit_rows(mean(len(weights["reader.identity.bias"]), lambda described: described.identity)),
        capitals,
        digits,
        int(writing_of(mean(len(SCRIPTS), lambda described: described.scripts), capitals, digits)),
        amount,
    )


def written(page: PageAnalysis) -> Floats:
    """Each word's amount, or 0 if it is excluded."""
    return page.description.amount * np.array([word.excluded is None for word in page.words], bool)


def offsets(textures: Floats, hands: Floats, weights: Weights) -> tuple[Floats, Floats]:
    """From the usual texture and the usual hand, on axes where one writer's pages vary little."""
    texture = (textures - weights["style.mean"]) @ weights["style.axes"] * weights["style.gains"]
    return texture, (hands - weights["style.hand_mean"]) @ weights["style.hand_axes"]


def project(textures: Floats, hands: Floats, weights: Weights) -> Floats:
    """Unit vectors of the two `offsets` together."""
    texture, hand = offsets(textures, hands, weights)
    halves = unit_rows(texture) * (1 - HAND_SHARE) ** 0.5, unit_rows(hand) * HAND_SHARE**0.5
    return np.concatenate(halves, axis=-1, dtype=np.float32)


def profile(documents: Sequence[Document], model: Model) -> Profiles:
    """One row for these documents together, with a repeated page counted once."""
    return profile_with(without_repeats(documents)[0], model.weights)


def profile_with(
    documents: Sequence[Document], weights: Weights, population: Population | None = None
) -> Profiles:
    """One row for these documents together, in the style space of `weights`."""
    pages = [page for document in documents for page in document.pages]
    whole = pooled(pages, weights)
    vector = project(whole.texture, whole.hand, weights)
    cohorts = (population or Population.fitted(weights)).cohorts(vector[None], whole.content[None])
    tallies = np.array([_tally(page) for page in pages]).reshape(-1, 5).sum(axis=0)
    slant, breadth, damaged = tallies[2:] / max(whole.amount, 1e-6)
    prints = (fingerprint(page) for page in pages if written(page).any())
    row = (
        vector,
        whole.content,
        *cohorts[:, 0],
        np.int8(sum({SCAN if document.kind == "scan" else PEN for document in documents})),
        np.int8(whole.writing),
        whole.amount,
        *tallies[:2],
        slant,
        breadth,
        whole.capitals,
        whole.digits,
        damaged,
        np.bool_(all(page.looks_upright for page in pages)),
        unit_rows(sum(prints, np.zeros(FINGERPRINT))),
    )
    arrays: list[Any] = [np.asarray(value)[None] for value in row]
    return Profiles(*(a.astype(np.float32) if a.dtype.kind == "f" else a for a in arrays))


def _tally(page: PageAnalysis) -> list[Any]:
    """Amounts of print and scribble; then slant, breadth and damage, each times the amount."""
    described, total = page.description, written(page).sum()
    printed = described.amount @ [word.excluded == "print" for word in page.words]
    measures = total * described.slant, total * described.breadth, total * bool(page.damage)
    return [printed + _left_out(page, "print"), _left_out(page, "scribble"), *measures]


def _left_out(page: PageAnalysis, reason: str) -> float:
    """Roughly, in average words of the page's handwriting."""
    boxes = np.reshape([marks.box for marks in page.left_out if marks.reason == reason], (-1, 2, 2))
    height = page_units(page.ink) * page.description.size
    return float(np.ptp(boxes, axis=1).prod(axis=1).sum() / (WORD_AREA * height**2))


def style_scores(a: Profiles, b: Profiles) -> Floats:
    """(len(a), len(b)): likeness, in spreads above each side's cohort in the other's writing.

    It is 0 where the population has too little of that writing.
    """
    cosines = a.vector @ b.vector.T
    of_a = (cosines - a.centre[:, b.writing]) / a.spread[:, b.writing]
    of_b = (cosines - b.centre.T[a.writing]) / b.spread.T[a.writing]
    return np.nan_to_num((of_a + of_b) / 2, copy=False)


def shared_content(a: Profiles, b: Profiles) -> Floats:
    """How much more the two sides' words are alike than each side's are like its cohort's.

    Two people who copy one text look alike for that reason, and the score must allow for it.
    """
    usual = (a.content_centre[:, b.writing] + b.content_centre.T[a.writing]) / 2
    return np.nan_to_num(a.content @ b.content.T - usual, copy=False)

"""A hand in a few hundred numbers, and how alike two hands are whatever they wrote."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Bools, Columns, Floats, Ints, unit_rows
from core.document import Document, PageAnalysis
from core.evidence.copies import FINGERPRINT, fingerprint, without_repeats
from core.features.descriptors import FEATURES
from core.features.texture import flattened
from core.ink.measure import page_units
from core.model import Model
from core.network import TRAITS, Weights

COHORT = 60  # the most similar background pages, against which a score is measured
OWN_PAGES = 2  # of one writer in the background; the nearest so many may be this very hand
LEAST_SPREAD = 0.04  # a cohort of distant strangers agrees closely, and would inflate every score
LEAST_ARABIC = 0.3  # of the words: many Persian ones pass for Latin, and few the other way
UNLIKE_SHARES = 0.45  # of capitals, beyond which two bodies of writing cannot be compared
WORD_AREA = 5  # of a word's box, in squared heights of the writing
SCAN, PEN = 1, 2


@dataclass(frozen=True, eq=False)
class Profiles(Columns):
    """One row for each body of writing: a document, or one writer's documents together."""

    vector: Floats
    centre: Floats  # mean and spread of its scores against the cohort
    spread: Floats
    content: Floats  # what the words are, whoever wrote them
    content_centre: Floats  # its mean likeness to the cohort's
    atypicality: Floats  # how far it lies from all the writing that the model was fitted on
    kinds: Ints  # SCAN, PEN or their sum
    amount: Floats  # of handwriting, in average words
    printed: Floats  # likewise, of machine print
    scribbled: Floats
    slant: Floats
    breadth: Floats
    capitals: Floats  # shares of the handwriting
    arabic: Floats
    damaged: Floats
    upright: Bools
    fingerprint: Floats

    @property
    def in_arabic(self) -> Bools:
        return self.arabic > LEAST_ARABIC

    @property
    def poor_copy(self) -> Bools:
        return self.damaged > 0.5


def pooled_texture(documents: Sequence[Document], weights: Weights) -> Floats:
    """One unit vector of all the pages' textures, (centres * d,)."""
    textures = (page.description.texture for document in documents for page in document.pages)
    return flattened(sum(textures, np.zeros_like(weights["codebook.centres"])))


def pooled_content(documents: Sequence[Document], weights: Weights) -> Floats:
    """One unit vector of what the words are: their identities, weighted by ink."""
    pages = (page for document in documents for page in document.pages)
    sums = (_written(page) @ page.description.identity for page in pages)
    return unit_rows(sum(sums, np.zeros_like(weights["text.identity.bias"])))


def _written(page: PageAnalysis) -> Floats:
    return page.description.amount * [word.excluded is None for word in page.words]


def project(textures: Floats, weights: Weights) -> Floats:
    """Unit vectors in a space where one writer's pages vary little."""
    return unit_rows(
        (textures - weights["style.mean"]) @ weights["style.axes"] * weights["style.gains"]
    )


def cohorts(vectors: Floats, weights: Weights) -> tuple[Ints, Floats, Floats]:
    """For style vectors (n, d): the COHORT nearest background pages, and the cosines' mean and
    spread over them, by which a score is normalised (adaptive S-norm; Matějka et al. 2017).
    """
    cosines = vectors @ weights["style.background"].T
    places = np.arange(cosines.shape[1])[-COHORT - OWN_PAGES : -OWN_PAGES]
    cohort = np.argpartition(cosines, places[[0, -1]], axis=1)[:, places]
    nearest = np.take_along_axis(cosines, cohort, axis=1)
    return cohort, nearest.mean(axis=1), np.hypot(nearest.std(axis=1), LEAST_SPREAD)


def atypicality(descriptors: Floats, amount: float, weights: Weights) -> float:
    """A Mahalanobis distance from the fitted writing, which allows a short text more play.

    Past 30 words the play shrinks no further, since a dictated text repeats itself.
    """
    offsets = (descriptors - weights["style.usual"]) @ weights["style.usual_axes"]
    play = 1 + weights["style.usual_noise"] / np.clip(amount, 1, 30)
    return float(np.sqrt(np.mean(offsets**2 / play)))


def profile(documents: Sequence[Document], model: Model) -> Profiles:
    """One row for these documents together, with a repeated page counted once."""
    return profile_with(without_repeats(documents)[0], model.weights)


def profile_with(documents: Sequence[Document], weights: Weights) -> Profiles:
    """One row for these documents together, in the style space of `weights`."""
    pages = [page for document in documents for page in document.pages]
    texture = pooled_texture(documents, weights)
    vector = project(texture, weights)
    (cohort,), (centre,), (spread,) = cohorts(vector[None], weights)
    content = pooled_content(documents, weights)
    tallies = np.array([_tally(page) for page in pages]).reshape(-1, 8)
    amount, printed, scribbled, *measures = tallies.sum(axis=0)
    descriptors = np.reshape([page.description.descriptors for page in pages], (-1, FEATURES))
    descriptors = tallies[:, 0] @ descriptors / max(amount, 1e-6)
    row = (
        vector,
        centre,
        spread,
        content,
        np.mean(weights["style.contents"][cohort] @ content),
        atypicality(descriptors, amount, weights),
        np.int8(sum({SCAN if document.kind == "scan" else PEN for document in documents})),
        amount,
        printed,
        scribbled,
        *(measure / max(amount, 1e-6) for measure in measures),
        np.bool_(all(page.looks_upright for page in pages)),
        unit_rows(
            sum(
                (fingerprint(page) for page in pages if _written(page).any()), np.zeros(FINGERPRINT)
            )
        ),
    )
    arrays: list[Any] = [np.asarray(value)[None] for value in row]
    return Profiles(*(a.astype(np.float32) if a.dtype.kind == "f" else a for a in arrays))


def _tally(page: PageAnalysis) -> list[Any]:
    """Amounts of handwriting, print and scribble; then the measures from slant on, times amount."""
    described = page.description
    written = _written(page)
    printed = described.amount @ [word.excluded == "print" for word in page.words]
    capitals, arabic = (described.traits[:, TRAITS.index(t)] > 0 for t in ("capitals", "arabic"))
    total = written.sum()
    gross = total * described.slant, total * described.breadth
    shares = written @ capitals, written @ arabic, total * bool(page.damage)
    return [total, printed + _left_out(page, "print"), _left_out(page, "scribble"), *gross, *shares]


def _left_out(page: PageAnalysis, reason: str) -> float:
    """Roughly, in average words of the page's handwriting."""
    boxes = np.reshape([marks.box for marks in page.left_out if marks.reason == reason], (-1, 2, 2))
    height = page_units(page.ink) * page.description.size
    return float(np.ptp(boxes, axis=1).prod(axis=1).sum() / (WORD_AREA * height**2))


def style_scores(a: Profiles, b: Profiles) -> Floats:
    """(len(a), len(b)): similarity, in spreads above each side's cohort (adaptive S-norm)."""
    cosines = a.vector @ b.vector.T
    return ((cosines - a.centre[:, None]) / a.spread[:, None] + (cosines - b.centre) / b.spread) / 2


def shared_content(a: Profiles, b: Profiles) -> Floats:
    """How much more the two sides' words are alike than each side's are like its cohort's.

    Two people who copy one text look alike for that reason, and the score must allow for it.
    """
    return a.content @ b.content.T - (a.content_centre[:, None] + b.content_centre) / 2

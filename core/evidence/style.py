"""A hand in a few hundred numbers, and how alike two hands are whatever they wrote."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Ints, unit_rows
from core.document import Document, PageAnalysis
from core.evidence.copies import FINGERPRINT, fingerprint
from core.evidence.texture import flattened
from core.model import Model
from core.network import TRAITS, Weights

COHORT = 60  # the most similar background pages, against which a score is measured
SCAN, PEN = 1, 2


@dataclass(frozen=True, eq=False)
class Profiles:
    """One row for each body of writing: a document, or one writer's documents together."""

    vector: Floats
    centre: Floats  # mean and spread of its scores against the cohort
    spread: Floats
    strangeness: Floats  # how far it lies from all the writing that the model was fitted on
    kinds: Ints  # SCAN, PEN or their sum
    amount: Floats  # of handwriting, in average words
    printed: Floats  # likewise, of machine print
    slant: Floats
    breadth: Floats
    pen_width: Floats  # in heights of the writing
    capitals: Floats  # shares of the handwriting
    arabic: Floats
    upright: Bools
    fingerprint: Floats

    @classmethod
    def stack(cls, parts: Sequence["Profiles"]) -> "Profiles":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def __getitem__(self, rows: Any) -> "Profiles":
        rows = [rows] if np.isscalar(rows) else rows
        return Profiles(*(getattr(self, f.name)[rows] for f in fields(self)))

    def __len__(self) -> int:
        return len(self.amount)


def pooled_texture(documents: Sequence[Document], weights: Weights) -> Floats:
    textures = (page.description.texture for document in documents for page in document.pages)
    return flattened(sum(textures, np.zeros_like(weights["codebook.centres"])))


def project(textures: Floats, weights: Weights) -> Floats:
    """Unit vectors in a space where one writer's pages vary little."""
    reduced = (textures - weights["style.mean"]) @ weights["style.axes"]
    return unit_rows(reduced @ weights["style.whitening"])


def strangeness(texture: Floats, weights: Weights) -> float:
    """The share of a texture that the fitted writing's main variations leave unexplained."""
    centred = texture - weights["style.mean"]
    explained = np.sum((centred @ weights["style.axes"]) ** 2)
    return float(np.sum(centred**2) - explained)


def profile(documents: Sequence[Document], model: Model) -> Profiles:
    return profile_with(documents, model.weights)


def profile_with(documents: Sequence[Document], weights: Weights) -> Profiles:
    pages = [page for document in documents for page in document.pages if page.words]
    texture = pooled_texture(documents, weights)
    vector = project(texture, weights)
    cohort = np.sort(weights["style.background"] @ vector)[-COHORT:]
    tallies = np.array([_tally(page) for page in pages]).reshape(-1, 7).sum(axis=0)
    amount, printed, *measures = tallies
    row = (
        vector,
        cohort.mean(),
        cohort.std() + 1e-3,
        strangeness(texture, weights),
        np.int8(sum({SCAN if document.kind == "scan" else PEN for document in documents})),
        amount,
        printed,
        *(measure / max(amount, 1e-6) for measure in measures),
        np.bool_(all(page.looks_upright for page in pages)),
        unit_rows(sum((fingerprint(page) for page in pages), np.zeros(FINGERPRINT))),
    )
    arrays = (np.asarray(value)[None] for value in row)
    return Profiles(*(a.astype(np.float32) if a.dtype.kind == "f" else a for a in arrays))


def _tally(page: PageAnalysis) -> list[float]:
    """Amounts of handwriting and print; then the measures from slant on, times amount."""
    described = page.description
    written = described.amount * [word.excluded is None for word in page.words]
    printed = described.amount @ [word.excluded == "print" for word in page.words]
    capitals, arabic = (described.traits[:, TRAITS.index(t)] > 0 for t in ("capitals", "arabic"))
    total = written.sum()
    gross = (
        total * described.slant,
        total * described.breadth,
        total * page.ink.width / described.size,
    )
    return [total, printed, *gross, written @ capitals, written @ arabic]


def style_scores(a: Profiles, b: Profiles) -> Floats:
    """(len(a), len(b)): similarity, in spreads above each side's cohort (adaptive S-norm)."""
    cosines = a.vector @ b.vector.T
    return ((cosines - a.centre[:, None]) / a.spread[:, None] + (cosines - b.centre) / b.spread) / 2

"""Ranking known writers for a document, and grouping unknown documents by likely writer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, members
from core.document import Document
from core.evidence.screening import REASONS, Reason, screen, unsuitable
from core.evidence.style import Profiles, profile, style_scores
from core.model import Model
from core.writers.curve_shapes import ShapeClassifier, curve_shapes

SHORTLIST = 10  # writers whose curve shapes are looked at, chosen by style
SHAPE_WEIGHT = 4.0  # against the style score; 2 to 8 do about as well


@dataclass(frozen=True, eq=False)
class WriterFeatures:
    """All that a search needs of one document."""

    profile: Profiles
    shapes: Floats


@dataclass(frozen=True, eq=False)
class Gallery:
    """Known writers' documents, one a row. Only the shortlist's shapes are ever fetched."""

    writers: tuple[str, ...]
    writer: Ints  # of each row
    profiles: Profiles
    shapes: Callable[[int], Floats]


class Candidate(NamedTuple):
    writer: str
    score: float  # orders the candidates, and is no weight of evidence
    fits: bool
    closest: int  # the gallery row of this writer that is most like the document


@dataclass(frozen=True)
class Ranking:
    candidates: tuple[Candidate, ...]
    searched: int  # writers
    abstention: str | None

    @property
    def fits(self) -> bool:
        return any(candidate.fits for candidate in self.candidates)

    @property
    def sentence(self) -> str:
        if self.abstention:
            return f"The order below cannot be relied on. {self.abstention}"
        if not self.fits:
            return "No enrolled writer fits this writing. The nearest are listed all the same."
        return "A writer who fits is a lead for a full comparison, not an identification."


def writer_features(document: Document, model: Model) -> WriterFeatures:
    """A document's style profile and curve shapes."""
    return WriterFeatures(profile([document], model), curve_shapes(document))


def rank(
    hand: WriterFeatures,
    gallery: Gallery,
    model: Model,
    most: int | None = None,
    shape_weight: float = SHAPE_WEIGHT,
) -> Ranking:
    """The `most` likeliest writers, the likeliest first."""
    by_document = style_scores(hand.profile, gallery.profiles)[0].astype(float)
    count = len(gallery.writers)
    scores = np.full(count, -np.inf)
    np.maximum.at(scores, gallery.writer, by_document)
    order = np.argsort(-scores, kind="stable")[: max(most or count, SHORTLIST)]
    rows = dict(zip(order, _rows_of(order, gallery), strict=True))
    if shape_weight:
        shortlist = order[:SHORTLIST]
        known = [np.concatenate(list(map(gallery.shapes, rows[writer]))) for writer in shortlist]
        shapes = ShapeClassifier(known).scores(hand.shapes)
        scores[shortlist] += shape_weight * (shapes - shapes.min())
        order = order[np.argsort(-scores[order], kind="stable")]

    order = order[:most]
    closest = [rows[writer][by_document[rows[writer]].argmax()] for writer in order]
    screened = screen(hand.profile, gallery.profiles[closest], model)
    reasons = screened.reason[0]
    fits = (screened.score[0] > _beyond_chance(count)) & (reasons == Reason.NONE)
    candidates = tuple(
        Candidate(gallery.writers[writer], float(scores[writer]), bool(fit), int(row))
        for writer, fit, row in zip(order, fits, closest, strict=True)
    )
    return Ranking(candidates, count, REASONS[reasons[0]] or None)


def group(profiles: Profiles, model: Model) -> Ints:
    """Each document's group, from 0 for the largest; or minus the Reason why it has none."""
    reasons = unsuitable(profiles)
    numbers = -np.select([reasons[reason] for reason in sorted(reasons)], sorted(reasons))
    usable = np.flatnonzero(numbers == 0)
    if len(usable) > 1:
        found = _linked(profiles[usable], model)
        _, first, groups, sizes = np.unique(
            found, return_index=True, return_inverse=True, return_counts=True
        )
        numbers[usable] = np.argsort(np.lexsort((first, -sizes)))[groups]
    return numbers


def _linked(profiles: Profiles, model: Model) -> Ints:
    """Average linkage, for as long as the mean log10 LR between two groups outweighs chance."""
    from scipy.cluster.hierarchy import fcluster, linkage

    count, parts = len(profiles), []
    for start in range(0, count, 200):
        screened = screen(profiles[start : start + 200], profiles[start:], model)
        weighed = np.isin(screened.reason, (Reason.NONE, Reason.SAME_LAYOUT))
        parts.append((screened.score * weighed)[np.triu(np.ones_like(weighed), 1)])
    scores = np.concatenate(parts)
    top, least = scores.max(), _beyond_chance(count / 3)  # at about three documents a writer
    return fcluster(linkage(top - scores, "average"), top - least, "distance")


def _beyond_chance(searched: float) -> float:
    """The log10 LR that a match needs: the more are searched, the better the best stranger does."""
    return max(1.0, float(np.log10(searched / 3)))


def _rows_of(writers: Ints, gallery: Gallery) -> list[Ints]:
    place = np.full(len(gallery.writers), -1)
    place[writers] = np.arange(len(writers))
    return members(place[gallery.writer], len(writers))

"""Finding the space in which one writer's pages lie close, whatever the pen and the text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.utils.extmath import randomized_svd

from core.arrays import Bools, Floats, Ints, group_sums, members
from core.evaluation.variants import NATURAL
from core.evidence.population import OWN_PAGES
from core.evidence.style import project
from core.features.scripts import LATIN
from core.fitting.sightings import Sightings
from core.network import SCRIPTS

TEXTURE_AXES, HAND_AXES = 768, 192
FLOOR = 0.1  # of the usual within-writer variance, so that no direction is trusted without limit
FEWEST_DISTINCT = 3  # words of a population's page; one word over and over stands for no hand


@dataclass(frozen=True, eq=False)
class Principal:
    """Principal axes of some vectors, and the vectors on them."""

    mean: Floats
    axes: Floats
    reduced: Floats

    @classmethod
    def of(cls, vectors: Floats, most: int) -> Self:
        table = vectors.astype(np.float32)
        table -= (mean := table.mean(axis=0))
        count = min(most, len(table) // 4)
        # Randomised, as a full decomposition takes minutes.
        axes = randomized_svd(table, count, n_oversamples=20, n_iter=2, random_state=0)[2].T
        return cls(mean, axes, table @ axes)

    def whitened(self, rows: Bools, writer: Ints, source: Ints) -> Floats:
        """The axes after within-class covariance normalisation (Hatch et al. 2006).

        What sets one collection or script apart from the rest counts as one writer's variation.
        """
        reduced = self.reduced[rows]
        within = np.cov((reduced - _means(reduced, writer)).T) + np.cov(_means(reduced, source).T)
        variances, directions = np.linalg.eigh(within)
        gains = 1 / np.sqrt(variances / variances.mean() + FLOOR)
        return self.axes @ (directions * gains).astype(np.float32)


def _means(vectors: Floats, group: Ints) -> Floats:
    return (group_sums(vectors, group, group.max() + 1) / np.bincount(group)[:, None])[group]


class StyleSpaces:
    """The `style.` arrays of some sightings, or of a part of them on the same principal axes."""

    def __init__(self, sightings: Sightings) -> None:
        self.seen = sightings = sightings[sightings.amount > 0]
        self.texture = Principal.of(sightings.texture, TEXTURE_AXES)
        self.hand = Principal.of(sightings.hand, HAND_AXES)

    def without(self, collection: str | None = None) -> dict[str, Floats]:
        rows = self.seen.collection != collection
        seen = self.seen[rows]
        sources = np.char.add(seen.collection, seen.script)
        writer, source = (
            np.unique(each, return_inverse=True)[1] for each in (seen.writer, sources)
        )
        axes = self.texture.whitened(rows, writer, source)
        gains = np.abs(axes).max(axis=0) / 127  # the axes are most of a model: one byte a number
        weights = {
            "style.mean": self.texture.mean,
            "style.axes": np.rint(axes / gains).astype(np.int8),
            "style.gains": gains,
            "style.hand_mean": self.hand.mean,
            "style.hand_axes": self.hand.whitened(rows, writer, source),
        }
        return weights | _population(seen, writer, weights)


def _population(seen: Sightings, writer: Ints, weights: dict[str, Floats]) -> dict[str, Floats]:
    """A few pages of each writer in each writing, but none whose script was misread."""
    read = np.take(SCRIPTS, np.where(seen.writing < len(SCRIPTS), seen.writing, LATIN))
    stated = np.where(np.isin(seen.script, ("", *SCRIPTS)), seen.script, "other")
    usable = (seen.form == NATURAL) & (seen.distinct >= FEWEST_DISTINCT)
    usable &= (stated == "") | (stated == read)
    _, group = np.unique(writer * (seen.writing.max() + 1) + seen.writing, return_inverse=True)
    own = members(np.where(usable, group, -1), int(group.max()) + 1)
    pages = seen[np.concatenate([rows[:OWN_PAGES] for rows in own])]
    return {
        "style.background": project(pages.texture, pages.hand, weights).astype(np.float16),
        "style.contents": pages.content.astype(np.float16),
        "style.writing": pages.writing.astype(np.float16),
    }

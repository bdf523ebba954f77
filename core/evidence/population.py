"""The unrelated writers against whom a likeness is measured: one population for each writing."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from core.arrays import Floats, Ints
from core.errors import InputError
from core.features.scripts import LATIN, script_of
from core.network import SCRIPTS, Weights

WRITINGS = (*SCRIPTS, "capitals", "digits")
CAPITALS, DIGITS = len(SCRIPTS), len(SCRIPTS) + 1
WRITING_NAMES = (
    "Latin script",
    "Greek script",
    "Arabic script",
    "another script",
    "block capitals",
    "digits",
)
# A score is set against this share of a population, the most alike, so its size does not matter.
COHORT = 0.08
OWN_PAGES = 2  # of one writer in a population; the nearest so many may be this very hand
FEWEST_PAGES, SMALLEST_COHORT = 12, 4
FEWEST_TO_REPLACE = 30  # with fewer, a cohort is a larger share than the calibration knows
LEAST_SPREAD = 0.04  # a cohort of distant strangers agrees closely, and would inflate every score


def writing_of(scripts: Floats, capitals: Floats, digits: Floats) -> Ints:
    """The place in WRITINGS, from the amounts that were read in each script, and as the rest."""
    script, half = script_of(scripts), scripts.sum(axis=-1) / 2
    mostly = [(script == LATIN) & (amount > half) for amount in (digits, capitals)]
    return np.select(mostly, [DIGITS, CAPITALS], script)


class Profiled(Protocol):
    """The columns of `core.evidence.style.Profiles` that make a population."""

    @property
    def vector(self) -> Floats: ...
    @property
    def content(self) -> Floats: ...
    @property
    def writing(self) -> Ints: ...


@dataclass(frozen=True, eq=False)
class Population:
    name: str  # a noun phrase
    vectors: Floats  # (pages, d)
    contents: Floats
    writing: Ints  # places in WRITINGS

    @classmethod
    def of(cls, name: str, profiles: Profiled) -> Self:
        """A laboratory's own. Give at most OWN_PAGES profiles of a writer."""
        if np.bincount(profiles.writing, minlength=1).max() < FEWEST_TO_REPLACE:
            raise InputError(
                f"A reference population needs {FEWEST_TO_REPLACE} documents in one kind of "
                f"writing, and {name} has fewer. Add writers to it."
            )
        kept = np.bincount(profiles.writing)[profiles.writing] >= FEWEST_TO_REPLACE
        return cls(name, profiles.vector[kept], profiles.content[kept], profiles.writing[kept])

    @classmethod
    def fitted(cls, weights: Weights) -> Self:
        arrays = (weights[f"style.{name}"] for name in ("background", "contents", "writing"))
        vectors, contents, writing = arrays
        return cls("the software's reference population", vectors, contents, writing.astype(int))

    def described(self, *writings: int) -> str:
        """As a result names it."""
        counts = np.bincount(self.writing, minlength=len(WRITINGS))
        each = (f"{counts[w]:,} documents in {WRITING_NAMES[w]}" for w in sorted(set(writings)))
        return f"{self.name} ({' and '.join(each)})"

    def cohorts(self, vectors: Floats, contents: Floats) -> Floats:
        """(3, n, WRITINGS): for each style vector, the mean and spread of its cosines with its
        cohort (adaptive S-norm; Matějka et al. 2017), and its content's mean cosine with theirs.

        They are NaN for a writing of which the population has too little.
        """
        found = np.full((3, len(vectors), len(WRITINGS)), np.nan, np.float32)
        alike, shared = vectors @ self.vectors.T, contents @ self.contents.T
        for writing in np.flatnonzero(np.bincount(self.writing) >= FEWEST_PAGES):
            pages = np.flatnonzero(self.writing == writing)
            size = max(SMALLEST_COHORT, round(COHORT * len(pages)))
            places = np.arange(len(pages))[-size - OWN_PAGES : -OWN_PAGES]
            cohort = pages[np.argpartition(alike[:, pages], places[[0, -1]], axis=1)[:, places]]
            nearest = np.take_along_axis(alike, cohort, axis=1)
            found[..., writing] = (
                nearest.mean(axis=1),
                np.hypot(nearest.std(axis=1), LEAST_SPREAD),
                np.take_along_axis(shared, cohort, axis=1).mean(axis=1),
            )
        return found

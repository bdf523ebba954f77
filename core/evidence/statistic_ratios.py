"""The KS and the KL statistic, each as a likelihood ratio of its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Floats

UNITS = ("words", "pieces")
TESTS = ("ks", "kl")
WORDS_TAKE_OVER = (16, 100)  # distances of each kind; at 40, words and pieces count alike


@dataclass(frozen=True)
class StatisticCalibrator:
    """A test's log10 LR: 0 at the score `neutral`, and rising as the score falls below it.

    The number of distances scales it, and never shifts it.
    """

    neutral: float
    gain: float
    gain_with_count: float

    @staticmethod
    def terms(excess: Any, count: Any) -> list[Any]:
        """What the two gains multiply, for a score that is `excess` below neutral."""
        return [excess, excess * np.log10(np.clip(count, 8, 4000) / 8)]

    def __call__(self, score: Any, count: Any) -> Any:
        plain, scaled = self.terms(self.neutral - score, count)
        return self.gain * plain + self.gain_with_count * scaled


def statistic_scores(ks_signed: Any, divergence: Any) -> tuple[Any, Any]:
    """For each of TESTS, how far the between distances exceed the within ones.

    Between far below within suggests tracing, and is no more a sign of one writer than 0 is.
    """
    excess = np.maximum(ks_signed, 0)
    # KL has no direction, and takes the one that KS found.
    return excess, np.tanh(excess / 0.1) * np.sqrt(divergence)


def ratios_of(lines: Mapping[str, StatisticCalibrator], tests: Floats) -> Floats:
    """(TESTS, pairs) log10 LRs, from each pair's `Recurrence.scores`. NaN without any test.

    `lines` are named as "ks on words".
    """
    fitted = np.array([[f"ks on {unit}" in lines] for unit in UNITS])
    counted, of_words = (tests[:, :, 2].T > 0) & fitted, share_of_words(tests[:, 0, 2])
    shares = np.where(counted.all(axis=0), [of_words, 1 - of_words], counted)
    ratios = np.zeros((len(TESTS), len(tests)))
    for unit in np.flatnonzero(fitted):
        ks_signed, divergence, count = tests[:, unit].T
        for test, score in enumerate(statistic_scores(ks_signed, divergence)):
            ratios[test] += shares[unit] * lines[f"{TESTS[test]} on {UNITS[unit]}"](score, count)
    return np.where(counted.any(axis=0), ratios, np.nan)


def share_of_words(count: Any) -> Any:
    """How far the tests on words count, against those on pieces, with so many distances.

    It rises by degrees, so that one word more or less cannot swing the result.
    """
    return np.interp(np.log(np.maximum(count, 1)), np.log(WORDS_TAKE_OVER), (0, 1))


def words_lead(count: Any) -> Any:
    """Whether the tests on words count for more than those on pieces."""
    return share_of_words(count) >= 0.5

"""Turning scores into likelihood ratios, for each kind of comparison and amount of writing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from core.arrays import Bools, Floats, Ints
from core.evidence.error_rates import ErrorRates
from core.model import Model

COMPARISONS = ("scan against scan", "scan against pen", "pen against pen")
SCANS, MIXED, PENS = range(3)
SCRIPTS = ("latin", "arabic")
LEAST_AMOUNT = 5  # average words: a short line
BANDS = ("up to two lines", "two to five lines", "more than five lines")
BAND_EDGES = (14, 35)  # average words, on the side with less writing
MISS_RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5)
MOST_IF_UNUSUAL = 1.9  # log10 LR, short of "probable"
MOST_OF_STYLE = 4.0
MOST_OF_A_TEST = 2.2
UNITS = ("words", "pieces")
WORDS_TAKE_OVER = (16, 100)  # distances of each kind; at 40, words and pieces count alike
TOWARDS_THE_MEAN = 0.1


def band_of(amount: Floats) -> Ints:
    """The place in BANDS of each amount of writing, in average words."""
    return np.searchsorted(BAND_EDGES, amount)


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
        # Between far below within suggests tracing, and is no more a sign of one writer than 0 is.
        plain, scaled = self.terms(self.neutral - np.maximum(score, 0), count)
        # The statistics of a page move a little with every rescan. Far out, that must not matter.
        return MOST_OF_A_TEST * np.tanh(
            (self.gain * plain + self.gain_with_count * scaled) / MOST_OF_A_TEST
        )


@dataclass(frozen=True)
class DistanceCalibrators:
    """The KS and KL log10 LRs, for one kind of comparison and one unit of test."""

    ks: StatisticCalibrator
    kl: StatisticCalibrator

    def __call__(self, ks_signed: Any, divergence: Any, count: Any) -> tuple[Any, Any]:
        return self.ks(ks_signed, count), self.kl(kl_score(ks_signed, divergence), count)


def weighted_test_ratios(lines: Mapping[str, DistanceCalibrators], tests: Floats) -> Floats:
    """(units, 2, pairs) KS and KL log10 LRs, each times its unit's share. NaN without any test."""
    counted = (tests[:, :, 2].T > 0) & np.array([[unit in lines] for unit in UNITS])
    of_words = share_of_words(tests[:, 0, 2])
    shares = np.where(counted.all(axis=0), [of_words, 1 - of_words], counted)
    ratios = np.zeros((len(UNITS), 2, len(tests)))
    for name, line in lines.items():
        ratios[UNITS.index(name)] = line(*tests[:, UNITS.index(name)].T)
    return np.where(counted.any(axis=0), shares[:, None] * ratios, np.nan)


def tempered(style: Any) -> Any:
    """Far beyond its bounds the style LR is extrapolation, and must not drown the word tests."""
    return MOST_OF_STYLE * np.tanh(style / MOST_OF_STYLE)


def share_of_words(count: Any) -> Any:
    """How far the tests on words count, against those on pieces, with so many distances.

    It rises by degrees, so that one word more or less cannot swing the result.
    """
    return np.interp(np.log(np.maximum(count, 1)), np.log(WORDS_TAKE_OVER), (0, 1))


def words_lead(count: Any) -> Any:
    """Whether the tests on words count for more than those on pieces."""
    return share_of_words(count) >= 0.5


def kl_score(ks_signed: Any, divergence: Any) -> Any:
    """The divergence on the scale of a shift, with the direction that KS found."""
    return np.tanh(ks_signed / 0.1) * np.sqrt(divergence)


@dataclass(frozen=True)
class Band:
    """What validation supports for one kind of comparison and one amount of writing."""

    bounds: tuple[float, float]
    thresholds: tuple[float, ...]  # for each of MISS_RATES, the log10 LR below which to set aside
    rates: ErrorRates | None = None  # see core.evaluation.summary.quoted_rates


@dataclass(frozen=True)
class KindCalibrator:
    """What was fitted for one of COMPARISONS."""

    style: tuple[tuple[float, ...], ...]  # weights of `StyleTerms`, one set for each stand-in
    scripts: tuple[str, ...]  # in which this kind of comparison was validated
    lines: dict[str, DistanceCalibrators]  # by unit
    # Of style, then of each unit's KS and KL, in the fused log10 LR. Style has one share for
    # both units, or the result would swing as words take over from pieces.
    shares: tuple[float, ...]
    bands: tuple[Band | None, ...]
    caveat: str | None


@dataclass(frozen=True)
class Calibrator:
    """Its methods take an array entry for each pair; `kind` indexes COMPARISONS."""

    comparisons: tuple[KindCalibrator | None, ...]
    scripts: tuple[str, ...]
    unusual: float  # atypicality beyond which two hands may look alike for that alone
    unfamiliar: float  # and beyond which no LR is given
    real_disguise: bool
    probably_not: float = -2.0  # the score that is stated as log10 LR -2

    def style(self, kind: Ints, terms: Sequence[Any] | Floats) -> Floats:
        """Log10 LRs. Of several stand-ins, the one nearest to no evidence.

        A small part of their mean is kept, which still orders the pairs on which they disagree.
        """
        log10_lr = np.zeros(kind.shape, np.float32)
        for number, comparison in enumerate(self.comparisons):
            if comparison and (pairs := kind == number).any():
                each = [
                    sum(w * t for w, t in zip(ws, terms, strict=True)) for ws in comparison.style
                ]
                weakest = np.clip(0, np.min(each, axis=0), np.max(each, axis=0))
                kept = TOWARDS_THE_MEAN * (np.mean(each, axis=0) - weakest)
                log10_lr[pairs] = (weakest + kept)[pairs]
        return log10_lr

    def fused(self, kind: Ints, style: Floats, tests: Floats) -> Floats:
        """(3, pairs) fused, KS and KL log10 LRs. `tests` holds each pair's `Recurrence.scores`."""
        lines = np.stack([style, *np.full((2, len(style)), np.nan)])
        for number, comparison in enumerate(self.comparisons):
            if comparison and comparison.lines and (pairs := kind == number).any():
                each = weighted_test_ratios(comparison.lines, tests[pairs])
                fused = comparison.shares @ np.vstack([tempered(style[pairs]), *each])
                lines[:, pairs] = np.where(np.isnan(fused), style[pairs], fused), *each.sum(axis=0)
        return lines

    def band(self, kind: int, band: int) -> Band | None:
        """By places in COMPARISONS and BANDS. None where nothing was validated."""
        comparison = self.comparisons[kind]
        return comparison.bands[band] if comparison else None

    def limits(
        self, kind: Ints, amount: Floats, unusual: Bools, miss_rate: float
    ) -> tuple[Floats, Floats, Floats]:
        """Each pair's lower bound, upper bound and screening threshold, as log10 LRs.

        All are NaN where nothing was validated. `amount` is in average words.
        """
        table = np.full((3, len(COMPARISONS), len(BANDS)), np.nan, np.float32)
        for number, size in np.ndindex(table.shape[1:]):
            if band := self.band(number, size):
                threshold = np.interp(miss_rate, MISS_RATES, band.thresholds, left=-np.inf)
                table[:, number, size] = *band.bounds, threshold
        lower, upper, threshold = table[:, kind, band_of(amount)]
        return lower, np.where(unusual, np.minimum(upper, MOST_IF_UNUSUAL), upper), threshold

    def reported(self, score: Any, lower: Any, upper: Any) -> Any:
        """The log10 LR to report. Below -1 it falls more slowly, since disguise reaches there."""
        slower = -1 + (score + 1) / (-1 - self.probably_not)
        return np.clip(np.maximum(score, np.minimum(slower, -1)), lower, upper)

    def to_json(self) -> str:
        return _STORED.dump_json(self).decode()

    @staticmethod
    def from_json(text: str) -> "Calibrator":
        return _STORED.validate_json(text)


_STORED = TypeAdapter(Calibrator)


@lru_cache(maxsize=4)
def calibrator_of(model: Model) -> Calibrator:
    """The calibrator that was fitted with this model."""
    return Calibrator.from_json(model.calibrator_json)

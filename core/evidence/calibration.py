"""From scores to a likelihood ratio: one weighted sum of terms, and then empirical bounds."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from core.evidence.conditions import RUNNING_TEXT
from core.evidence.error_rates import ErrorRates, Rates
from core.evidence.statistic_ratios import TESTS, StatisticCalibrator, ratios_of
from core.model import Model

MISS_RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5)

Bounds = tuple[float, float]  # log10 LRs


@dataclass(frozen=True)
class KindCalibrator:
    """What was fitted for one of COMPARISONS."""

    writings: tuple[int, ...]  # the places in WRITINGS in which it was validated
    lines: dict[str, StatisticCalibrator]
    thresholds: tuple[float, ...]  # for each of MISS_RATES, the log10 LR below which to set aside
    rates: tuple[ErrorRates | None, ...]  # for each of STRATA; see `summary.quoted_rates`


@dataclass(frozen=True)
class Calibrator:
    """Its methods take an array entry for each pair. None stands for what was not validated."""

    coefficients: dict[str, float]  # of `StyleTerms`, and of each of TESTS' own log10 LR
    style_coefficients: dict[str, float]  # of `StyleTerms` alone, as screening first uses them
    bounds: tuple[Bounds | None, ...]  # for each of STRATA
    test_bounds: tuple[Bounds, ...]  # for each of TESTS
    comparisons: tuple[KindCalibrator | None, ...]
    real_disguise: bool  # whether enough writers were seen really disguising their hand
    real_paper_and_pen: bool

    def style(self, terms: Iterable[Any]) -> Floats:
        """Unbounded log10 LRs, from the `StyleTerms` in their order."""
        return _weighted_sum(self.style_coefficients, terms)

    def combined(self, terms: Iterable[Any], ratios: Floats) -> Floats:
        """The same, with the `test_ratios`. A test that could not run counts as 0."""
        return _weighted_sum(self.coefficients, [*terms, *np.nan_to_num(ratios)])

    def test_ratios(self, kind: Ints, tests: Floats) -> Floats:
        """(TESTS, pairs) bounded log10 LRs, from each pair's `Recurrence.scores`, or NaN."""
        ratios = np.full((len(TESTS), len(tests)), np.nan)
        for number, comparison in enumerate(self.comparisons):
            if comparison and (pairs := kind == number).any():
                ratios[:, pairs] = ratios_of(comparison.lines, tests[pairs])
        return ratios.clip(*np.transpose(self.test_bounds)[..., None])

    def bounds_of(self, kind: Ints, stratum: Ints) -> Floats:
        """Each pair's lower and its upper bound. Both are NaN where nothing was validated."""
        table = np.array([bounds or (np.nan, np.nan) for bounds in self.bounds], np.float32)
        validated = np.array([bool(comparison) for comparison in self.comparisons])
        return np.where(validated[kind], table.T[:, stratum], np.nan)

    def least_miss_rates(self, score: Floats, kind: Ints, stratum: Ints) -> Floats:
        """For each unbounded log10 LR, the least tolerated miss rate that sets it aside, or inf.

        Only running text is ever set aside.
        """
        least, running = np.full(score.shape, np.inf), np.isin(stratum, RUNNING_TEXT)
        for number, comparison in enumerate(self.comparisons):
            if comparison and comparison.thresholds:
                pairs = running & (kind == number) & (score < comparison.thresholds[-1])
                least[pairs] = np.interp(score[pairs], comparison.thresholds, MISS_RATES)
        return least

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def from_json(text: str) -> Calibrator:
        return json.loads(text, object_hook=_typed)


def _weighted_sum(coefficients: Mapping[str, float], terms: Iterable[Any]) -> Floats:
    weights = np.array(list(coefficients.values()), np.float32)
    return np.asarray(sum(weight * term for weight, term in zip(weights, terms, strict=True)))


def _typed(fields: dict[str, Any]) -> Any:
    """A JSON object as the value that has exactly its fields."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    kind: Any
    for kind in Calibrator, KindCalibrator, StatisticCalibrator, ErrorRates, Rates:
        if fields.keys() == kind.__dataclass_fields__.keys():
            return kind(**{name: frozen(value) for name, value in fields.items()})
    return fields


@lru_cache(maxsize=4)
def calibrator_of(model: Model) -> Calibrator:
    """The calibrator that was fitted with this model."""
    return Calibrator.from_json(model.calibrator_json)

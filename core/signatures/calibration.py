"""From a signature's terms to two bounded likelihood ratios."""

import hashlib
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from core.arrays import Floats, Ints
from core.evidence.error_rates import Rates
from core.evidence.limits import (
    COARSE_SIGNATURE,
    CROSSED_BY_PRINT,
    DISGUISE_OR_IMITATION,
    ENDS,
    FEW_KNOWNS,
    SIMPLE_SIGNATURE,
    Limit,
)
from core.model import Model

SHIPPED = Path(__file__).with_name("calibration.json")
IN_A_MODEL = "signatures"  # the name of the array in which `workbench fit` keeps a lab's own
USUAL_KNOWNS, MOST_KNOWNS = 5, 8  # more knowns give better terms, but no further confidence
MOST_CROSSED = 0.12  # of the questioned line
USUAL_COMPLEXITY, SIMPLE = 40.0, 12.0  # turns and crossings


class Ratio(BaseModel, frozen=True):
    """A score is a weighted sum of the terms. The number of knowns and their complexity then
    stretch and shift it, giving log10 LR."""

    weights: tuple[float, ...]  # the last is the constant
    ranges: tuple[tuple[float, float], ...]  # of each term in fitting; nothing is known beyond
    conditions: tuple[float, ...]  # of `conditioned`
    bounds: tuple[float, float] = (0, 0)

    def unbounded(self, terms: Floats, knowns: Ints, complexity: Floats) -> Floats:
        """`terms` is (trials, k), and the others are (trials,)."""
        held = terms[:, : len(self.ranges)].clip(*np.transpose(self.ranges))
        score = held @ self.weights[:-1] + self.weights[-1]
        return conditioned(score, knowns, complexity) @ self.conditions


def conditioned(score: Floats, knowns: Ints, complexity: Floats) -> Floats:
    """(trials, 6): the score, and then 1, each times 1, how few the knowns are, and how complex."""
    few = USUAL_KNOWNS / np.minimum(knowns, MOST_KNOWNS) - 1
    elaborate = np.log(np.maximum(complexity, 1) / USUAL_COMPLEXITY).clip(-1.5, 0.7)
    factors = np.column_stack([np.ones(len(score)), few, elaborate])
    return np.hstack([factors * score[:, None], factors])


class Calibrated(BaseModel, frozen=True):
    """For one kind of comparison."""

    imitator: Ratio
    unrelated: Ratio
    thresholds: tuple[float, ...]  # of the first ratio, for each of MISS_RATES
    data: str
    rates: dict[str, Rates] = {}  # by what was tested


class SignatureCalibrator(BaseModel, frozen=True):
    comparisons: dict[str, Calibrated]
    most_discord: float
    signers: int

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]


@lru_cache(maxsize=4)
def signature_calibrator(model: Model) -> SignatureCalibrator:
    """The model's own, or else the shipped one."""
    own = model.arrays(IN_A_MODEL).get(IN_A_MODEL)
    return SignatureCalibrator.model_validate_json(
        SHIPPED.read_bytes() if own is None else str(own)
    )


def limits_for(knowns: int, complexity: float, crossed: float, coarse: bool) -> tuple[Limit, ...]:
    """The limits on the level that apply to a signature."""
    applies = {
        ENDS: True,
        DISGUISE_OR_IMITATION: True,
        FEW_KNOWNS: knowns < USUAL_KNOWNS,
        SIMPLE_SIGNATURE: complexity < SIMPLE,
        CROSSED_BY_PRINT: crossed > MOST_CROSSED,
        COARSE_SIGNATURE: coarse,
    }
    return tuple(filter(applies.get, applies))

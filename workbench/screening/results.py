"""A screening's results as they are stored: plain numbers and text that need no model to read.

Screenings hold these fields for good: a new one needs a default.
"""

import io
import json
import zipfile
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel

from core.arrays import Columns, Floats, Ints


class Tested(NamedTuple):
    """What the queue keeps of a full comparison. `log10_lr` is None where it failed."""

    log10_lr: float | None
    ks_log10_lr: float | None
    kl_log10_lr: float | None
    set_aside_from: float  # the least miss rate at which the pair is set aside
    note: str
    questioned_part: str = ""  # where the best hand is, in a file that has several
    reference_part: str = ""
    level: int | None = None  # release 0.1 had no limits on it, and stored none
    bound: int = 0  # 1 where the ratio is at its upper bound, -1 at its lower


class Legend(BaseModel, frozen=True):
    """What gave the style results, and what their numbers stand for."""

    method: str
    software_version: str
    model_version: str
    reasons: tuple[str, ...]  # for abstaining; the first is none
    kinds: tuple[str, ...] = ()  # of comparison, among the pairs
    # These go by position in the request's sources.
    problems: dict[int, str] = {}  # why a file has no result
    places: dict[int, tuple[str, ...]] = {}  # of the hands in a file that has several


@dataclass(frozen=True, eq=False)
class PairStyles(Columns):
    """One row a pair, in the order of the request, for the pair's two most alike hands."""

    log10_lr: Floats  # bounded; NaN where a file has a problem
    score: Floats  # before bounding
    set_aside_from: Floats  # the least miss rate that sets aside every pair of its hands
    reason: Ints
    questioned_hand: Ints
    reference_hand: Ints
    level: Ints
    bound: Ints  # as in Tested

    @classmethod
    def blank(cls, pairs: int) -> Self:
        return cls(
            log10_lr=np.full(pairs, np.nan, np.float32),
            score=np.zeros(pairs, np.float32),
            set_aside_from=np.full(pairs, np.inf, np.float32),
            reason=np.zeros(pairs, np.int8),
            questioned_hand=np.zeros(pairs, np.int16),
            reference_hand=np.zeros(pairs, np.int16),
            level=np.zeros(pairs, np.int8),
            bound=np.zeros(pairs, np.int8),
        )


@dataclass(frozen=True, eq=False)
class StyleResults:
    legend: Legend
    pairs: PairStyles

    def stored(self) -> tuple[str, bytes]:
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **self.pairs.columns())
        # Unlike pydantic's, this JSON can hold a file name that is not valid Unicode.
        return json.dumps(self.legend.model_dump()), file.getvalue()

    @classmethod
    def from_stored(cls, legend: str, arrays: bytes) -> Self | None:
        """None if they are damaged."""
        try:
            with np.load(io.BytesIO(arrays), allow_pickle=False) as columns:
                return cls(Legend.model_validate(json.loads(legend)), PairStyles(**columns))
        except ValueError, TypeError, EOFError, zipfile.BadZipFile:
            return None

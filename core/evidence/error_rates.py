"""How often the method was wrong on pairs of known origin. core.evaluation.summary measures it.

Models and cases store these values: add fields with defaults, and rename none.
"""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Rates:
    """Of one set of pairs. Rates are fractions, and an abstention counts as LR = 1."""

    writers: int
    same_pairs: int
    different_pairs: int  # those scored; rates weight each by the number that it stands for
    eer: float
    cllr: float
    misleading_same: float  # same-writer pairs at "indications did not" or stronger
    misleading_different: float  # different-writer pairs at "indications" or stronger
    abstained: float | None = None  # None where abstentions were left out and not counted


@dataclass(frozen=True, kw_only=True)
class ErrorRates(Rates):
    """What is quoted with a finding: undisguised pairs of its kind and amount of writing."""

    comparison: str
    data: str
    # Release 0.1 measured on the very pairs that it calibrated on, disguised ones included.
    cross_validated: bool = False
    collection_left_out: Rates | None = None  # scored in a style space that lacks the collection
    simulated_disguise: Rates | None = None

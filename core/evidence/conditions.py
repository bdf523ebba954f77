"""The conditions of a comparison, by which it is calibrated, bounded and limited."""

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.evidence.population import CAPITALS, DIGITS
from core.evidence.style import PEN, SCAN, Profiles
from core.features.scripts import GREEK

COMPARISONS = ("scan against scan", "scan against pen", "pen against pen")
SCANS, MIXED, PENS = range(3)
LEAST_AMOUNT, A_LINE = 1, 5  # average words
BANDS = ("a few words", "up to two lines", "two to five lines", "more than five lines")
BAND_EDGES = (A_LINE, 14, 35)  # average words, on the side with less writing
STRATA = (*BANDS, "block capitals", "digits", "Latin against Greek")
FEW_WORDS, IN_CAPITALS, IN_DIGITS, ACROSS_SCRIPTS = 0, *range(len(BANDS), len(STRATA))
RUNNING_TEXT = range(1, len(BANDS))


def band_of(amount: Floats) -> Ints:
    """The place in BANDS of each amount of writing, in average words."""
    return np.searchsorted(BAND_EDGES, amount)


def comparison_of(a: Profiles, b: Profiles) -> Ints:
    """(len(a), len(b)): each pair's place in COMPARISONS."""
    kinds = a.kinds[:, None] | b.kinds
    return np.select([kinds == SCAN, kinds == PEN], [SCANS, PENS], MIXED)


def lesser_amount(a: Profiles, b: Profiles) -> Floats:
    """(len(a), len(b)): the writing on the shorter side of each pair, in average words."""
    return np.minimum(a.amount[:, None], b.amount)


def either_in(writing: int, a: Profiles, b: Profiles) -> Bools:
    return (a.writing == writing)[:, None] | (b.writing == writing)


def across_scripts(a: Profiles, b: Profiles) -> Bools:
    """Greek on one side alone. No other pair of scripts is compared."""
    return (a.writing == GREEK)[:, None] != (b.writing == GREEK)


def stratum_of(a: Profiles, b: Profiles) -> Ints:
    """(len(a), len(b)): each pair's place in STRATA."""
    band = band_of(lesser_amount(a, b))
    across = across_scripts(a, b) & (band != FEW_WORDS)
    special = [either_in(DIGITS, a, b), either_in(CAPITALS, a, b), across]
    return np.select(special, [IN_DIGITS, IN_CAPITALS, ACROSS_SCRIPTS], band)

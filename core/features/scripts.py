"""Which script some writing is in: the one rule for reading it, ordering it and weighing it."""

import numpy as np

from core.arrays import Floats, Ints
from core.network import SCRIPTS

LATIN, GREEK, ARABIC, OTHER = range(len(SCRIPTS))
# The words of a script that the reader never saw scatter among those that it knows.
LEAST_SHARE = 0.6


def script_of(amounts: Floats) -> Ints:
    """The place in SCRIPTS, from (..., SCRIPTS) amounts of writing that were read as each."""
    clear = amounts.max(axis=-1) >= LEAST_SHARE * amounts.sum(axis=-1)
    return np.where(clear, amounts.argmax(axis=-1), OTHER)

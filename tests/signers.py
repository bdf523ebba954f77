"""Synthetic signatures for the tests."""

from functools import cache

import numpy as np

from core.document import PageSetup
from core.signatures.locate import find_signatures
from core.signatures.pairs import describe
from core.simulation.signatures import scan_of, sign

NAMES = {3: "Sam Specimen", 8: "J. Dummy"}


@cache
def signing(number, kind="scan", signer=3, imitated=False):
    """The scan and the pen record of one number are the same signing."""
    rng = np.random.default_rng([signer, number, imitated])
    pen = sign(NAMES.get(signer, "Pat Pattern"), signer, rng, imitated)
    return scan_of(pen, rng) if kind == "scan" else pen


def described(page, setup=None):
    (place,) = find_signatures(page, setup or PageSetup())
    return describe(place.signature)


@cache
def known(number, kind="scan", signer=3, imitated=False):
    return described(signing(number, kind, signer, imitated))

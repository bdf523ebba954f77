"""The one table of policies. Each limits the level that is suggested, and none changes the LR."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.evidence.scale import level_of


@dataclass(frozen=True)
class Limit:
    """Results store these values: add fields with defaults, and rename none."""

    name: str
    lowest: int  # levels on the nine-point scale
    highest: int
    reason: str


ENDS = Limit(
    "ends of the scale", -3, 3, "Identification and elimination are for the examiner alone."
)
SIMULATED_DISGUISE = Limit(
    "simulated disguise",
    -2,
    4,
    "The model was validated on simulated disguise only, and a writer who changed their letter "
    "forms could give such a result.",
)
STAND_INS = Limit(
    "scan against pen",
    -2,
    2,
    "Scan against pen was calibrated on pen data rendered as scans. Too few writers have been "
    "seen on both real paper and a real tablet.",
)
LITTLE_WRITING = Limit(
    "a few words, capitals or digits",
    -1,
    1,
    "Such writing shows few habits, and was validated on few texts and partly on words that were "
    "put together from single letters.",
)
TWO_SCRIPTS = Limit(
    "Latin against Greek",
    -1,
    2,
    "The two scripts share only some letter forms, and the pair was validated on one collection.",
)
UNTRIED_MEDIUM = Limit(
    "script untried in this medium",
    -1,
    1,
    "This script was validated on paper or from a pen, but not in this kind of comparison.",
)
DISGUISE_OR_IMITATION = Limit(
    "disguise or imitation",
    -1,
    4,
    "A signer who disguises their own signature departs from it as an imitator does, and "
    "difference alone cannot tell the two apart.",
)
SIMPLE_SIGNATURE = Limit(
    "simple signature",
    0,
    0,
    "The signature is so simple that it would be easy to imitate, and one stray stroke makes a "
    "genuine one differ.",
)
FEW_KNOWNS = Limit(
    "few knowns",
    -1,
    1,
    "Fewer than five known signatures show too little of how much the signer varies.",
)
CROSSED_BY_PRINT = Limit(
    "crossed by print",
    0,
    1,
    "Much of the signature runs through print, where its line cannot be followed surely. That "
    "alone can make it differ.",
)
COARSE_SIGNATURE = Limit(
    "coarse signature",
    0,
    1,
    "The questioned signature, or most of the known ones, is scanned coarsely or in black and "
    "white alone. That can make a genuine signature differ, and can hide an imitator's tremor.",
)


def suggested_level(log10_lr: float | None, limits: Iterable[Limit]) -> int:
    """One step for each whole power of ten, kept within each of the limits that apply."""
    level = level_of(log10_lr)
    for limit in limits:
        level = max(limit.lowest, min(limit.highest, level))
    return level

"""Enrolled writers, and how well each primitive tells one of them from the others."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import erf

from core.arrays import Floats, Ints
from core.writers.primitives import Shapes, StrokeDistance, Take, describe, distances

FEWEST_TAKES = 3
FEWEST_PRIMITIVES = 8
FEWEST_CHARACTERS = 20  # in all of them together, and in a challenge that lists primitives
ENOUGH = f"{FEWEST_CHARACTERS} different characters, or {FEWEST_PRIMITIVES} different words"
NEAREST_TAKES = 2
NEAREST_RIVALS = 5
# The log distance of a similar stranger's takes from a writer's, measured on characters.
STRANGER = {"dtw": -0.35, "curvature": -1.6}
LEAST_GAP = 0.25  # between a writer's own log distance and a stranger's
PRIOR_SPREAD = 0.25  # of log distances; smooths the overlap, which a few takes often put at zero
MOST_POWER = 0.9
FLOOR = 0.02  # added to a distance before its logarithm

Enrolment = Mapping[str, Sequence[Take]]  # primitive -> its takes


def usable(enrolment: Enrolment) -> list[str]:
    """The primitives of which there are enough takes."""
    return sorted(text for text, takes in enrolment.items() if len(takes) >= FEWEST_TAKES)


def is_enough(primitives: Collection[str]) -> bool:
    """Whether a challenge can be made of these primitives."""
    return len(primitives) >= FEWEST_PRIMITIVES and len("".join(primitives)) >= FEWEST_CHARACTERS


class Roster:
    """Everyone who is enrolled. A primitive's takes are described when first needed."""

    def __init__(self, enrolments: Mapping[str, Enrolment], distance: StrokeDistance = "dtw"):
        self.enrolments = enrolments
        self.distance: StrokeDistance = distance
        self.writers = sorted(enrolments)
        self._described: dict[str, tuple[Shapes, Ints]] = {}

    def shapes(self, primitive: str) -> tuple[Shapes, Ints]:
        """Every take of the primitive, and the row in `writers` of each."""
        if primitive not in self._described:
            takes = [self.enrolments[writer].get(primitive, ()) for writer in self.writers]
            owners = np.repeat(np.arange(len(takes)), [len(own) for own in takes])
            self._described[primitive] = describe([take for own in takes for take in own]), owners
        return self._described[primitive]

    def log_distances(self, probes: Shapes, primitive: str) -> Floats:
        return np.log(distances(probes, self.shapes(primitive)[0], self.distance) + FLOOR)

    def by_writer(self, log_distances: Floats, primitive: str) -> Floats:
        """(probes, writers): the mean over each writer's nearest takes; infinite without any."""
        owners = self.shapes(primitive)[1]
        place = np.arange(len(owners)) - np.searchsorted(owners, owners)
        shape = (len(log_distances), len(self.writers), place.max() + NEAREST_TAKES)
        padded = np.full(shape, np.inf)
        padded[:, owners, place] = log_distances
        return _nearest(padded)

    def stranger(self, usual: float) -> float:
        return max(STRANGER[self.distance], usual + LEAST_GAP)

    def rival_level(self, by_writer: Floats, claimed: int, usual: float) -> Floats:
        """Each probe's log distance to the likest others. Strangers stand in where few are near."""
        strangers = np.full((len(by_writer), NEAREST_RIVALS), self.stranger(usual))
        return _nearest(np.hstack([np.delete(by_writer, claimed, 1), strangers]), NEAREST_RIVALS)


def _nearest(values: Floats, count: int = NEAREST_TAKES) -> Floats:
    return np.sort(values, axis=-1)[..., :count].mean(axis=-1)


def log_score(distance: Floats, usual: float, rival_level: Floats | float) -> Floats:
    """A take's distance from the claimed writer, beside the usual one and the rivals'.

    Lower is more like the writer. The limit keeps one slip of the pen from deciding.
    """
    return (distance - (usual + rival_level) / 2).clip(-1, 1)


@dataclass(frozen=True, eq=False)
class PowerTable:
    """One writer against each rival. The last rival stands for everyone who is not enrolled."""

    primitives: list[str]
    rivals: list[str]
    usual: Floats  # (primitives,), log distance of one of the writer's takes from the rest
    own_scores: Floats  # (primitives, samples), log scores of the writer's takes, each left out
    rival_scores: Floats  # (primitives, rivals, samples)

    @cached_property
    def power(self) -> Floats:
        """(primitives, rivals): one minus the overlap of two normal curves, within and between."""
        gap = self.rival_scores.mean(axis=-1) - self.own_scores.mean(axis=-1)[:, None]
        spread = _smoothed(self.own_scores)[:, None] + _smoothed(self.rival_scores)
        return erf(gap / spread / np.sqrt(2)).clip(0, MOST_POWER)


def _smoothed(scores: Floats) -> Floats:
    return np.sqrt((scores.var(axis=-1) + PRIOR_SPREAD**2) / 2)


def power_table(roster: Roster, writer: str) -> PowerTable:
    """How well each primitive tells this writer from each other one (Gupta's thesis, ch. 4)."""
    primitives = usable(roster.enrolments[writer])
    claimed = roster.writers.index(writer)
    rivals = [row for row in range(len(roster.writers)) if row != claimed]
    samples = max(len(roster.enrolments[writer][primitive]) for primitive in primitives)
    usuals, own_scores, rival_scores = [], [], []
    for primitive in primitives:
        shapes, owners = roster.shapes(primitive)
        own = np.flatnonzero(owners == claimed)
        found = roster.log_distances(shapes[own], primitive)
        found[np.arange(len(own)), own] = np.inf
        near = roster.by_writer(found, primitive)
        usual = float(near[:, claimed].mean())
        level = roster.rival_level(near, claimed, usual)
        scores = np.resize(log_score(near[:, claimed], usual, level), samples)
        stranger = scores + roster.stranger(usual) - usual
        theirs = log_score(_nearest(found.T), usual, float(level.mean()))
        each = [theirs[owners == rival] for rival in rivals]
        usuals.append(usual)
        own_scores.append(scores)
        rival_scores.append(
            [np.resize(s if len(s) else stranger, samples) for s in [*each, stranger]]
        )
    names = [*(roster.writers[rival] for rival in rivals), "anyone not enrolled"]
    return PowerTable(
        primitives, names, np.array(usuals), np.array(own_scores), np.array(rival_scores)
    )

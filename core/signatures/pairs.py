"""Signatures made ready to compare, and all the distances between two of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats
from core.ink.frame import transform, turning
from core.signatures.copies import overlay
from core.signatures.measures import complexity, tremor
from core.signatures.motion import Motion, motion_distances, motion_of
from core.signatures.pace import apparent_pace
from core.signatures.shape import Shape, differences, shape_of
from core.signatures.signature import Signature

LEAST = 1e-3  # of any distance, so that each has a logarithm


@dataclass(frozen=True, eq=False)
class Described:
    signature: Signature
    paces: Floats  # see `apparent_pace`

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.signature, self.paces)

    @cached_property
    def motion(self) -> Motion | None:
        signature = self.signature
        return motion_of(signature.strokes, signature.to_frame[:2, :2])

    @cached_property
    def complexity(self) -> float:
        return complexity(self.signature)

    @cached_property
    def tremor(self) -> float | None:
        return tremor(self.signature)

    def turned(self, degrees: float) -> Described:
        turn, own = turning(degrees), self.signature
        xy = transform(turn, own.xy).astype(np.float32)
        return replace(self, signature=replace(own, xy=xy, to_frame=turn @ own.to_frame))


def describe(signature: Signature, half: int = 0) -> Described:
    """`half` names the network that judges its pace."""
    return Described(signature, apparent_pace(signature, half))


@dataclass(frozen=True, eq=False)
class Pair:
    own: Floats  # (keypoints, CHANNELS) of the first signature: see `differences`
    other: Floats  # and of the second
    form: Floats  # (CHANNELS,), the mean of both
    motion: Floats  # (2,): see `motion_distances`
    misfit: float  # see `Overlay`


class Distances:
    """Each pair is worked out once, and is the same whichever of the two is named first."""

    def __init__(self) -> None:
        self._known: dict[tuple[Described, Described], Pair] = {}

    def __call__(self, a: Described, b: Described) -> Pair:
        if (a, b) not in self._known:
            first, second = sorted((a, b), key=lambda each: each.signature.xy[:8].tobytes())
            pair = self._known[first, second] = _pair(first, second)
            self._known[second, first] = replace(pair, own=pair.other, other=pair.own)
        return self._known[a, b]


def _pair(a: Described, b: Described) -> Pair:
    laid = overlay(a.signature, b.signature)
    if laid.turned:
        a = a.turned(laid.turned)
    own, other = differences(a.shape, b.shape)
    motion = motion_distances(a.motion, b.motion) if a.motion and b.motion else np.full(2, np.nan)
    form = (own.mean(axis=0) + other.mean(axis=0)) / 2
    return Pair(own, other, form + LEAST, motion + LEAST, laid.misfit)

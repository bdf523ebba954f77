"""How far two signatures differ in form, point by point, once one is bent onto the other."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.arrays import Floats, Ints, thinned, unit_rows
from core.ink.frame import nearest_finder, transform
from core.ink.paths import neighbours
from core.signatures.signature import Signature, sampled, standardised

KEYPOINTS = 280
DIRECTIONS = 8
REACHES = (0.1, 0.22, 0.5)  # of the three descriptors, in the signature's frame
NEARNESS = (0.25, 1.0, 3.0, 8.0)  # the weight of squared distance, in each round of matching
KNOTS, BEND, STIFFNESS = 24, 0.7, 4.0
# How a point differs from its match: in the lines near it and further off; by how far it had to be
# bent, and what gap that left; and in the line's apparent pace and its heaviness.
CHANNELS = LETTERS, LAYOUT, BENDING, GAP, PACE, HEAVINESS = range(6)


@dataclass(frozen=True, eq=False)
class Shape:
    """A signature's keypoints, each with what lies around it."""

    rows: Ints  # of the signature's points
    xy: Floats  # (k, 2)
    direction: Floats  # (k, 2), the cosine and sine of twice the line's angle
    descriptors: Floats  # (REACHES, k, d), unit vectors
    basis: Floats  # (k, 3 + KNOTS), of the smooth warps: affine, then local
    line: Floats  # (k, 2), its apparent pace and its heaviness


def shape_of(signature: Signature, paces: Floats) -> Shape:
    """Descriptors are histograms of the line's direction on a ring, as in DAISY (Tola 2010)."""
    xy = signature.xy
    before, after = neighbours(signature.path, 2)
    along = (xy[after] - xy[before]) @ np.array([1, 1j])
    angle = 2 * np.angle(along)
    bins = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
    votes = np.exp(2.5 * (np.cos(angle[:, None] - bins) - 1)) * (along != 0)[:, None]
    rows = thinned(np.flatnonzero(along) if along.any() else np.arange(len(xy)), KEYPOINTS)
    keys = xy[rows]
    knots = _spread_out(keys, KNOTS)
    bumps = np.exp(-0.5 * squared_distances(keys, knots) / BEND**2)
    return Shape(
        rows,
        keys,
        np.column_stack([np.cos(angle), np.sin(angle)])[rows].astype(np.float32),
        np.stack([_descriptors(xy, votes, keys, reach) for reach in REACHES]),
        np.column_stack([keys, np.ones(len(keys)), bumps]),
        np.column_stack([paces[rows], _heaviness(signature, rows)]),
    )


def _heaviness(signature: Signature, rows: Ints) -> Floats:
    """The amount of ink, or the pen's pressure. It is standardised, so only its pattern counts."""
    points, strokes = signature.on_page[rows], signature.strokes
    if signature.kind == "scan":
        ink = cv2.GaussianBlur(signature.dark.astype(np.float32), (0, 0), 2)
        return standardised(sampled(ink, transform(signature.to_dark, points)))
    if any(stroke.pressure is None for stroke in strokes):
        return np.zeros(len(rows))
    nearest = nearest_finder(np.concatenate([stroke.xy for stroke in strokes]))(points)
    return standardised(np.concatenate([stroke.pressure for stroke in strokes])[nearest])


def _spread_out(xy: Floats, count: int) -> Floats:
    chosen, apart = [], np.hypot(*xy.T)
    for _ in range(count):
        chosen.append(xy[apart.argmax()])
        apart = np.minimum(apart if len(chosen) > 1 else np.inf, np.hypot(*(xy - chosen[-1]).T))
    return np.array(chosen)


def _descriptors(xy: Floats, votes: Floats, keys: Floats, reach: float) -> Floats:
    cell = reach / 4
    origin = xy.min(axis=0) - 2.5 * reach
    columns, rows = ((xy.max(axis=0) + 2.5 * reach - origin) / cell).astype(int) + 1
    x, y = np.rint((xy - origin) / cell).astype(int).T
    ring = np.append(0, np.exp(2j * np.pi * np.arange(8) / 8)) * reach
    around = keys[:, None] + np.column_stack([ring.real, ring.imag])
    where = ((around - origin) / cell).astype(np.float32)
    samples = []
    for vote in votes.T:
        image = np.bincount(y * columns + x, vote, rows * columns).astype(np.float32)
        blurred = cv2.GaussianBlur(image.reshape(rows, columns), (0, 0), 1.7)
        samples.append(cv2.remap(blurred, where, None, cv2.INTER_LINEAR))
    return unit_rows(np.sqrt(np.hstack(samples).clip(0)))


def squared_distances(a: Floats, b: Floats) -> Floats:
    """(len(a), len(b)), as one product of matrices."""
    left = np.column_stack([a, (a * a).sum(axis=1), np.ones(len(a))]).astype(np.float32)
    right = np.column_stack([-2 * b, np.ones(len(b)), (b * b).sum(axis=1)]).astype(np.float32)
    return left @ right.T


def differences(a: Shape, b: Shape) -> tuple[Floats, Floats]:
    """For each keypoint of `a`, and then of `b`, how far the other signature is from it.

    Each is (k, CHANNELS). Matching and bending alternate, as in Chui and Rangarajan (2003).
    """
    unlike = 1 - a.descriptors @ b.descriptors.transpose(0, 2, 1)
    guide = 0.5 * (unlike[1] + unlike[2])
    of_a, of_b = np.arange(len(a.xy)), np.arange(len(b.xy))
    stiffness = np.diag(np.r_[np.full(3, 1.0), np.full(KNOTS, STIFFNESS)])
    moved = a.xy
    for nearness in NEARNESS:
        cost = guide + np.float32(0.3 * nearness) * squared_distances(moved, b.xy)
        i, j = np.r_[of_a, cost.argmin(axis=0)], np.r_[cost.argmin(axis=1), of_b]
        trust = 1 / (1 + (cost[i, j] / (np.median(cost[i, j]) + 1e-6)) ** 2)
        weighted = a.basis[i].T * trust
        normal, pull = weighted @ a.basis[i] + stiffness / nearness, weighted @ (b.xy[j] - a.xy[i])
        moved = a.xy + a.basis @ np.linalg.solve(normal, pull)
    flat = a.xy + a.basis[:, :3] @ np.linalg.solve(normal[:3, :3], pull[:3])
    apart = squared_distances(moved, b.xy).clip(0)
    askew = 1 - a.direction @ b.direction.T
    cost = 0.5 * (unlike[0] + unlike[1]) + 2 * apart + 0.1 * askew
    i, j = np.r_[of_a, cost.argmin(axis=0)], np.r_[cost.argmin(axis=1), of_b]
    bending = np.hypot(*(flat[i] - b.xy[j]).T)
    line = np.abs(a.line[i] - b.line[j])
    found = np.column_stack([*unlike[1:, i, j], bending, np.sqrt(apart[i, j]), line]).clip(0)
    return found[: len(a.xy)].astype(np.float32), found[len(a.xy) :].astype(np.float32)

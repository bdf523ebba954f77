"""Training the networks that judge a signature's pace from its ink.

    python -m core.fitting.training.pace OUT.npz INDEX.csv...

A pen record gives the true speed, for itself and for the scan that shares its `sheet`. Signers who
are set aside are left out, and each network leaves out half of those who were imitated.
"""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.arrays import Floats, Image
from core.evaluation.dataset import Row, read_indexes
from core.evaluation.signatures import read_signature, unseen_halves
from core.fitting.training.layers import DEVICE, TorchLayers, on_device, optimise
from core.ink.frame import nearest_finder, scaling, shift, transform, turning
from core.ink.strokes import pen_speed
from core.signatures.copies import TRACED, overlay
from core.signatures.pace import HALVES, STRIDE, levelled, pace_network
from core.signatures.signature import Signature

STEPS, CROPS, SIDE = 7000, 32, 72
DRAWN_ALONE = 3  # one pen record in so many is used, where it has no scan
SCAN_ODDS = 3.0  # against a drawing of a pen record


class Example(NamedTuple):
    writer: str
    odds: float
    ink: Floats
    xy: Floats  # in its pixels
    log_speed: Floats


def examples(rows: Sequence[Row]) -> Iterator[Example]:
    scans = {(row.writer, row.sheet): row for row in rows if row.exhibit().kind == "scan"}
    pens = [row for row in rows if scans.get((row.writer, row.sheet)) is not row]
    for number, row in enumerate(pens):
        twin = scans.get((row.writer, row.sheet))
        if (twin or number % DRAWN_ALONE == 0) and (pen := read_signature(row)):
            yield _example(row, 1, pen, pen, np.eye(3))
            scan = twin and read_signature(twin)
            if scan and (laid := overlay(scan, pen)).misfit < TRACED:
                yield _example(row, SCAN_ODDS, scan, pen, laid.matrix)


def _example(row: Row, odds: float, seen: Signature, pen: Signature, to_pen: Floats) -> Example:
    samples = transform(pen.to_frame, np.concatenate([stroke.xy for stroke in pen.strokes]))
    speed = np.concatenate([pen_speed(stroke) for stroke in pen.strokes]) / pen.page_units
    nearest = nearest_finder(samples)(transform(to_pen, seen.xy))
    xy = transform(seen.to_dark, seen.on_page)
    return Example(row.writer, odds, levelled(seen.dark), xy, np.log(speed[nearest] + 0.5))


def _crop(example: Example, rng: np.random.Generator) -> tuple[Image, Image, Image]:
    """A piece as another pen and scanner might give it, with each cell's log speed and weight."""
    zoom, middle = np.exp(rng.normal(0, 0.12)), example.xy[rng.integers(len(example.xy))]
    turn = turning(rng.normal(0, 15), rng.random() < 0.3)
    to_crop = shift(SIDE / 2, SIDE / 2) @ scaling(zoom) @ turn @ shift(*-middle)
    ink: Image = cv2.warpAffine(example.ink, to_crop[:2], (SIDE, SIDE))
    if rng.random() < 0.5:
        ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.4, 1.1))
    if rng.random() < 0.4:
        grain = 1 + rng.uniform(0, 0.15) * rng.standard_normal(ink.shape, np.float32)
        hardened = (ink * grain - rng.uniform(0.15, 0.45)) * rng.uniform(2, 8) + 0.5
        ink = hardened.clip(0, 1) * (ink > 0.05)
    side = SIDE // STRIDE
    cells = np.rint(transform(to_crop, example.xy) / STRIDE).astype(int)
    inner = ((cells >= 1) & (cells < side)).all(axis=1)
    cell = cells[inner] @ (1, side)
    counts = np.bincount(cell, None, side**2)
    speeds = np.bincount(cell, example.log_speed[inner], side**2) / counts.clip(1) + np.log(zoom)
    return ink * rng.uniform(0.8, 1.15), speeds, counts.clip(0, 6)


def _loss(net: TorchLayers, half: int, pool: list[Example], rng: np.random.Generator) -> Tensor:
    odds = np.array([example.odds for example in pool])
    crops = (_crop(pool[n], rng) for n in rng.choice(len(pool), CROPS, p=odds / odds.sum()))
    ink, speeds, weights = (on_device(each, np.float32) for each in zip(*crops, strict=True))
    with torch.autocast(DEVICE.type, torch.bfloat16):
        found = pace_network(net, half, ink[:, None])
    wrong = functional.smooth_l1_loss(found.float().flatten(1), speeds, reduction="none", beta=0.5)
    return (wrong * weights).sum() / weights.sum()


def train(rows: Sequence[Row]) -> dict[str, Floats]:
    unseen = unseen_halves(rows)
    weights: dict[str, Floats] = {}
    made = list(examples([row for row in rows if not row.set_aside]))
    for half in range(HALVES):
        torch.manual_seed(half)
        net, pool = TorchLayers(), [each for each in made if unseen.get(each.writer) != half]
        optimise(net, partial(_loss, net, half, pool, np.random.default_rng(half)), STEPS)
        weights |= net.weights("pace")
    return weights


if __name__ == "__main__":
    out, *indexes = map(Path, sys.argv[1:])
    np.savez(out, allow_pickle=False, **train(read_indexes(indexes)))

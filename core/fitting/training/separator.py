"""Training the network that tells handwriting from other marks.

    python -m core.fitting.training.separator FONTS OUT.npz INDEX.csv...

The indexes list clean handwriting. Writers of the unseen fold are left out.
"""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.arrays import Image
from core.document import PageSetup
from core.evaluation.dataset import UNSEEN_FOLD, Row, read_index, true_words
from core.exhibit import Page, PenPage, ScanPage, Stroke
from core.fitting.training.composed import HEIGHT, Pool, composed
from core.fitting.training.layers import DEVICE, TorchLayers, on_device
from core.fitting.training.made_up import is_alphabet, spelt_out
from core.ink.clean import darkness, ink_mask, writing_height
from core.ink.draw import draw_strokes
from core.ink.measure import page_units
from core.ink.separate import HANDWRITING
from core.ink.trace import trace_page
from core.network import ink_separator
from core.simulation.clutter import typeset
from core.simulation.synthesis import write_text

STEPS, CROPS = 36_000, 8
SETTLED = 0.7  # the share of the steps after which batch statistics are frozen
MOST_OF_A_COLLECTION = 160  # files
SYNTHETIC_WRITERS = 30  # the sample cases are written by their like
LOST_WRITING = 1.5  # handwriting that is left out costs this much more than clutter that is kept


def _writing(page: Page, rng: np.random.Generator) -> Image | None:
    if isinstance(page, ScanPage):
        dark = darkness(page.grey, 48)
        height = writing_height(ink_mask(dark))
    else:
        zoom = 2 * HEIGHT / page_units(trace_page(page, PageSetup()))
        strokes = [Stroke(stroke.xy) for stroke in page.strokes]
        dark, height = ~draw_strokes(strokes, zoom, rng.uniform(3, 8))[0], 2 * HEIGHT
    if not height:
        return None
    zoom = HEIGHT / height
    dark = cv2.resize(dark, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    dark = cv2.convertScaleAbs(dark, alpha=255 / np.quantile(dark[dark > 20], 0.97))
    left, top, columns, rows = cv2.boundingRect((dark > 100).view(np.uint8))
    return np.pad(dark[top : top + rows, left : left + columns], 8)


def pool_of(collections: Sequence[Sequence[Row]], fonts: Path) -> Pool:
    """Real scans count twice as much as pen data that is drawn."""
    rng, writing = np.random.default_rng(0), []
    odds: list[float] = []
    text = "Pack my box with five dozen liquor jugs, and send it by the first quiet train. " * 3
    for rows in collections:
        chosen = [rows[n] for n in rng.permutation(len(rows))[:MOST_OF_A_COLLECTION]]
        for row in chosen:
            page = row.exhibit().pages[0]
            if isinstance(page, PenPage) and (truth := true_words(row)) and is_alphabet(truth):
                page, _ = spelt_out(
                    page, truth, text.replace(",", "").replace(".", "").split(), len(odds)
                )
            if (found := _writing(page, rng)) is not None:
                real = isinstance(page, ScanPage) and not row.rendered
                writing.append(found)
                odds.append((1 + real) * min(1, found.size / 2e5) ** 0.5 / len(chosen))
    for seed in range(SYNTHETIC_WRITERS):
        if (found := _writing(write_text(text, 1000 + seed, rng), rng)) is not None:
            writing.append(found)
            odds.append(0.5 / SYNTHETIC_WRITERS)
    files = sorted(fonts.glob("*.[ot]tf"))
    return Pool(
        writing,
        np.array(odds) / sum(odds),
        [typeset(font, (560, 900), rng) for font in files for _ in range(4)],
        [typeset(font, (400, 900), rng, capitals=True) for font in files],
    )


def _batches(pool: Pool, rng: np.random.Generator) -> Iterator[list[Tensor]]:
    """Composing a crop takes as long as learning from it, so each is used about twice."""
    recent = deque((composed(pool, rng) for _ in range(40 * CROPS)), maxlen=300 * CROPS)
    while True:
        crops = [recent[n] for n in rng.integers(len(recent), size=CROPS // 2)]
        crops += [composed(pool, rng) for _ in range(CROPS // 2)]
        recent.extend(crops[CROPS // 2 :])
        # Pages arrive mirrored, upside down and sideways too.
        flips, sideways = np.where(rng.random((CROPS, 2)) < 0.1, -1, 1), rng.random() < 0.1
        batch = []
        for arrays in zip(*crops, strict=True):
            stack = np.array(
                [a[::down, ::across] for a, (down, across) in zip(arrays, flips, strict=True)]
            )
            batch.append(on_device(stack.swapaxes(1, 2) if sideways else stack))
        yield batch


def _losses(net: TorchLayers, seen: Tensor, colour: Tensor, kind: Tensor) -> Tensor:
    """Only ink counts, and a crop full of bold print counts little more than a line of pencil."""
    with torch.autocast(DEVICE.type, torch.bfloat16):
        fine, coarse = ink_separator(net, seen.movedim(-1, 1), colour.movedim(-1, 1))
    written = kind == HANDWRITING
    care = (seen[..., 0] - 0.04).clamp(0, 0.2) * seen[..., 1]
    care = care / (care.sum((1, 2), keepdim=True) + 30).sqrt()
    care = care * torch.where(written, LOST_WRITING, 1)
    wrong = functional.binary_cross_entropy_with_logits(
        functional.pixel_shuffle(fine.float(), 2)[:, 0], written.float(), care, reduction="sum"
    )
    misnamed = functional.cross_entropy(coarse.float(), kind[:, ::4, ::4].long(), reduction="none")
    return torch.stack([wrong, 8 * (misnamed * care[:, ::4, ::4]).sum()]) / care.sum()


def training_steps(net: TorchLayers, pool: Pool, steps: int) -> Iterator[Tensor]:
    """Train, giving each step's losses. Muon (Jordan et al. 2024) moves the inner kernels."""
    torch.manual_seed(0)
    batches = _batches(pool, np.random.default_rng(0))
    _losses(net, *next(batches))  # makes the layers
    kernels = [p for p in net.parameters() if p.ndim == 4]
    matrices = [kernel.data.movedim(1, -1).view(len(kernel), -1) for kernel in kernels]
    optimisers = [
        torch.optim.Muon(matrices, 4e-3, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([p for p in net.parameters() if p.ndim < 4], 4e-3, weight_decay=0),
    ]
    for step in range(steps):
        if step == int(steps * SETTLED):
            net.eval()  # the statistics of so few crops are noisy, and a page is run without them
        net.zero_grad()
        losses = _losses(net, *next(batches))
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 2)
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = cast(Tensor, kernel.grad).movedim(1, -1).reshape(matrix.shape)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 3e-3 * min((step + 1) / 100, 1 - step / steps)
            optimiser.step()
        yield losses.detach()


if __name__ == "__main__":
    fonts, out, *indexes = map(Path, sys.argv[1:])
    listed = [[row for row in read_index(index) if row.fold != UNSEEN_FOLD] for index in indexes]
    net = TorchLayers()
    for _ in training_steps(net, pool_of(listed, fonts), STEPS):
        pass
    np.savez(out, allow_pickle=False, **net.weights("separator."))

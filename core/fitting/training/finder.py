"""Training the network that finds words and tells which way up a page lies."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.arrays import Bools, Floats, members
from core.fitting.training.layers import (
    TorchLayers,
    on_device,
    optimise,
    runs,
    splat,
)
from core.fitting.training.pages import Tracing, TrainingPage, reflowed
from core.ink.frame import turning
from core.ink.paths import ink_lengths, tangents
from core.network import FINDER_SCALE, FINDER_STRIDE, ORIENTATIONS, word_finder
from core.words.lines import body_of

CROPS, ROWS, COLUMNS = 12, 96, 256
SPINE_INSET = 0.17  # heights of the writing, at each end, so that close words' spines stay apart
TURNED_SHARE = 0.25
TRACINGS = 2  # of a page: as it is, and set anew in another pen


def _example(sheet: TrainingPage, tracing: Tracing, rng: np.random.Generator) -> Floats:
    """Rows of x, y, the offset to the word's spine, and ink length, which is 0 along a spine."""
    word = sheet.word[tracing.source]
    lengths = ink_lengths(tangents(tracing.xy, tracing.path))[word >= 0]
    xy, word = tracing.xy[word >= 0], word[word >= 0]
    if tracing is not sheet.tracings[0]:
        xy = reflowed(xy, word, rng)
    rows = [np.column_stack([xy, np.zeros_like(xy), lengths])]
    for points in filter(len, members(word, int(word.max()) + 1)):
        left, right, middle = body_of(xy[points])
        inset = min(SPINE_INSET, 0.4 * (right - left))
        x = np.linspace(left + inset, right - inset, int(14 * (right - left)) + 1)
        rows[0][points, 2] = np.clip(xy[points, 0], x[0], x[-1]) - xy[points, 0]
        rows[0][points, 3] = middle - xy[points, 1]
        rows.append(np.column_stack([x, np.full(len(x), middle), np.zeros((len(x), 3))]))
    return np.concatenate(rows).astype(np.float32)


def _shares(sheets: Sequence[TrainingPage]) -> Floats:
    """Truth counts for more than the finder's own guesses, and running text for more than lists."""
    names = [sheet.collection for sheet in sheets]
    _, collection, sizes = np.unique(names, return_inverse=True, return_counts=True)
    worth = [np.sqrt(len(s.texts) / 8) if s.texts and s.writer else 1 for s in sheets]
    return np.repeat(worth / sizes[collection] ** 0.6, TRACINGS)


def train_finder(sheets: Sequence[TrainingPage], steps: int) -> dict[str, Floats]:
    """The `finder.` weights."""
    torch.manual_seed(0)
    rng, net, shares = np.random.default_rng(0), TorchLayers(), _shares(sheets)
    examples = [
        _example(sheet, tracing, rng) for sheet in sheets for tracing in sheet.tracings[:TRACINGS]
    ]
    counts = np.array([len(rows) for rows in examples])
    starts, table = np.cumsum(counts) - counts, on_device(np.concatenate(examples))
    undo = np.array([turning(turn, mirrored)[:2, :2].T for mirrored, turn in ORIENTATIONS])

    def losses() -> Tensor:
        chosen = rng.choice(len(examples), CROPS, p=shares / shares.sum())
        lie = np.where(np.arange(CROPS) < TURNED_SHARE * CROPS, rng.integers(1, 8, CROPS), 0)
        matrices = undo[lie] @ _distortions(rng, turned=lie > 0)
        centres = table[on_device(starts[chosen] + rng.integers(counts[chosen])), :2]
        rows, crop = runs(starts[chosen], counts[chosen])
        points, matrix = table[rows], on_device(matrices, np.float32)[crop]
        xy = (matrix * (points[:, :2] - centres[crop])[:, None]).sum(2) * FINDER_SCALE
        x, y = xy[:, 0] + COLUMNS / 2, xy[:, 1] + ROWS / 2
        seen = torch.nonzero((x >= 0) & (y >= 0) & (x < COLUMNS - 2) & (y < ROWS - 2))[:, 0]
        x, y, crop, points, matrix = x[seen], y[seen], crop[seen], points[seen], matrix[seen]
        offsets = (matrix * points[:, None, 2:4]).sum(2)
        zoom = on_device(np.sqrt(np.abs(np.linalg.det(matrices))), np.float32)[crop]
        image = splat(x, y + crop * ROWS, points[:, 4] * zoom * FINDER_SCALE, CROPS * ROWS, COLUMNS)
        image = image.view(CROPS, 1, ROWS, COLUMNS)
        maps, lie_logits = word_finder(net, image.to(memory_format=torch.channels_last))
        cell = crop, (y / FINDER_STRIDE).round().long(), (x / FINDER_STRIDE).round().long()
        lies = on_device(lie)
        inked = functional.avg_pool2d(image, 16)[:, 0]
        wrong_lie = functional.cross_entropy(
            lie_logits, lies[:, None, None].expand_as(inked), reduction="none"
        )
        word_losses = _word_losses(maps, cell, points[:, 4] > 0, offsets, lies == 0)
        return torch.stack([*word_losses, 0.2 * (wrong_lie * inked).sum() / inked.sum()])

    optimise(net, losses, steps)
    return net.weights("finder.")


def _distortions(rng: np.random.Generator, turned: Bools) -> Floats:
    size = np.exp(rng.normal(0, np.where(turned, 0.3, 0.2)))
    width, shear = np.exp(rng.normal(0, 0.17, CROPS)), rng.normal(0, 0.25, CROPS)
    tilt = rng.normal(0, np.where(turned, 0.1, 0.025))
    return (
        np.array([[width, shear], [tilt, np.ones(CROPS)]]).transpose(2, 0, 1) * size[:, None, None]
    )


def _word_losses(
    maps: Tensor, cell: tuple[Tensor, ...], is_ink: Tensor, offsets: Tensor, upright: Tensor
) -> list[Tensor]:
    spines = torch.zeros_like(maps[:, 0]).index_put_(cell, (~is_ink).float(), accumulate=True)
    spines = functional.max_pool2d(spines.clamp(max=1), (3, 1), 1, (1, 0))
    # The gaps between words are a small part of the page, and all that matters.
    gaps = functional.max_pool2d(spines, (1, 7), 1, (0, 3)) - spines
    care = (1 + 3 * gaps + spines) * upright[:, None, None]
    spine_loss = functional.binary_cross_entropy_with_logits(maps[:, 0], spines, care)
    misses = functional.smooth_l1_loss(
        maps.permute(0, 2, 3, 1)[cell][:, 1:], offsets, beta=0.1, reduction="none"
    )
    counted = is_ink & upright[cell[0]]
    return [4 * spine_loss, 2 * (misses.sum(1) * counted).sum() / counted.sum()]

"""The small networks that read scans and centre lines.

Each is written once, against `Layers`. NumPy runs them here, and PyTorch trains them in
`core.fitting.training`.
"""

import string
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Floats

Weights = Mapping[str, Floats]

FINDER_SCALE = 13  # pixels to the height of the writing
FINDER_STRIDE = 2
FINDER_MULTIPLE = 16  # the image's sides are multiples of this
# The ways a page can lie, as (mirrored, degrees clockwise) that would set it right.
ORIENTATIONS = [(mirrored, turn) for mirrored in (False, True) for turn in (0, 90, 180, 270)]

SEPARATOR_MULTIPLE = 32
WORD_PARTS = 5  # a word's identity is pooled over this many parts, left to right
TRAITS = ("print", "capitals", "digits")
SCRIPTS = ("latin", "greek", "arabic", "other")

CELL = 4  # pixels of normalised writing, for each of which the reader names a letter or none
ACCENTS = "\u0300\u0301\u0302\u0303\u0306\u0308\u0309\u031b\u0323\u0327"
ALPHABET = " " + string.digits + string.ascii_letters + "đĐ" + ACCENTS  # the first is CTC's blank


def widened(weights: Weights) -> dict[str, Floats]:
    """Stored weights, which are narrow to keep the file small, as they are computed with."""
    return {name: array.astype(np.float32) for name, array in weights.items()}


class Layers(Protocol):
    def conv(self, name: str, x: Any, channels: int, size: int = 3, stride: int = 1) -> Any:
        """Convolution with zero padding, then ReLU."""

    def with_neighbours(self, x: Any) -> Any:
        """Each row of a matrix between the one before it and the one after."""

    def linear(self, name: str, x: Any, channels: int) -> Any:
        """An affine map of the channels of an image, or of the rows of a matrix."""

    def dense(self, name: str, x: Any, channels: int) -> Any:
        """An affine map of the rows of a matrix, then ReLU."""

    def doubled(self, x: Any) -> Any:
        """Twice the height and width, by repetition."""


def word_finder(net: Layers, ink: Any) -> tuple[Any, Any]:
    """A page -> (logit of a word's spine, x and y offsets to it), and orientation logits."""
    half = net.conv("finder.half", ink, 16, size=5, stride=2)
    quarter = net.conv("finder.quarter", half, 40, stride=2)
    eighth = net.conv("finder.eighth", quarter, 64, stride=2)
    eighth = eighth + net.conv("finder.eighth2", eighth, 64)
    context = net.conv("finder.context", eighth, 96, stride=2)
    for layer in range(3):
        context = context + net.conv(f"finder.context{layer}", context, 96)
    x = context
    for name, skip, channels in ("8", eighth, 64), ("4", quarter, 40), ("2", half, 16):
        x = net.doubled(net.linear(f"finder.up{name}", x, channels)) + skip
        x = net.conv(f"finder.merge{name}", x, channels)
    return net.linear("finder.out", x, 3), net.linear("finder.lie", context, len(ORIENTATIONS))


def ink_separator(net: Layers, dark: Any, chroma: Any) -> tuple[Any, Any]:
    """A scan's contrasts, and its chroma at half the size -> logits of handwriting, and of kinds.

    The first has four channels at half the size, one for each pixel of a 2 x 2 cell. The second
    has a channel for each of `core.ink.separate.KINDS`, at a quarter of the size. It is a U-Net
    (Ronneberger et al. 2015), and needs sides that are multiples of SEPARATOR_MULTIPLE.
    """
    half = net.conv("separator.half", dark, 16, size=5, stride=2)
    half = half + net.linear("separator.chroma", chroma, 16)
    skips, x = [], half
    for name, channels, repeats in ("4", 24, 0), ("8", 48, 1), ("16", 64, 2), ("32", 128, 2):
        x = net.conv(f"separator.down{name}", x, channels, stride=2)
        for layer in range(repeats):
            x = x + net.conv(f"separator.context{name}_{layer}", x, channels)
        skips.append((name, x, channels))
    for name, skip, channels in skips[-2::-1]:
        x = net.doubled(net.linear(f"separator.up{name}", x, channels)) + skip
        x = net.conv(f"separator.merge{name}", x, channels)
    fine = net.doubled(net.linear("separator.up2", x, 16)) + half
    fine = net.conv("separator.merge2", fine, 16, size=1)
    return net.linear("separator.out", fine, 4), net.linear("separator.kind", x, 5)


def stroke_features(net: Layers, keypoints: Any) -> Any:
    """The descriptors of each keypoint of ink -> what the word reader's two branches share."""
    return net.dense("reader.strokes", keypoints, 256)


def letter_features(net: Layers, strokes: Any) -> Any:
    """What is written at each keypoint."""
    return net.dense("reader.local", strokes, 160)


def hand_features(net: Layers, strokes: Any) -> Any:
    """How it is written. Their mean over some writing is its writer embedding."""
    return net.dense("reader.hand", net.dense("reader.habit", strokes, 160), 384)


def cell_reader(net: Layers, cells: Any, in_word: Any) -> tuple[Any, Any]:
    """Letter features summed in each CELL of a row of words -> their context, and letter logits.

    `in_word` is 0 in the cell between two words, so that neither affects the other.
    """
    context = net.dense("reader.context", net.with_neighbours(cells), 176) * in_word
    for layer in range(2):
        wider = net.dense(f"reader.context{layer}", net.with_neighbours(context), 176)
        context = context + wider * in_word
    return context, net.linear("reader.letters", context, len(ALPHABET))


def part_shares(place: Floats) -> Floats:
    """How much a cell this far along its word (0 to 1) counts in each of the WORD_PARTS."""
    middles = (np.arange(WORD_PARTS) + 0.5) / WORD_PARTS
    return np.exp(-(((place[..., None] - middles) * WORD_PARTS / 0.7) ** 2))


def word_identity(net: Layers, parts: Any) -> Any:
    """The context pooled over each of a word's parts -> a vector, alike for the same word."""
    return net.linear("reader.identity", net.dense("reader.word", parts, 320), 96)


def word_traits(net: Layers, hand: Any) -> Any:
    """The mean hand features of a word or more -> logits of TRAITS, and then of SCRIPTS."""
    look = net.dense("reader.look", hand, 128)
    return net.linear("reader.traits", look, len(TRAITS) + len(SCRIPTS))


def uprightness(net: Layers, keypoints: Any) -> Any:
    """The descriptors of each keypoint of ink -> a logit that is higher where it lies upright."""
    hidden = net.dense("upright.second", net.dense("upright.first", keypoints, 128), 64)
    return net.linear("upright.out", hidden, 1)[:, 0]


class NumpyLayers:
    """Runs fitted weights on one (height, width, channels) image."""

    BLOCK = 400_000  # floats of patches at a time, so that they stay in the processor's cache

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def conv(self, name: str, x: Floats, channels: int, size: int = 3, stride: int = 1) -> Floats:
        kernel, reach = self.weights[f"{name}.kernel"], size // 2
        padded = np.pad(x, ((reach, reach), (reach, reach), (0, 0)))
        patches = sliding_window_view(padded, (size, size, x.shape[2]))[::stride, ::stride, 0]
        rows, columns = patches.shape[:2]
        out = np.empty((rows, columns, channels), np.float32)
        step = max(1, self.BLOCK // (columns * len(kernel)))
        for row in range(0, rows, step):
            block = out[row : row + step].reshape(-1, channels)
            np.matmul(patches[row : row + step].reshape(-1, len(kernel)), kernel, out=block)
            block += self.weights[f"{name}.bias"]
            np.maximum(block, 0, out=block)
        return out

    def with_neighbours(self, x: Floats) -> Floats:
        return np.hstack([np.roll(x, 1, axis=0), x, np.roll(x, -1, axis=0)])

    def linear(self, name: str, x: Floats, channels: int) -> Floats:
        rows = x.reshape(-1, x.shape[-1]) @ self.weights[f"{name}.kernel"]
        return (rows + self.weights[f"{name}.bias"]).reshape(*x.shape[:-1], channels)

    def dense(self, name: str, x: Floats, channels: int) -> Floats:
        return np.maximum(self.linear(name, x, channels), 0)

    def doubled(self, x: Floats) -> Floats:
        return x.repeat(2, axis=0).repeat(2, axis=1)

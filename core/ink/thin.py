"""Thinning a mask to lines one pixel wide (Guo and Hall, 1989).

The result is that of `skimage.morphology.thin`. Only inked pixels are visited, which on a page,
mostly paper, is some thirty times faster: see `benchmarks/comparing.py`.
"""

import numpy as np

from core.arrays import Bools, Image, Ints

# A pixel's eight neighbours as the bits of one byte, anticlockwise from the east.
_AROUND = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]
_BITS = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(bool)
NEIGHBOUR_COUNT = _BITS.sum(axis=1)


def _removable(bits: Bools) -> Bools:
    sides, corners = bits[:, ::2], bits[:, 1::2]
    next_sides = np.roll(sides, -1, axis=1)
    crossings = (~sides & (corners | next_sides)).sum(axis=1)
    spread = np.minimum((sides | corners).sum(axis=1), (corners | next_sides).sum(axis=1))
    sheltered = (bits[:, 1] | bits[:, 2] | ~bits[:, 7]) & bits[:, 0]
    return (crossings == 1) & (spread >= 2) & (spread <= 3) & ~sheltered


_PASSES = _removable(_BITS), _removable(np.roll(_BITS, 4, axis=1))


def neighbourhoods(mask: Image, pixels: Ints) -> Image:
    """The byte of neighbours of each of `pixels`, which are flat indices off the border."""
    flat, codes = mask.ravel(), np.zeros(len(pixels), np.uint8)
    for bit, (down, right) in enumerate(_AROUND):
        codes |= flat.take(pixels + (down * mask.shape[1] + right)) << bit
    return codes


def thin(mask: Image, pixels: Ints) -> Ints:
    """Thin in place a 0/1 mask with a blank border and ink at `pixels`; return those left."""
    before = -1
    while len(pixels) != before:
        before = len(pixels)
        for removable in _PASSES:
            gone = removable.take(neighbourhoods(mask, pixels))
            mask.ravel()[pixels[gone]] = 0
            pixels = pixels[~gone]
    return pixels

"""Cutting words into letters, or pieces of that size, for where whole words seldom recur."""

import cv2
import numpy as np

from core.arrays import Floats, Ints
from core.ink.normalise import Normalised

NARROWEST = 7  # pixels of normalised writing


def pieces_of(words: Normalised, word: Ints, lengths: Floats, letter: Ints) -> Ints:
    """Each point's piece: the letter that was read there.

    An unread word, whose `letter` is -1, is cut where a vertical line meets least ink.
    """
    slots = words.widths.astype(int) + 4 * NARROWEST
    starts = np.cumsum(slots) - slots
    column = starts[word] + words.xy[:, 0].astype(int)
    profile = cv2.GaussianBlur(np.bincount(column, lengths)[None], (13, 1), 1.8)
    lowest = cv2.erode(profile, np.ones((1, 2 * NARROWEST + 1), np.uint8))
    is_cut = (profile == lowest)[0]
    is_cut[starts[starts < len(is_cut)]] = True
    within = np.where(letter < 0, np.cumsum(is_cut)[column], letter)
    return np.unique(word * (within.max() + 1) + within, return_inverse=True)[1]

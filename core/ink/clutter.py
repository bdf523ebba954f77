"""Punch holes and the dark borders that a scanner leaves."""

import cv2
import numpy as np

from core.arrays import Image

BLACK = 0.45  # of the paper's brightness
WIDEST_BORDER = 0.04  # of the page: anything wider is taken for dark paper, and holds no ink
SHORTEST_BORDER = 0.04
HOLE_DIAMETERS = (0.012, 0.07)


def holes_and_borders(grey: Image) -> Image:
    """A mask of them, a little generous."""
    side = max(grey.shape)
    black = (grey < BLACK * np.quantile(grey[::8, ::8], 0.9)).view(np.uint8)
    found = np.zeros_like(black)
    depth = int(WIDEST_BORDER * side) + 1
    along = np.ones((1, int(SHORTEST_BORDER * side) | 1), np.uint8)
    for turns in range(4):
        from_edge = np.minimum.accumulate(np.rot90(black, turns)[:depth])
        np.rot90(found, turns)[:depth] |= cv2.morphologyEx(from_edge, cv2.MORPH_OPEN, along)

    smallest, largest = max(14, HOLE_DIAMETERS[0] * side), HOLE_DIAMETERS[1] * side
    core = np.ones((int(smallest / 2) | 1,) * 2, np.uint8)
    solid = cv2.morphologyEx(black, cv2.MORPH_OPEN, core)
    for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), radius = cv2.minEnclosingCircle(outline)
        is_round = cv2.contourArea(outline) > 0.8 * np.pi * radius**2
        if is_round and smallest < 2 * radius < largest and black[int(y), int(x)]:
            cv2.circle(found, (round(x), round(y)), round(1.1 * radius), 1, -1)
    return cv2.dilate(found, np.ones((7, 7), np.uint8))

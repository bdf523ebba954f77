"""Lifting what is handwritten on a page from its printed lines and text."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from core.area import corners, enclosing_box
from core.arrays import Bools, Floats, Image, Ints
from core.document import PageSetup
from core.exhibit import ScanPage
from core.ink.clean import darkness, ink_mask
from core.ink.frame import turning
from core.ink.rules import without_straight_rules
from core.ink.separate import HEIGHT, PRINT, separate
from core.ink.views import all_of, around, covered, inked_region, pixels_in, resized, warped

MOST_PIXELS = 4e6  # a page of A4 at 200 dpi
FEWEST_LETTERS = 6  # on one baseline and of one height, to be print
MOST_MARKS = 12_000  # that are searched for rows


@dataclass(frozen=True, eq=False)
class Lifted:
    dark: Image  # upright, and of the handwriting alone
    to_dark: Floats  # from the page
    rules: Image  # 1 where a printed line lay
    printed: Image  # 1 where print lay, and so where strokes may have gone with it


def lift(page: ScanPage, setup: PageSetup) -> Lifted | None:
    """None if the examiner has left nothing visible. Ink in `setup.keeps` is never lifted out."""
    page = page.keeping([enclosing_box(area) for area in setup.keeps])
    region = whole = all_of(page.grey)
    if setup.crop:  # print and lines are known by how they run on
        outline = corners(setup.crop)
        region = around(outline, 1.5 * float(np.ptp(outline, axis=0).max()), whole)
    if min(region[2] - region[0], region[3] - region[1]) < 8:
        return None
    grey, to_dark = resized(page.grey, region, min(1, np.sqrt(MOST_PIXELS / pixels_in(region))))
    dark = darkness(grey, max(48, max(grey.shape) // 40))
    dark, to_dark = warped(dark, to_dark, turning(setup.rotation or 0, setup.mirrored), region)
    bare, rules = without_straight_rules(dark, float(np.clip(max(dark.shape) / 16, 24, 44)))
    bare, printed = _without_print(bare, rules)
    if setup.keeps:
        bare = np.where(covered(setup.keeps, to_dark, dark.shape), dark, bare)
    visible = 1 - covered(setup.masks, to_dark, dark.shape)
    if setup.crop:
        visible &= covered([setup.crop], to_dark, dark.shape)
    return Lifted(bare * visible, to_dark, rules, printed)


def _without_print(dark: Image, rules: Image) -> tuple[Image, Image]:
    """Rows of even letters show that there is print, and its size. The separator finds the rest.

    It is not asked about a bare signature, whose flourishes it can take for scribble.
    """
    mask = ink_mask(dark)
    marks: tuple[Any, ...] = cv2.connectedComponentsWithStats(mask)
    count, labels, stats, _ = marks
    ink = np.maximum(stats[:, cv2.CC_STAT_AREA], 1)
    gone = np.bincount(labels[rules > 0], minlength=count) > 0.9 * ink
    level, upright = _in_rows(stats[:, :4]), _in_rows(stats[:, [1, 0, 3, 2]])
    in_rows, height = (
        (level, stats[:, 3]) if level.sum() >= upright.sum() else (upright, stats[:, 2])
    )
    printed = np.zeros_like(dark)
    if in_rows.any():
        size = float(np.median(height[in_rows]))
        foreign, typeset = _separated(dark, size)
        in_rows &= np.bincount(labels[foreign], minlength=count) > 0.1 * ink
        foreign = (typeset | (foreign & _rows(dark, stats[in_rows], size))) & (labels > 0)
        share = np.bincount(labels[foreign], minlength=count) / ink
        letters = in_rows | ((share > 0.5) & (height < 2.5 * size))
        touched = foreign & _rows(dark, stats[in_rows], size) & ~letters[labels]
        printed = cv2.dilate((touched | letters[labels]).view(np.uint8), np.ones((4, 4), np.uint8))
        dark = dark * ((1 - printed) | _passing_strokes(mask & ~letters[labels], touched, size))
        gone |= letters
    gone[0] = True
    if gone[1:].any():
        dark = dark * cv2.dilate((~gone[labels]).view(np.uint8), np.ones((5, 5), np.uint8))
    return dark, printed


def _separated(dark: Image, size: float) -> tuple[Bools, Bools]:
    """What is not handwriting, and which of that is print. `size` is the print's height."""
    found = separate(resized(dark, all_of(dark), min(1, 0.6 * HEIGHT / size))[0], None)
    written, foreign, typeset = (
        cv2.resize(each * np.uint8(255), dark.shape[::-1])
        for each in (found.handwriting, found.foreign, found.foreign & (found.kind == PRINT))
    )
    return foreign > written, typeset > written


def _passing_strokes(mask: Image, touched: Bools, size: float) -> Image:
    """Runs of ink through the print that are too long and straight to be part of a letter."""
    strokes, reach = np.zeros_like(mask), int(min(size, 40))
    if touched.any():
        left, top, right, bottom = inked_region(
            touched.view(np.uint8), np.eye(3), 2 * reach, all_of(mask)
        )
        near, own = (
            cv2.dilate(mask[top:bottom, left:right], np.ones((2, 2), np.uint8)),
            strokes[top:bottom, left:right],
        )
        for angle in np.arange(16) * np.pi / 16:
            x, y = round(reach * np.cos(angle)), round(reach * np.sin(angle))
            run = np.zeros((2 * reach + 1,) * 2, np.uint8)
            cv2.line(run, (reach - x, reach - y), (reach + x, reach + y), 1)
            own |= cv2.morphologyEx(near, cv2.MORPH_OPEN, run)
    return strokes


def _rows(dark: Image, letters: Ints, size: float) -> Bools:
    """Where print may run on from these letters, under a stroke that joins it up."""
    rows, x, y = np.zeros(dark.shape, np.uint8), int(16 * size), int(0.5 * size)
    for left, top, columns, height, _ in letters.tolist():
        cv2.rectangle(rows, (left - x, top - y), (left + columns + x, top + height + y), 1, -1)
    return rows > 0


def _in_rows(boxes: Ints) -> Bools:
    """Which marks, given as left, top, width and height, stand in a row as type does."""
    left, top, width, height = boxes.T.astype(float)
    found = np.zeros(len(boxes), bool)
    letters = np.flatnonzero((height >= 5) & (width < 2.5 * height))
    letters = letters[letters > 0][:MOST_MARKS]
    letters = letters[np.argsort((top + height)[letters])]
    for start in range(0, len(letters), 300):
        own, near = letters[start : start + 300, None], letters[max(start - 300, 0) : start + 600]
        apart = np.abs(left[own] - left[near])
        play = np.maximum(1, 0.05 * height[own])
        alike = (
            (np.abs(height[own] - height[near]) <= play)
            & (np.abs((top + height)[own] - (top + height)[near]) <= play + 0.012 * apart)
            & (apart < 9 * height[own])
        )
        found[own[:, 0]] = alike.sum(axis=1) >= FEWEST_LETTERS
    return found

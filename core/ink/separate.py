"""Telling handwriting from every other mark on a scan, pixel by pixel."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from core.arrays import Bools, Box, Floats, Image, weighted_median
from core.ink.clean import FAINTEST_INK, darkness
from core.ink.repeats import repeats
from core.network import SEPARATOR_MULTIPLE, NumpyLayers, Weights, ink_separator, widened

WEIGHTS_FILE = Path(__file__).with_name("separator.npz")
KINDS = ("handwriting", "print", "show-through", "scribble", "other marks")
HANDWRITING, PRINT, SHOW_THROUGH, SCRIBBLE, OTHER = range(len(KINDS))
FAINTEST_PAGE = 60  # of 255: a page with nothing darker is not brightened any further
HEIGHT = 20  # pixels: the height of writing that the network is given, where there is a choice
TYPESET = 12.0  # the log odds against handwriting, where letters are surely repeated
REPEATED = (0.14, 0.25)  # shares of points that recur: the most of a hand, and the least of type
FROM_BEHIND = 5.0  # likewise, where a mark is as pale as the show-through on its page
SHOWING = 0.08  # of the handwriting: less show-through than this may be a faint word
TRAINED_SHARES = np.array(
    [0.49, 0.19, 0.04, 0.03, 0.24], np.float32
)  # of KINDS, as they were weighted
# How far a page can make each kind rarer, and commoner. Faint writing would feed show-through.
RAREST = np.exp(np.array([0, -2, -2, -2, 0], np.float32))
COMMONEST = np.exp(np.array([0, 0, 0, 2.5, 0], np.float32))
LINE_REACH = 20  # heights of the writing, over which repeats are counted
FEW_POINTS = 0.003  # for each cell: so few that they may recur by chance
CELL = 4  # pixels to a side, in the network's map of kinds
SMALLEST_MARK = 60  # pixels of firm ink, for a mark that was left out to be worth showing


@dataclass(frozen=True, eq=False)
class Separated:
    """Masks of 0 and 1, of the size of the image that was given."""

    handwriting: Image
    foreign: Image  # every other mark
    kind: Image  # of the foreign marks, as an index into KINDS
    firm: Image  # ink that is dark enough to catch the eye

    @property
    def crossed(self) -> Image:
        """Where print or show-through is near enough to touch a stroke."""
        text: Image = self.foreign & (self.kind <= SHOW_THROUGH)
        # The pale fringe of a stroke is left out too, and is no mark.
        text = cv2.morphologyEx(text, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        return cv2.dilate(text, np.ones((5, 5), np.uint8))

    @property
    def ruled(self) -> bool:
        """Whether there are enough marks that are no text for the writing to lie on lines."""
        others = cv2.countNonZero(self.foreign & (self.kind == OTHER))
        return others > 0.05 * cv2.countNonZero(self.handwriting)

    def marks(self) -> list[tuple[Box, str]]:
        """The foreign marks, a word or a line at a time, with their kinds."""
        found = []
        for kind in range(PRINT, len(KINDS)):
            own = self.foreign & (self.kind == kind) & (self.firm | (kind == SHOW_THROUGH))
            if cv2.countNonZero(own) < SMALLEST_MARK:
                continue
            joined = cv2.morphologyEx(own, cv2.MORPH_CLOSE, np.ones((3, HEIGHT // 2), np.uint8))
            stats = cv2.connectedComponentsWithStats(joined)[2][1:]
            for left, top, columns, rows, _ in stats[stats[:, 4] >= SMALLEST_MARK].tolist():
                found.append(((left, top, left + columns, top + rows), KINDS[kind]))
        return found


def levelled(dark: Image, darkest: float) -> Floats:
    """Darkness from 0 for paper to about 1 for the page's darkest ink."""
    return np.minimum(dark * np.float32(1 / max(darkest, FAINTEST_PAGE)), 1.5)


def contrasts(dark: Image, darkest: float) -> Image:
    """(rows, columns, 2): darkness against the page's darkest ink, and against the ink nearby.

    In the second, pencil has the same shapes as toner.
    """
    on_page = levelled(dark, darkest)
    nearby = cv2.blur(cv2.dilate(on_page, np.ones((7, 7), np.uint8)), (5, 5))
    return cv2.merge([on_page, on_page / (nearby + np.float32(0.12))])


def chroma(rgb: Image, dark: Image, darkest: float) -> Floats:
    """(rows / 2, columns / 2, 2): how much more red, and green, the ink takes out than blue."""
    half = cv2.resize(rgb, (dark.shape[1] // 2, dark.shape[0] // 2), interpolation=cv2.INTER_AREA)
    red, green, blue = (levelled(darkness(channel, 18), darkest) for channel in cv2.split(half))
    return 2 * np.dstack([red - blue, green - blue])


def separate(dark: Image, rgb: Image | None) -> Separated:
    """Sort the marks of an image whose writing is about HEIGHT pixels high.

    `dark` is its `darkness`, and `rgb` the same view in colour, at any size.
    """
    inked = dark > FAINTEST_INK
    darkest = float(np.quantile(dark[inked], 0.98)) if inked.any() else 0.0
    rows, columns = dark.shape
    more = [(0, -side % SEPARATOR_MULTIPLE) for side in dark.shape]
    padded = np.pad(dark, more)
    colour = np.zeros((len(padded) // 2, padded.shape[1] // 2, 2), np.float32)
    if rgb is not None:
        colour[: rows // 2, : columns // 2] = chroma(rgb, dark, darkest)
    seen = contrasts(padded, darkest)
    fine, coarse = ink_separator(NumpyLayers(_weights()), seen, colour)
    odds = fine.reshape(*fine.shape[:2], 2, 2).swapaxes(1, 2).reshape(padded.shape)
    chances = np.exp(coarse - coarse.max(axis=2, keepdims=True)) + 1e-4
    chances /= chances.sum(axis=2, keepdims=True)
    ink: Image = cv2.resize(seen, chances.shape[1::-1], interpolation=cv2.INTER_AREA)[..., 1]
    rivals = chances[..., PRINT:].sum(axis=2)
    chances *= _commonness(chances, ink)
    shift = np.log(rivals / chances[..., PRINT:].sum(axis=2))
    chances /= chances.sum(axis=2, keepdims=True)
    is_text = chances[..., [HANDWRITING, PRINT, SCRIBBLE]].sum(axis=2)
    odds += cv2.resize(shift + is_text * _neighbours(chances, ink * is_text), odds.shape[::-1])
    odds += cv2.resize(is_text, odds.shape[::-1]) * _rest_of_the_mark(odds, seen)
    behind = _as_pale_as_show_through(chances, ink, seen)
    odds -= FROM_BEHIND * behind
    chances[..., SHOW_THROUGH] += is_text * cv2.resize(behind, is_text.shape[::-1])
    typeset = is_text * _typeset(padded, is_text, odds > 0)
    written = (odds > TYPESET * cv2.resize(typeset, odds.shape[::-1]))[:rows, :columns]
    chances[..., PRINT] += typeset
    kind = (
        cv2.blur(chances[..., PRINT:] * ink[..., None] ** 2, (5, 3)).argmax(axis=2) + PRINT
    ).astype(np.uint8)
    return Separated(
        (written & inked).view(np.uint8),
        (~written & inked).view(np.uint8),
        cv2.resize(kind, padded.shape[::-1], interpolation=cv2.INTER_NEAREST)[:rows, :columns],
        (dark > 0.3 * max(darkest, FAINTEST_PAGE)).view(np.uint8),
    )


def _commonness(chances: Floats, ink: Floats) -> Floats:
    """For each of KINDS, how much commoner it is beside handwriting here than it was in training.

    A page with no other print hardly has one printed letter, and among scribbles a doubtful mark
    is one more. The page's shares are found by EM (Saerens et al. 2002).
    """
    inked = chances[ink > 0.15]
    ratios = np.ones(len(KINDS), np.float32)
    for _ in range(10 if len(inked) else 0):
        shares = ratios * ((1 / (inked @ ratios)) @ inked) / TRAINED_SHARES
        ratios = np.clip(shares / shares[HANDWRITING], RAREST, COMMONEST)
    return ratios


def _along_the_line(cells: Image) -> Image:
    """A weighted mean over several words to each side, and little above or below."""
    window = 3 * HEIGHT // 2 | 1, HEIGHT // CELL | 1
    return cv2.blur(cv2.blur(cells, window), window)


def _neighbours(chances: Floats, ink: Floats) -> Floats:
    """For each cell, log odds that the text around it is handwriting, and not print or scribble.

    A written letter can pass for print, and a line of them hardly can. It is never below 0, or
    writing that crosses print would be outvoted.
    """
    odds = np.log(chances[..., HANDWRITING] / (chances[..., PRINT] + chances[..., SCRIBBLE]))
    return (_along_the_line(ink * np.clip(odds, -4, 4)) / (_along_the_line(ink) + 1e-3)).clip(0)


def _rest_of_the_mark(odds: Floats, seen: Image) -> Floats:
    """For each pixel, the mean log odds of its connected mark, if that is mostly handwriting."""
    solid = (seen[..., 1] > 0.3) & (seen[..., 0] > 0.1)
    labels: Image = cv2.connectedComponents(solid.view(np.uint8))[1]
    marks = labels[solid]
    means = np.bincount(marks, np.clip(odds[solid], -4, 4), 1) / np.bincount(marks, None, 1).clip(1)
    return means.clip(0).astype(np.float32)[labels]


def _as_pale_as_show_through(chances: Floats, ink: Floats, seen: Image) -> Floats:
    """For each pixel, from 0 to 1. All that shows through one sheet is about equally pale.

    So where some is recognised beside the writing, the rest is known where it stands alone.
    """
    shade: Image = cv2.dilate(cv2.extractChannel(seen, 0), np.ones((5, 5), np.uint8))
    cells = shade[CELL // 2 :: CELL, CELL // 2 :: CELL].ravel()
    back, front = ((ink**2 * (chances[..., k] > 0.5)).ravel() for k in (SHOW_THROUGH, HANDWRITING))
    if not 0 < SHOWING * front.sum() < back.sum():
        return np.zeros_like(shade)
    pale = weighted_median(cells, back)
    dark = float(np.quantile(cells, 0.8, weights=front, method="inverted_cdf"))
    return np.clip(((pale + dark) / 2 - shade) / max((dark - pale) / 3, 0.1), 0, 1) * (
        pale < 0.7 * dark
    )


def _typeset(dark: Image, is_text: Floats, written: Bools) -> Floats:
    """For each cell, from 0 to 1, how surely what passed for `written` around it is type.

    Print that was recognised counts only where little else is left, so that writing which
    crosses it is kept.
    """
    text = cv2.resize(is_text, dark.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0.5
    xy, recurs = repeats(dark, text & (dark > 2 * FAINTEST_INK))
    x, y = xy.astype(int).clip(0, np.array(dark.shape[::-1]) - 1).T
    counts = np.zeros((*is_text.shape, 4), np.float32)
    passed = written[y, x]
    votes = np.column_stack([recurs, np.ones(len(xy)), recurs & passed, passed])
    np.add.at(counts, (y // CELL, x // CELL), votes)
    whole_line = LINE_REACH * HEIGHT // CELL | 1, 1
    repeated, tried, *among_passed = cv2.split(cv2.blur(_along_the_line(counts), whole_line))
    of_all = repeated / (tried + FEW_POINTS)
    share = (among_passed[0] + FEW_POINTS * of_all) / (among_passed[1] + FEW_POINTS)
    return np.interp(share, REPEATED, (0, 1)).astype(np.float32)


@cache
def _weights() -> Weights:
    with np.load(WEIGHTS_FILE, allow_pickle=False) as stored:
        return widened(stored)

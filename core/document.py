"""An exhibit once it is analysed. Every field is a plain value or array, so it can be stored."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.area import Area
from core.arrays import Bools, Box, Floats, Ints
from core.exhibit import Kind


@dataclass(frozen=True)
class PageSetup:
    """What the examiner decided about a page. Areas are in the page's own coordinates."""

    crop: Area | None = None
    masks: tuple[Area, ...] = ()
    # Degrees clockwise that set the page upright, after any mirroring. None: find out.
    rotation: float | None = None
    mirrored: bool = False
    keeps: tuple[Area, ...] = ()  # all the ink in these is handwriting, whatever it was taken for


@dataclass(frozen=True)
class StrokeProfile:
    """The usual stroke seen across, in the level frame. It judges the copy, not the writer."""

    width: float
    edge: float  # the distance over which its darkness falls away, where that is slowest


@dataclass(frozen=True, eq=False)
class Ink:
    """The centre lines of one page, as evenly spaced points along paths between junctions.

    Scans and pen data both end in this form, which has no stroke width and no stroke order.
    """

    xy: Floats  # (n, 2), in the page's own pixels or pen units
    path: Ints  # (n,), ascending; consecutive points of one path are neighbours
    to_level: Floats  # 3x3, from the page to upright, level writing about one unit high
    speed: Floats | None = None  # (n,), pen units a second
    pressure: Floats | None = None  # (n,), the device's units
    stroke: StrokeProfile | None = None  # of a scan
    crossed: Bools | None = None  # (n,), of a scan: where print or show-through touches the line

    @property
    def level(self) -> Floats:
        """The points in the upright, level frame."""
        mapped = self.xy @ self.to_level[:, :2].T + self.to_level[:, 2]
        return (mapped[:, :2] / mapped[:, 2:]).astype(np.float32)


@dataclass(frozen=True)
class LeftOut:
    """Marks on a scan that were not taken for handwriting, and so were never traced."""

    box: Box  # in the page's own pixels
    reason: str  # a noun phrase: "print", "show-through", "scribble" or "other marks"


@dataclass(frozen=True, eq=False)
class Word:
    points: Ints  # rows of the page's ink, ascending
    box: Box  # in the page's own coordinates
    line: int
    # From the examiner or a transcript. Equal labels share a cluster; unequal ones never do.
    label: str | None = None
    # Why the word is left out of every comparison: "print", or the examiner's reason.
    excluded: str | None = None


@dataclass(frozen=True, eq=False)
class Curves:
    """The primitive curves of a page, word by word and left to right within a word."""

    word: Ints  # (m,)
    cuts: Ints  # (m, 3), ink rows of each curve's start, middle and end
    features: Floats  # (m, d)
    dynamics: Floats  # (m, 2), relative speed and pressure; NaN where not recorded
    piece: Ints  # (m,), the letter-sized piece that the curve lies in


@dataclass(frozen=True, eq=False)
class Description:
    """What the evidence needs of a page's words. Row i belongs to word i."""

    slant: float  # horizontal run for each unit of rise; positive leans right
    breadth: float  # log of the writing's width against its height
    size: float  # height of the writing's body, in the level frame
    amount: Floats  # (words,), length of ink, in average words
    identity: Floats  # (words, d), unit vectors: alike for the same word
    traits: Floats  # (words, k), log odds; see core.network.TRAITS
    scripts: Floats  # (words, k), probabilities; see core.network.SCRIPTS
    text: tuple[str, ...]  # as read, without punctuation; empty on a page in another script
    confidence: Floats  # (words,), the probability of the least sure letter
    letter: Ints  # (ink points,), the place in its word's text; -1 where there is none
    hand: Floats  # (words, k), the writer embedding of each word
    texture: Floats  # of the words that are not excluded; see core.features.texture
    line: Ints  # (words,), rows of `line_textures`; a line that crosses a gutter is two
    line_textures: Floats  # (lines, centres, d), in reading order; they add up to `texture`
    curves: Curves
    piece_text: Floats  # (pieces, d), unit vectors: alike for the same letters


@dataclass(frozen=True, eq=False)
class PageAnalysis:
    number: int  # from 0, in the exhibit
    ink: Ink
    words: tuple[Word, ...]  # in reading order, excluded ones too
    description: Description
    right_to_left: bool
    looks_upright: bool
    units_per_mm: float | None
    strokes: int | None  # pen-down strokes of a pen page
    left_out: tuple[LeftOut, ...] = ()
    damage: tuple[str, ...] = ()  # what makes it a poor copy; see core.analysis.damage


@dataclass(frozen=True, eq=False)
class Document:
    kind: Kind
    sha256: str
    pages: tuple[PageAnalysis, ...]


class WordAt(NamedTuple):
    """`document` 0 is the questioned one and 1... the references; the rest index its tuples."""

    document: int
    page: int
    word: int

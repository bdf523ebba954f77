"""An examiner's chart, as values. These shapes are stored: add fields with defaults."""

import math
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

Coordinate = Annotated[float, Field(allow_inf_nan=False, ge=-1e12, le=1e12)]
Point = tuple[Coordinate, Coordinate]


@dataclass(frozen=True)
class Pointer:
    """An arrow from `tail` to `tip`, a number at `tail`, or both. In shares of the clip's sides."""

    tail: Point
    tip: Point | None = None
    number: Annotated[int, Field(ge=0, le=99)] = 0  # 0 for none


@dataclass(frozen=True)
class Clip:
    """A rectangle of an original. It rests on no analysis, so no edit or new model moves it."""

    exhibit: str  # any label that the exhibit has had
    page: int
    # Top left, top right, bottom right and bottom left as shown, in the page's own coordinates.
    corners: tuple[Point, Point, Point, Point]
    line: int = 0  # from 1, where the clip is of a word
    pointers: tuple[Pointer, ...] = ()

    @property
    def size(self) -> tuple[float, float]:
        """Width and height, in the page's own pixels or pen units."""
        first, right, _, below = self.corners
        return math.dist(first, right), math.dist(first, below)


@dataclass(frozen=True)
class Row:
    caption: str = ""
    clips: tuple[Clip, ...] = ()  # each is shown in the column of its exhibit's side


@dataclass(frozen=True)
class Chart:
    title: str
    rows: tuple[Row, ...] = ()
    reported: bool = True

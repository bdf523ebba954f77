"""Xournal and Xournal++ notebooks. Pages without pen strokes are passed over."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.exhibit import PenPage
from core.read import limits
from core.read.columns import UNITS_PER_MM
from core.read.erasing import Eraser, unerased
from core.read.pen import from_traces, pen_page, plain_numbers

WHITE = ("white", "#ffffffff")


def read_xournal(root: Element) -> list[PenPage]:
    """The written pages of a `xournal` element, in points."""
    pages = root.findall("page")
    limits.check_pages(len(pages))
    limits.check_points(sum((s.text or "").count(" ") for s in root.iter("stroke")) // 2)
    written = filter(None, (unerased(list(_marks(page))) for page in pages))
    return [pen_page(from_traces(strokes), UNITS_PER_MM["pt"]) for strokes in written]


def _marks(page: Element) -> Iterator[Floats | Eraser]:
    background = page.find("background")
    on_white = background is None or background.get("color", "white").lower() in WHITE
    for stroke in page.iter("stroke"):
        tool = stroke.get("tool", "pen")
        if tool not in ("pen", "eraser"):
            continue
        values, widths = plain_numbers(stroke.text or ""), plain_numbers(stroke.get("width", "1"))
        if len(values) % 2 or not len(widths):
            raise InputError("a stroke is cut short. Save the notebook again.")
        xy = values.reshape(-1, 2)
        if tool == "eraser" or (on_white and stroke.get("color", "").lower() in WHITE):
            yield Eraser(xy, float(widths[0]))
        elif len(xy):
            yield np.c_[xy, np.full(len(xy), np.nan), _pressure(widths, len(xy))]


def _pressure(widths: Floats, count: int) -> Floats:
    """After the pen's own width comes, if it sensed pressure, each segment's multiple of it."""
    if len(widths) < 2:
        return np.full(count, np.nan)
    return widths[np.minimum(np.arange(1, count + 1), len(widths) - 1)] / widths[0]

"""Xournal and Xournal++ notebooks. Pages without pen strokes are passed over."""

from xml.etree.ElementTree import Element

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.exhibit import PenPage
from core.read import limits
from core.read.columns import UNITS_PER_MM
from core.read.pen import from_traces, pen_page, plain_numbers, require_strokes


def read_xournal(root: Element) -> list[PenPage]:
    """The written pages of a `xournal` element, in points."""
    pages = [
        [stroke for stroke in page.iter("stroke") if stroke.get("tool", "pen") == "pen"]
        for page in root.findall("page")
    ]
    written = [strokes for strokes in pages if strokes]
    require_strokes(len(written))
    limits.check_pages(len(written))
    limits.check_points(sum((s.text or "").count(" ") for page in written for s in page) // 2)
    return [pen_page(from_traces([*map(_trace, page)]), UNITS_PER_MM["pt"]) for page in written]


def _trace(stroke: Element) -> Floats:
    values = plain_numbers(stroke.text or "")
    if len(values) % 2:
        raise InputError("a stroke is cut short. Save the notebook again.")
    trace = np.full((len(values) // 2, 4), np.nan)
    trace[:, :2] = values.reshape(-1, 2)
    # After the nominal width comes one for each segment, if the pen sensed pressure.
    widths = plain_numbers(stroke.get("width", ""))[1 : len(trace) + 1]
    trace[: len(widths), 3] = widths
    return trace

"""Pages of reMarkable tablets: `.rm` files of versions 3, 5 and 6. They record no times.

The maker publishes no layout. Version 6 is read as the rmscene library documents it.
"""

import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.exhibit import MM_PER_INCH, PenPage
from core.read import limits
from core.read.cursor import Cursor
from core.read.erasing import Eraser, unerased
from core.read.pen import from_traces, pen_page

HEADER_BYTES = 43
UNITS_PER_MM = 226 / MM_PER_INCH  # the screen's pixels
ERASER = 6
NOT_PENS = (5, 8, 18, 23)  # highlighters, the outline of an erased area, and the shader
WHITE = 2
LONG_POINT = np.dtype([(name, "<f4") for name in ("x", "y", "speed", "angle", "width", "pressure")])
SHORT_POINT = np.dtype(
    [("x", "<f4"), ("y", "<f4"), ("speed", "<u2"), ("width", "<u2"), ("angle", "u1"),
     ("pressure", "u1")]
)  # fmt: skip
GROUP_BLOCK, GROUP_ITEM_BLOCK, LINE_BLOCK = 2, 4, 5
ROOT = 0, 1
Id = tuple[int, int]
Marks = list[Floats | Eraser]


def read_remarkable(data: bytes) -> list[PenPage]:
    """Its page. Writing that is anchored to a line of typed text makes a page for each anchor."""
    version = data[:HEADER_BYTES].partition(b"=")[2].strip().decode("ascii", "replace")
    if version not in ("3", "5", "6"):
        raise InputError(
            f"it is a reMarkable file of version {version[:9]!r}, and only 3, 5 and 6 can be read. "
            "Export it as PDF."
        )
    limits.check_points(len(data) // LONG_POINT.itemsize)
    body = Cursor(data, HEADER_BYTES)
    try:
        parts = _scene(body) if version == "6" else [list(_layers(body, version))]
    except (struct.error, ValueError, KeyError, TypeError, IndexError) as error:
        raise InputError("the reMarkable page is damaged or cut short. Copy it again.") from error
    limits.check_pages(len(parts))
    return [pen_page(from_traces(left), UNITS_PER_MM) for left in map(unerased, parts) if left]


def _layers(body: Cursor, version: str) -> Iterator[Floats | Eraser]:
    for _ in range(*body.unpack("I")):
        for _ in range(*body.unpack("I")):
            tool, colour, count = body.unpack("II8xI" if version == "3" else "II12xI")
            yield from _mark(tool, colour, body.take(count * LONG_POINT.itemsize), LONG_POINT)


def _mark(tool: int, colour: int, data: bytes, layout: np.dtype) -> Marks:
    points = np.frombuffer(data, layout)
    if tool in NOT_PENS or not len(points):
        return []
    xy = np.c_[points["x"], points["y"]].astype(float)
    width, pressure = (4, 255) if layout is SHORT_POINT else (1, 1)
    if tool == ERASER or colour == WHITE:
        return [Eraser(xy, float(np.median(points["width"])) / width)]
    return [np.c_[xy, np.full(len(xy), np.nan), points["pressure"] / pressure]]


def _scene(body: Cursor) -> list[Marks]:
    """The marks in groups that are shown, by the anchor that they hang from."""
    parents: dict[Id, Id] = {}
    groups: dict[Id, dict[int, Any]] = {}
    lines: list[tuple[Id, Marks]] = []
    while body.at < len(body.data):
        size, version, kind = body.unpack("I2xBB")
        block = body.take(size)
        if kind == GROUP_BLOCK:
            group = _fields(block, last=10)
            groups[group[1]] = {key: _fields(group[key])[2] for key in (3, 7, 10) if key in group}
        elif kind in (GROUP_ITEM_BLOCK, LINE_BLOCK) and 6 in (item := _fields(block, last=6)):
            value = _fields(item[6][1:], last=5 if kind == LINE_BLOCK else 2)  # after its type
            if kind == GROUP_ITEM_BLOCK:
                parents[value[2]] = item[1]
            else:
                tool, colour = (int.from_bytes(value[key], "little") for key in (1, 2))
                layout = LONG_POINT if version == 1 else SHORT_POINT
                lines.append((item[1], _mark(tool, colour, value[5], layout)))
    parts: dict[Id | None, Marks] = {}
    for group_id, marks in lines:
        above = _ancestry(group_id, parents, groups)
        if above is None:
            continue
        shift = sum(struct.unpack("<f", group[10])[0] for group in above if 10 in group)
        for mark in marks:
            (mark.xy if isinstance(mark, Eraser) else mark)[:, 0] += shift
        anchor = next((group[7] for group in above if 7 in group), None)
        parts.setdefault(anchor, []).extend(marks)
    return list(parts.values())


def _ancestry(
    group_id: Id, parents: dict[Id, Id], groups: dict[Id, dict[int, Any]]
) -> list[dict[int, Any]] | None:
    """A group and those around it, or None if one of them is hidden or deleted."""
    above: list[dict[int, Any]] = []
    while group_id != ROOT:
        above.append(groups.get(group_id, {}))
        if group_id not in parents or above[-1].get(3) == b"\0" or len(above) > 100:
            return None
        group_id = parents[group_id]
    return above


def _fields(data: bytes, last: int = 2) -> dict[int, Any]:
    """Tagged values by index, as ids or bytes. Later firmware adds more after the `last`."""
    cursor, fields = Cursor(data), dict[int, Any]()
    while cursor.at < len(data) and last not in fields:
        index, kind = divmod(cursor.varint(), 16)
        if kind == 0xF:
            fields[index] = cursor.take(1)[0], cursor.varint()
        elif kind in (0x1, 0x4, 0x8, 0xC):
            fields[index] = cursor.take(cursor.unpack("I")[0] if kind == 0xC else kind)
        else:
            raise ValueError
    return fields

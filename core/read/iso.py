"""Signature time series of ISO/IEC 19794-7, in the full binary format of 2007 or 2014.

The layout is as public implementations describe it. A record must add up to the byte.
"""

from typing import NamedTuple

import numpy as np

from core.errors import InputError
from core.exhibit import PenPage
from core.read import limits
from core.read.axes import upright
from core.read.cursor import Cursor, CutShort
from core.read.pen import Samples, pen_page

EDITION_2007, EDITION_2014 = b"SDI\0 10\0", b"SDI\x00020\0"
CHANNELS = ("X", "Y", "Z", "VX", "VY", "AX", "AY", "T", "DT", "F", "S", "TX", "TY", "A", "E", "R")
SCALED, CONSTANT = 0x80, 0x04
WITH_A_VALUE = 0xF8  # scale, least, greatest, mean and deviation
LEAST_TO_A_METRE = 1000  # a smaller scale is to the millimetre, as in the later edition
OTHER_FORM = (
    "it is signature data of ISO/IEC 19794-7 in a form that cannot be read. Export it in the "
    "full binary format, or as CSV."
)


class Channel(NamedTuple):
    scale: float  # stored values to one real unit; 0 if it is not stated
    constant: bool  # and so not stored with each sample


def read_iso(data: bytes) -> list[PenPage]:
    """A page for each signing in the record, in the device's units across."""
    if not data.startswith((EDITION_2007, EDITION_2014)):
        raise InputError(OTHER_FORM)
    record = Cursor(data, len(EDITION_2007))
    try:
        pages = [_first_edition(record)] if data.startswith(EDITION_2007) else _second(record)
        if record.at != len(data):
            raise CutShort
    except CutShort as error:
        raise InputError(
            "its lengths do not add up as ISO/IEC 19794-7 requires. Export it again, or as CSV."
        ) from error
    return pages


def _first_edition(record: Cursor) -> PenPage:
    channels = _channels(record)
    _, extended = record.take(2)
    page = _page(record, channels)
    record.take(record.big_endian(2) if extended else 0)
    return page


def _second(record: Cursor) -> list[PenPage]:
    record.take(4)  # its length
    count = record.big_endian(2)
    limits.check_pages(count)
    record.take(1)
    pages = []
    for _ in range(count):
        record.take(18)  # the signing's length, date and device
        record.take(5 * record.big_endian(1))  # quality scores
        pages.append(_page(record, _channels(record)))
        record.take(record.big_endian(2))  # extended data
    return pages


def _channels(record: Cursor) -> dict[str, Channel]:
    included, channels = record.big_endian(2), {}
    for place, name in enumerate(CHANNELS):
        if included & 0x8000 >> place:
            stated = record.big_endian(1)
            values = record.take(2 * (stated & WITH_A_VALUE).bit_count())
            exponent, fraction = divmod(int.from_bytes(values[:2]), 2048)
            scale = (1 + fraction / 2048) * 2.0 ** (exponent - 16) if stated & SCALED else 0.0
            channels[name] = Channel(scale, bool(stated & CONSTANT))
    return channels


def _page(record: Cursor, channels: dict[str, Channel]) -> PenPage:
    stored = [name for name, channel in channels.items() if not channel.constant]
    if not {"X", "Y"} <= set(stored) or {"S", "F"}.isdisjoint(stored):
        raise InputError(
            "it lacks the pen's position, or whether it touched. Export it with X, Y and force."
        )
    layout = np.dtype([(name, "u1" if name == "S" else ">u2") for name in stored])
    count = record.big_endian(3)
    limits.check_points(count)
    rows = np.frombuffer(record.take(count * layout.itemsize), layout)
    column = {name: rows[name].astype(float) for name in stored}
    across, down = channels["X"].scale, channels["Y"].scale
    stretch = across / down if across and down else 1.0
    xy = (np.c_[column["X"], column["Y"]] - 2**15) * (1, -stretch)
    t, scale = None, channels.get("T", channels.get("DT", Channel(0, False))).scale
    if "T" in column:
        t = np.unwrap(column["T"], period=2**16)
    elif "DT" in column or ("DT" in channels and scale):
        t = np.cumsum(column.get("DT", np.ones(count)))
    touching = column["S" if "S" in column else "F"] > 0
    samples = Samples(xy, np.cumsum(~touching), t, column.get("F"))
    samples = samples.in_seconds([1 / scale, 1e-3 / scale] if scale else [])
    units_per_mm = across / 1000 if across >= LEAST_TO_A_METRE else across
    return upright(pen_page(samples[touching], units_per_mm))

"""DHW pages from ACECAD DigiMemo paper pads."""

import numpy as np

from core.errors import InputError
from core.exhibit import MM_PER_INCH, PenPage
from core.read import limits
from core.read.pen import Samples, pen_page

HEADER_BYTES = 40
UNITS_PER_MM = 1000 / MM_PER_INCH
PEN_STATES = range(0x80, 0x88)
TIME_AND_LAYER = (0x88, 0x90)


def read_digimemo(data: bytes) -> list[PenPage]:
    """One page in thousandths of an inch, without times."""
    limits.check_points(len(data) // 4)
    offsets, strokes = [], []
    at, stroke, down, lifting = HEADER_BYTES, 0, False, False
    while at < len(data):
        if data[at] in PEN_STATES:
            lifting = down and not data[at] & 1  # a stroke's last point follows its pen-up
            down = bool(data[at] & 1)
            stroke += down
            at += 1
        elif data[at] in TIME_AND_LAYER:
            at += 2
        elif at + 4 > len(data) or max(data[at : at + 4]) > 0x7F:
            raise InputError(f"it is damaged or cut short at byte {at:,}. Copy it again.")
        else:
            if down or lifting:
                offsets.append(at)
                strokes.append(stroke)
            lifting = False
            at += 4
    points = np.frombuffer(data, np.uint8)[np.array(offsets, int)[:, None] + np.arange(4)]
    x, y = (points[:, ::2] + 128.0 * points[:, 1::2]).T
    height = int.from_bytes(data[35:37], "little")
    return [pen_page(Samples(np.c_[x, height - y], np.array(strokes, int)), UNITS_PER_MM)]

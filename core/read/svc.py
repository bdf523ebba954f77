"""SVC: a count line, then x, y, time, pen state, azimuth, altitude and pressure."""

import numpy as np

from core.errors import InputError
from core.exhibit import PenPage
from core.read import limits
from core.read.axes import upright
from core.read.pen import Samples, in_seconds, pen_page, plain_numbers


def read_svc(text: str) -> list[PenPage]:
    """One page in the tablet's units, without the samples in the air."""
    limits.check_points(text.count("\n"))
    count, *lines = filter(str.strip, text.split("\n"))
    rows = [plain_numbers(line) for line in lines]
    # Recorders differ on whether the count includes its own line.
    if len(rows) < int(count) - 1 or {len(row) for row in rows} not in ({4}, {7}):
        raise InputError(
            f"it announces {int(count):,} samples but is cut short or damaged. Export it again."
        )
    values = np.array(rows)
    down = values[:, 3] > 0
    pressure = values[:, 6] if values.shape[1] == 7 else None
    samples = Samples(values[:, :2] * (1, -1), np.cumsum(~down), in_seconds(values[:, 2]), pressure)
    # In SVC2004 a lone 0 marks a stroke's first sample. Elsewhere 0 means in the air.
    hovers = down[0] or (~down[1:] & ~down[:-1]).any()
    return [upright(pen_page(samples[down] if hovers else samples))]

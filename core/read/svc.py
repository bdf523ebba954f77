"""SVC: a count line, then x, y, time, pen state, azimuth, altitude and pressure."""

import numpy as np

from core.arrays import Bools, Floats
from core.errors import InputError
from core.exhibit import PenPage
from core.read import limits
from core.read.axes import upright
from core.read.clock import in_seconds
from core.read.pen import Samples, pen_page, plain_numbers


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
    return [upright(pen_page(samples if _marks_starts(down, pressure) else samples[down]))]


def _marks_starts(down: Bools, pressure: Floats | None) -> bool:
    """In SVC2004 a 0 marks a stroke's first sample, which presses. Elsewhere it is in the air."""
    if down[0]:
        return False
    if pressure is not None and (pressure[~down] > 0).mean() > 0.5:
        return True
    # A dot is a 0 right before another, but a pen is in the air for many samples at a time.
    return bool((~down[1:] & ~down[:-1]).sum() <= (~down).sum() / 2)

"""What can be measured on one signature."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, unit_rows
from core.evidence.signature_evidence import Measured
from core.ink.paths import free_ends, neighbours, smoothed, tangents
from core.ink.strokes import arc_length
from core.signatures.motion import Motion
from core.signatures.signature import Signature

TREMOR, PACE, LIFTS, ENDS, TIME = "Tremor", "Apparent pace", "Pen lifts", "Line ends", "Time"
SLOPE = "Slope"


def line_length(signature: Signature) -> float:
    """In the signature's frame."""
    return float(np.hypot(*np.diff(signature.xy, axis=0).T) @ (np.diff(signature.path) == 0))


def complexity(signature: Signature) -> float:
    """About how many turns and crossings an imitator must get right (Found and Rogers 1996).

    It counts the half turns of the line's direction, and half of its pieces between junctions.
    """
    rounded = smoothed(signature.xy, signature.path, 12)
    along = tangents(rounded, signature.path) @ np.array([1, 1j])
    turned = np.abs(np.angle(along[1:] * along[:-1].conj())) @ (np.diff(signature.path) == 0)
    return float(turned / np.pi + np.count_nonzero(np.bincount(signature.path) > 4) / 2)


def tremor(signature: Signature) -> float | None:
    """How far the line usually strays from its own smoothed course, in thousandths of its size."""
    xy, path = signature.xy, signature.path
    before, after = neighbours(path, 8)
    if not (inner := after - before == 16).any():
        return None
    course = smoothed(xy, path, 30)
    strays = smoothed(xy, path, 4) - (2 * course - smoothed(course, path, 30))
    across = unit_rows(tangents(course, path))[:, ::-1] * (-1, 1)
    return 1000 * float(np.median(np.abs((strays * across).sum(axis=1))[inner]))


def elongation(signature: Signature) -> float:
    """Log of the ink's spread along its main axis against that across it."""
    narrow, wide = np.linalg.eigvalsh(np.cov(signature.xy.T))
    return float(np.log(wide / max(narrow, 1e-3 * wide)) / 2)


def slope(signature: Signature) -> float | None:
    """Degrees by which its main axis rises to the right. None if it is too round to have one."""
    x, y = np.linalg.eigh(np.cov(signature.xy.T))[1][:, 1]
    return (
        float(np.degrees(np.arctan2(-y * np.sign(x), abs(x))))
        if elongation(signature) > 0.4
        else None
    )


def slant(signature: Signature) -> float | None:
    """Degrees from upright of the steeper strokes; positive leans right."""
    before, after = neighbours(signature.path, 3)
    run, fall = (signature.xy[after] - signature.xy[before]).T
    steep = np.abs(fall) > 0.6 * np.abs(run)
    return (
        float(np.degrees(np.median(np.arctan(-run[steep] / fall[steep])))) if steep.any() else None
    )


def measure_all(
    signatures: Sequence[Signature], motions: Sequence[Motion | None], paces: Floats
) -> tuple[Measured, ...]:
    """The features that the questioned signature, which is first, and some known both have."""
    each = [_measures(*of_one) for of_one in zip(signatures, motions, paces, strict=True)]
    found = []
    for name, unit in each[0]:
        values = [measures[name, unit] for measures in each]
        if name in (TREMOR, PACE):  # ink on paper and a drawn record do not waver alike
            kinds = (signature.kind for signature in signatures)
            values = [
                v if k == signatures[0].kind else None for v, k in zip(values, kinds, strict=True)
            ]
        if values[0] is not None and any(value is not None for value in values[1:]):
            rounded = (None if value is None else round(float(value), 3) for value in values)
            found.append(Measured(name, unit, tuple(rounded)))
    return tuple(found)


def _measures(
    signature: Signature, motion: Motion | None, pace: float
) -> dict[tuple[str, str], float | None]:
    scale, strokes = signature.units_per_mm, signature.strokes
    mm = signature.page_units / scale if scale else None
    width, height = np.ptp(signature.xy, axis=0)
    travelled = sum(arc_length(stroke.xy)[-1] for stroke in strokes)
    return {
        ("Width", "mm"): mm and width * mm,
        ("Height", "mm"): mm and height * mm,
        ("Width against height", ""): width / max(height, 0.05),
        (SLOPE, "°"): slope(signature),
        ("Slant", "°"): slant(signature),
        ("Length of line", "mm"): mm and line_length(signature) * mm,
        ("Turns and crossings", ""): complexity(signature),
        (ENDS, ""): free_ends(3 * signature.xy, signature.path).sum(),
        (TREMOR, "‰ of size"): tremor(signature),
        (PACE, "sizes/s"): None if motion else np.exp(pace),
        (LIFTS, ""): len(strokes) - 1 if strokes else None,
        (TIME, "s"): motion.total if motion else None,
        ("Speed", "mm/s"): travelled / scale / motion.down if motion and scale else None,
    }

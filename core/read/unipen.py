"""UNIPEN: keywords such as .COORD and .PEN_DOWN, each followed by its values."""

import re
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats, Ints
from core.errors import InputError
from core.exhibit import MM_PER_INCH, PenPage
from core.read import limits
from core.read.axes import upright
from core.read.pen import from_traces, pen_page, plain_numbers

KEYWORD = re.compile(r"^\.([A-Z_]+)([^\n]*(?:\n(?!\.[A-Z])[^\n]*)*+)", re.MULTILINE)
SEGMENT = re.compile(r"\s*(\S+)\s+(\d{1,9})\S*")
SEGMENTS_A_LINE = 6


@dataclass
class Written:
    """One writer's traces, in the units across of the first."""

    units_per_mm: float
    traces: list[Floats] = field(default_factory=list)
    components: list[int] = field(default_factory=list)  # among pen-down and pen-up ones


def read_unipen(text: str) -> list[PenPage]:
    """A page for each writer that the file names, with y down."""
    limits.check_points(text.count("\n"))
    settings: dict[str, str] = {}
    writers: dict[str, Written] = {}
    segment_starts: dict[str, list[int]] = {}
    box_starts: list[int] = []
    component = set_start = 0
    for match in KEYWORD.finditer(text):
        keyword, body = match.groups()
        if keyword in ("PEN_DOWN", "PEN_UP") and body.strip():
            if keyword == "PEN_DOWN":
                across = _points_per_mm(settings, "X")
                written = writers.setdefault(settings.get("WRITER_ID", ""), Written(across))
                written.traces.append(_trace(body, settings, written.units_per_mm))
                written.components.append(component)
                limits.check_strokes(len(written.traces))
            component += 1
        elif keyword == "START_SET":
            set_start = component
        elif keyword == "START_BOX":
            box_starts.append(component)
        elif keyword == "SEGMENT" and (segment := SEGMENT.match(body)):
            segment_starts.setdefault(segment[1], []).append(set_start + int(segment[2]))
        else:
            if keyword.endswith("_POINTS_PER_INCH"):  # the later statement holds
                settings.pop(keyword.replace("INCH", "MM"), None)
            settings[keyword] = body.strip()[:200]
    limits.check_pages(len(writers))
    # The coarsest segments that occur more than once: words, or else characters.
    starts = min((s for s in segment_starts.values() if len(s) > 1), key=len, default=box_starts)
    return [_page(written, sorted(starts)) for written in writers.values()]


def _page(written: Written, starts: list[int]) -> PenPage:
    segment_of = np.searchsorted(starts, written.components, side="right")
    _lay_out(written.traces, np.flatnonzero(np.diff(segment_of)) + 1)
    samples = from_traces(written.traces).in_seconds()
    return upright(pen_page(samples, written.units_per_mm or None))


def _number(settings: dict[str, str], keyword: str) -> float:
    found = re.match(r"\d+(\.\d*)?", settings.get(keyword, ""))
    return float(found[0]) if found else 0.0


def _points_per_mm(settings: dict[str, str], axis: str) -> float:
    per_inch = _number(settings, f"{axis}_POINTS_PER_INCH")
    return _number(settings, f"{axis}_POINTS_PER_MM") or per_inch / MM_PER_INCH


def _trace(body: str, settings: dict[str, str], units_per_mm: float) -> Floats:
    if "COORD" not in settings and "INCLUDE" in settings:
        raise InputError(
            f"its columns and resolution are in another file, {settings['INCLUDE'][:80]}. "
            "Paste that file's text in place of the .INCLUDE line."
        )
    names = settings.get("COORD", "X Y").split()
    values, first_row = plain_numbers(body), body.strip().partition("\n")[0].split()
    if not {"X", "Y"} <= set(names) or len(values) % len(names) or len(first_row) % len(names):
        raise InputError("a stroke is cut short or does not match .COORD. Export it again.")
    column = dict(zip(names, values.reshape(-1, len(names)).T, strict=True))
    unknown = np.full(len(column["X"]), np.nan)
    t = column.get(
        "T", np.arange(len(unknown)) / (_number(settings, "POINTS_PER_SECOND") or np.nan)
    )
    across, down = (_points_per_mm(settings, axis) for axis in "XY")
    zoom = units_per_mm / across if units_per_mm and across else 1.0
    stretch = across / down if across and down else 1.0
    return np.c_[column["X"] * zoom, column["Y"] * -zoom * stretch, t, column.get("P", unknown)]


def _lay_out(traces: list[Floats], cuts: Ints) -> None:
    """Move segments that were all written in one box into lines, as on a page."""
    if not len(cuts):
        return
    segments = [traces[a:b] for a, b in zip([0, *cuts], [*cuts, len(traces)], strict=True)]
    points = [np.concatenate(segment)[:, :2] for segment in segments]
    low, high = np.array([p.min(axis=0) for p in points]), np.array([p.max(axis=0) for p in points])
    shared = (np.minimum(high[1:], high[:-1]) - np.maximum(low[1:], low[:-1])).clip(0).prod(axis=1)
    area = (high - low).prod(axis=1)
    if not np.median(shared / np.minimum(area[1:], area[:-1])) > 0.4:
        return
    height = np.median(high[:, 1] - low[:, 1])
    left = 0.0
    for number, segment in enumerate(segments):
        line, place = divmod(number, SEGMENTS_A_LINE)
        left = left if place else 0.0
        shift = left - low[number, 0], 2 * height * line - np.median(points[number][:, 1])
        for trace in segment:
            trace[:, :2] += shift
        left += high[number, 0] - low[number, 0] + height

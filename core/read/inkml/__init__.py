"""W3C InkML, after its Recommendation of 20 September 2011, and as Microsoft Office writes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from xml.etree.ElementTree import Element

import numpy as np

from core.arrays import Bools, Floats
from core.exhibit import PenPage
from core.read import limits
from core.read.axes import upright
from core.read.clock import in_seconds
from core.read.columns import UNITS_PER_MM
from core.read.inkml.contexts import Context, Definitions, Shown, id_of, shown_traces
from core.read.inkml.meaning import Channel, brush_of, channels_of, is_office, to_canvas, writes
from core.read.inkml.values import decode, number
from core.read.pen import from_traces, held, pen_page, runs_of


@dataclass(frozen=True, eq=False)
class Trace:
    rows: Floats  # (n, 4): x, y, seconds and pressure
    down: Bools
    units_per_mm: float | None


def read_inkml(root: Element) -> list[PenPage]:
    """An `ink` element as one page, in its first trace's units. The list is empty without ink."""
    definitions = Definitions(root)
    found = [
        shown for shown in shown_traces(root, definitions) if shown.trace.get("type") != "penUp"
    ]
    limits.check_strokes(len(found))
    limits.check_points(sum((shown.trace.text or "").count(",") + 1 for shown in found))
    by_context: dict[Context, list[Shown]] = {}
    for shown in found:
        by_context.setdefault(shown.context, []).append(shown)
    traces: dict[Shown, Trace] = {}
    for context, together in by_context.items():
        if writes(brush_of(context, definitions)):
            traces.update(zip(together, _traces(context, together, definitions), strict=True))
    found = [shown for shown in found if shown in traces]
    if not any(trace.down.any() for trace in traces.values()):
        return []
    units_per_mm = traces[found[0]].units_per_mm
    for trace in traces.values():
        if units_per_mm and trace.units_per_mm:
            trace.rows[:, :2] *= units_per_mm / trace.units_per_mm
    strokes = []
    for chain in _continued(found):
        rows = np.concatenate([traces[shown].rows for shown in chain])
        strokes += runs_of(rows, np.concatenate([traces[shown].down for shown in chain]))
    page = pen_page(from_traces(strokes), units_per_mm)
    first = found[0].context
    return [upright(page) if first.layout is None and first.transform is None else page]


def _continued(found: list[Shown]) -> Iterator[list[Shown]]:
    """Each trace with those that continue it, which need not follow at once."""
    chain_of: dict[str | None, int] = {}
    chains: list[int] = []
    for index, shown in enumerate(found):
        chain = index
        if index and shown.trace.get("continuation") in ("middle", "end"):
            chain = chain_of.get(shown.trace.get("priorRef", "").lstrip("#"), chains[-1])
        chain_of[id_of(shown.trace)] = chain
        chains.append(chain)
    for _, members in groupby(np.argsort(chains, kind="stable"), chains.__getitem__):
        yield [found[member] for member in members]


def _traces(context: Context, found: list[Shown], definitions: Definitions) -> Iterator[Trace]:
    """Traces of one context, together, since their values tell which units are meant."""
    channels = channels_of(context.layout, context.source)
    defaults = [channel.default for channel in channels.values() if channel.default is not None]
    decoded = [decode(s.trace.text or "", len(channels) - len(defaults), defaults) for s in found]
    column = dict(zip(channels, np.concatenate(decoded).T, strict=True))
    unknown = np.full(len(column["X"]), np.nan)
    xy, units_per_mm = _placed(np.c_[column["X"], column["Y"]], channels, context, definitions)
    t = in_seconds(column["T"], channels["T"].seconds()) if "T" in column else unknown
    rows = np.c_[xy, t, column.get("F", unknown)]
    interval = _sampling_interval(context.source)
    ends = np.cumsum([len(values) for values in decoded])
    for shown, end, values in zip(found, ends, decoded, strict=True):
        own = slice(end - len(values), end)
        trace = rows[own]
        if "T" not in column:
            trace[:, 2] = np.arange(len(trace)) * interval
        # A trace's clock may start at zero, with its offset given beside it.
        if len(trace) and (offset := shown.trace.get("timeOffset")):
            trace[:, 2] += np.nan_to_num(number(offset) / 1000 - trace[0, 2])
        down = np.ones(len(trace), bool)
        if "S" in column and not np.isnan(column["S"][own]).all():
            down = held(column["S"][own]) != 0
        elif shown.trace.get("type") == "indeterminate":
            down = ~(held(trace[:, 3]) <= 0)
        chosen = slice(shown.points.start, shown.points.stop)
        yield Trace(trace[chosen], down[chosen], units_per_mm)


def _placed(
    xy: Floats, channels: dict[str, Channel], context: Context, definitions: Definitions
) -> tuple[Floats, float | None]:
    """Positions on the canvas, in one unit across and down, and that unit to the millimetre."""
    whole = not np.nan_to_num(xy % 1).any()
    matrix = to_canvas(context, definitions, list(channels))
    if matrix is not None and not np.array_equal(matrix, np.eye(3)[:2]):
        xy = xy @ matrix[:, :2].T + matrix[:, 2]
        canvas = context.canvas
        channels = channels_of(None if canvas is None else definitions.part(canvas, "traceFormat"))
    x, y = channels["X"], channels["Y"]
    across, down = x.units_per_mm(whole), y.units_per_mm(whole)
    if whole and is_office(channels, brush_of(context, definitions), xy):
        across = down = UNITS_PER_MM["himetric"]
    stretch = across / down if across and down else 1.0
    return xy * (-1 if x.backwards else 1, -stretch if y.backwards else stretch), across


def _sampling_interval(source: Element | None) -> float:
    """Seconds from one sample to the next, or NaN unless the source says that they are even."""
    rate = None if source is None else source.find(".//sampleRate")
    if rate is None or rate.get("uniform") in ("false", "0"):
        return np.nan
    per_second = number(rate.get("value", "0"))
    return 1 / per_second if per_second > 0 else np.nan

"""W3C InkML: trace formats, contexts, difference encoding and units."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.exhibit import PenPage
from core.read import limits
from core.read.axes import upright
from core.read.columns import UNITS_PER_MM
from core.read.pen import from_traces, in_seconds, pen_page, plain_numbers

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
VALUE = re.compile(
    r"""\s*(?:([!'"])\s*)?(-?#[\dA-Fa-f]{1,12}|[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|NaN|[TF*?])"""
)
SYMBOLS = {"T": 1.0, "F": 0.0}
OFFICE_BRUSHES = ("fitToCurve", "ignorePressure")
MOST_CHANNELS = 32
LONGEST_CHAIN = 20


@dataclass(frozen=True)
class Format:
    """The channels of a trace, in order. `units_per_mm` holds the axes whose unit is known."""

    channels: tuple[str, ...] = ("X", "Y")
    reversed_axes: tuple[str, ...] = ()
    units_per_mm: dict[str, float] = field(default_factory=dict)
    declared: bool = False


class Formats:
    """Finds the trace format that a context, an ink source or a reference to one stands for."""

    def __init__(self, root: Element) -> None:
        self._by_id = {e.get(XML_ID) or e.get("id"): e for e in root.iter()}
        self._known: dict[Element, Format | None] = {}

    def referred(self, element: Element, attribute: str) -> Element | None:
        name = element.get(attribute, "").lstrip("#")
        if name and name not in self._by_id and not name.startswith("Default"):
            raise InputError(
                f"it refers to {name[:40]!r}, which it does not define. Export it again."
            )
        return self._by_id.get(name) if name else None

    def of(self, element: Element | None, depth: int = 0) -> Format | None:
        if element is None or depth > LONGEST_CHAIN:
            return None
        if element not in self._known:
            self._known[element] = self._resolve(element, depth)
        return self._known[element]

    def _resolve(self, element: Element, depth: int) -> Format | None:
        if element.tag == "traceFormat":
            return _format(element, element)
        layout, source = (self._part(element, tag) for tag in ("traceFormat", "inkSource"))
        if layout is not None:
            return _format(layout, element if source is None else source)
        return self.of(source, depth + 1) or self.of(
            self.referred(element, "contextRef"), depth + 1
        )

    def _part(self, element: Element, tag: str) -> Element | None:
        child = element.find(tag)
        return self.referred(element, f"{tag}Ref") if child is None else child


def read_inkml(root: Element) -> list[PenPage]:
    """One page from an `ink` element, in the units of its first trace's X channel."""
    found = list(_traces(root))
    limits.check_strokes(len(found))
    limits.check_points(sum((trace.text or "").count(",") + 1 for trace, _ in found))
    # Office states its digitiser's resolution, but writes square hundredths of a millimetre.
    if any(brush.get("name") in OFFICE_BRUSHES for brush in root.iter("brushProperty")):
        found = [(t, replace(f, units_per_mm={"X": 100, "Y": 100})) for t, f in found]
    units_per_mm = found[0][1].units_per_mm.get("X") if found else None

    traces: list[Floats] = []
    offsets = []
    continues = []
    for element, form in found:
        for part, rows in enumerate(_pen_down_runs(element, form, units_per_mm)):
            traces.append(rows)
            offsets.append(np.nan if part else plain_numbers([_offset(element)])[0] / 1000)
            continues.append(not part and element.get("continuation") in ("middle", "end"))
    samples = from_traces(traces)
    assert samples.t is not None
    samples.t[:] = in_seconds(samples.t)
    if traces:  # a trace's clock may start at zero, with its offset given beside it
        first = samples.t[np.cumsum([0, *map(len, traces[:-1])])]
        samples.t[:] += np.nan_to_num(np.array(offsets) - first)[samples.stroke]
    stroke = np.cumsum(~np.array(continues, bool))[samples.stroke]
    page = pen_page(replace(samples, stroke=stroke), units_per_mm)
    return [page if found[0][1].declared else upright(page)]


def _offset(trace: Element) -> str:
    return trace.get("timeOffset", "nan")


def _traces(root: Element) -> Iterator[tuple[Element, Format]]:
    """The pen-down traces in document order, each with the format in force."""
    formats = Formats(root)
    viewed = {view.get("traceDataRef", "").lstrip("#") for view in root.iter("traceView")}
    # Some programs define their one format and never refer to it.
    layouts = list(root.iter("traceFormat"))
    current = _format(layouts[0], root) if len(layouts) == 1 else Format()
    pending: list[tuple[Element, Format | None, bool]] = [(e, None, True) for e in reversed(root)]
    while pending:
        element, inherited, shown = pending.pop()
        shown = shown or element.get(XML_ID, element.get("id")) in viewed
        if element.tag in ("context", "traceFormat") and shown:
            current = formats.of(element) or current
        elif element.tag in ("trace", "traceGroup", "definitions"):
            form = formats.of(formats.referred(element, "contextRef")) or inherited
            if element.tag != "trace":
                shown = shown and element.tag != "definitions"
                pending += [(child, form, shown) for child in reversed(element)]
            elif shown and element.get("type") != "penUp":
                yield element, form or current


def _format(layout: Element, source: Element) -> Format:
    channels = {c.get("name", "").upper(): c for c in layout.iter("channel")}
    if not {"X", "Y"} <= channels.keys() or len(channels) > MOST_CHANNELS:
        raise InputError("its traceFormat lacks an X or a Y channel. Export it again.")
    units_per_mm = {}
    for axis in "XY":
        unit, per_unit = channels[axis].get("units", ""), 1.0
        for stated in source.iterfind(f".//channelProperty[@channel='{axis}'][@name='resolution']"):
            unit = stated.get("units", unit).removeprefix("1/")
            per_unit = float(plain_numbers([stated.get("value", "1")])[0])
        if unit in UNITS_PER_MM and per_unit > 0:
            units_per_mm[axis] = per_unit * UNITS_PER_MM[unit]
    backwards = tuple(axis for axis in "XY" if channels[axis].get("orientation") == "-ve")
    return Format(tuple(channels), backwards, units_per_mm, declared=True)


def _pen_down_runs(trace: Element, form: Format, units_per_mm: float | None) -> list[Floats]:
    """Rows of x, y, time and pressure, split where the tip switch says that the pen lifted."""
    values = _decode(trace.text or "", len(form.channels))
    column = dict(zip(form.channels, values.T, strict=True))
    rows = np.stack([column.get(name, np.full(len(values), np.nan)) for name in "XYTF"], axis=1)
    for index, axis in enumerate("XY"):
        if units_per_mm and axis in form.units_per_mm:
            rows[:, index] *= units_per_mm / form.units_per_mm[axis]
        if axis in form.reversed_axes:
            rows[:, index] *= -1
    if "S" not in column:
        return [rows] if len(rows) else []
    down = np.flatnonzero(column["S"] != 0)
    return [rows[run] for run in np.split(down, np.flatnonzero(np.diff(down) > 1) + 1) if len(run)]


def _decode(text: str, width: int) -> Floats:
    """A prefix sets a channel to values (!), differences (') or second differences (")."""
    points = [point for point in text.split(",") if point.strip()]
    values = np.full((len(points), width), np.nan)
    with suppress(ValueError):  # most programs write plain numbers
        values[:] = np.array([point.split(maxsplit=width) for point in points], float).reshape(
            values.shape
        )
        return values
    order, last, step, bend = ["!"] * width, [0.0] * width, [0.0] * width, [0.0] * width
    for row, point in enumerate(points):
        for i, (prefix, token) in enumerate(_tokens(point)[:width]):
            order[i] = prefix or order[i]
            if token == "?":
                continue
            repeated = {"!": last, "'": step, '"': bend}[order[i]][i]
            number = repeated if token == "*" else _number(token)
            if order[i] == "!":
                moved, last[i] = (number - last[i] if row else 0.0), number
            else:
                moved = number if order[i] == "'" else step[i] + number
                last[i] += moved
            bend[i], step[i] = moved - step[i], moved
            values[row, i] = last[i]
    return values


def _tokens(point: str) -> list[tuple[str | None, str]]:
    tokens: list[tuple[str | None, str]] = []
    at = 0
    while len(tokens) <= MOST_CHANNELS and (value := VALUE.match(point, at)):
        tokens.append((value[1], value[2]))
        at = value.end()
    if len(tokens) < 2 or point[at:].strip():
        raise InputError(
            f"a trace holds the damaged point {point.strip()[:40]!r}. Export it again."
        )
    return tokens


def _number(token: str) -> float:
    if token in SYMBOLS:
        return SYMBOLS[token]
    return float(int(token.replace("#", ""), 16)) if "#" in token else float(token)

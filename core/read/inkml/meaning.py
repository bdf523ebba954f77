"""What a context says of its traces' values: channels, units, the canvas and the brush."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.read.clock import SECONDS_IN
from core.read.columns import UNITS_PER_MM
from core.read.inkml.contexts import LONGEST_CHAIN, Context, Definitions
from core.read.inkml.values import MOST_CHANNELS, number
from core.read.pen import plain_numbers

OFFICE_BRUSHES = {"fitToCurve", "ignorePressure"}
WIDEST_PEN_MM = 1.5


@dataclass(frozen=True)
class Channel:
    name: str
    unit: str = ""
    resolution: float = 0.0  # steps to one `resolution_unit`; 0 if it is not stated
    resolution_unit: str = ""
    largest: float = np.inf
    backwards: bool = False
    default: float | None = None  # an intermittent channel has one

    def units_per_mm(self, whole: bool) -> float | None:
        """Whole values count steps of the resolution, and fractions are in the channel's unit."""
        counts = whole or self.unit not in UNITS_PER_MM
        if counts and self.resolution > 0 and self.resolution_unit in UNITS_PER_MM:
            return self.resolution * UNITS_PER_MM[self.resolution_unit]
        return UNITS_PER_MM.get(self.unit)

    def seconds(self) -> list[float]:
        """What one unit of a time channel may be: its stated unit, or a step of its resolution."""
        stated = [SECONDS_IN[self.unit]] if self.unit in SECONDS_IN else []
        if self.resolution > 0 and self.resolution_unit in SECONDS_IN:
            stated.append(SECONDS_IN[self.resolution_unit] / self.resolution)
        return stated


def channels_of(layout: Element | None, source: Element | None = None) -> dict[str, Channel]:
    """By name in capitals, in the order of a point's values."""
    if layout is None:
        return {axis: Channel(axis) for axis in "XY"}
    stated = [] if source is None else source.iterfind(".//channelProperty[@name='resolution']")
    resolutions = {element.get("channel", "").upper(): element.attrib for element in stated}
    regular = layout.findall("channel")
    channels: dict[str, Channel] = {}
    for element in [*regular, *layout.iterfind("intermittentChannels/channel")]:
        name, unit = element.get("name", "").upper(), element.get("units", "")
        resolution = resolutions.get(name, {})
        channels[name] = Channel(
            name,
            unit,
            number(resolution.get("value", "0")),
            resolution.get("units", unit).removeprefix("1/"),
            number(element.get("max", "inf")),
            element.get("orientation") == "-ve",
            None if len(channels) < len(regular) else _default(element.get("default", "0")),
        )
        if len(channels) > MOST_CHANNELS:
            break
    if not {"X", "Y"} <= channels.keys() or len(channels) > MOST_CHANNELS:
        raise InputError("its traceFormat lacks an X or a Y channel. Export it again.")
    return channels


def _default(text: str) -> float:
    return number({"true": "T", "false": "F"}.get(text, text))


def brush_of(context: Context, definitions: Definitions) -> dict[str, Element]:
    """The brush's properties by name, with those that it inherits."""
    properties: dict[str, Element] = {}
    brush = context.brush
    for _ in range(LONGEST_CHAIN):
        if brush is None:
            break
        properties = {p.get("name", ""): p for p in brush.iter("brushProperty")} | properties
        brush = definitions.referred(brush, "brushRef")
    return properties


def writes(brush: dict[str, Element]) -> bool:
    """False for a highlighter, and for a brush that leaves no mark."""
    value = {name: element.get("value", "") for name, element in brush.items()}
    if value.get("rasterOp") in ("maskPen", "noOperation"):
        return False
    broad = value.get("tip") == "rectangle" or any(
        number(value[side]) / UNITS_PER_MM.get(brush[side].get("units", ""), np.inf) > WIDEST_PEN_MM
        for side in ("width", "height")
        if side in brush
    )
    return not (broad and number(value.get("transparency", "0")) > 0)


def is_office(channels: dict[str, Channel], brush: dict[str, Element], xy: Floats) -> bool:
    """Office states its digitiser's range and resolution, but writes hundredths of a millimetre.

    Its resolution is that range over the screen's size, which is seldom a round number.
    """
    x, y = channels["X"], channels["Y"]
    if not (x.resolution > 0 and x.resolution_unit in ("cm", "in")):
        return False
    beyond = bool((xy > (x.largest, y.largest)).any())
    measured = x.largest < np.inf and bool(x.resolution % 1 or y.resolution % 1)
    return beyond or (measured and bool(brush)) or not OFFICE_BRUSHES.isdisjoint(brush)


def to_canvas(context: Context, definitions: Definitions, names: list[str]) -> Floats | None:
    """(2, 3), from x, y and 1 to the canvas's x and y. None where the context moves nothing."""
    mappings = [] if context.transform is None else context.transform.findall("mapping")
    for inverse, mapping in enumerate(mappings[:2]):
        matrix = _affine(mapping, definitions, names, 0)
        if matrix is not None:
            if not abs(np.linalg.det(matrix)) > 0:
                raise _unreadable("flattens the writing")
            return (np.linalg.inv(matrix) if inverse else matrix)[:2]
    return None


def _affine(
    mapping: Element, definitions: Definitions, names: list[str], depth: int
) -> Floats | None:
    """(3, 3) on x, y and 1. None for a mapping that says it is unknown."""
    if depth > LONGEST_CHAIN:
        raise _unreadable("is nested too deep")
    binds = mapping.findall("bind")
    if (referred := definitions.referred(mapping, "mappingRef")) is not None:
        mapping, binds = referred, binds or referred.findall("bind")
    sources, targets = (_bound(binds, side) or names for side in ("source", "target"))
    kind, matrix = mapping.get("type", "unknown"), np.eye(3)
    if kind == "unknown":
        return None
    if kind == "product":
        for factor in mapping.findall("mapping")[:MOST_CHANNELS]:
            if factor.get("mappingRef") and depth:
                raise _unreadable("is nested too deep")
            part = _affine(factor, definitions, names, depth + 1)
            matrix += 0 if part is None else part - np.eye(3)  # each sets rows of its own
    elif kind == "affine":
        rows = [
            plain_numbers(r) for r in (mapping.findtext("affine") or "").split(",") if r.strip()
        ]
        if len({len(row) for row in rows}) != 1:
            raise _unreadable("has a damaged matrix")
        if sources is names and len(rows[0]) == 3:
            sources = targets = ["X", "Y"]
        for target, row in zip(targets, rows, strict=False):
            if target in ("X", "Y"):
                factors = dict(zip(sources, row[:-1], strict=False))
                matrix["XY".index(target)] = factors.pop("X", 0), factors.pop("Y", 0), row[-1]
                if any(factors.values()) or len(row) != len(sources) + 1:
                    raise _unreadable("moves the writing by other channels")
    elif kind != "identity" and not {"X", "Y"}.isdisjoint(targets):
        raise _unreadable(f"is of the type {kind[:20]!r}, and only affine ones can be applied")
    return matrix


def _bound(binds: list[Element], side: str) -> list[str]:
    named = [bind for bind in binds if bind.get(side)]
    named.sort(key=lambda bind: number(bind.get("column", "0")))
    return [bind.get(side, "").rpartition("#")[2].upper() for bind in named]


def _unreadable(cause: str) -> InputError:
    return InputError(f"its canvasTransform {cause}. Export it again with that applied.")

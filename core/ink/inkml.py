"""Write pen strokes as W3C InkML."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from core.arrays import Floats
from core.exhibit import PenPage


def to_inkml(
    page: PenPage, notes: Mapping[str, str] | None = None, tilts: Sequence[Floats] = ()
) -> bytes:
    """`notes` become annotations by type. `tilts` holds each stroke's (n, 2) tilt in degrees."""
    timed = all(stroke.t is not None for stroke in page.strokes)
    pressed = all(stroke.pressure is not None for stroke in page.strokes)
    length = {"units": "mm"} if page.units_per_mm else {}
    channels = {"X": length, "Y": length}
    channels |= {"T": {"units": "ms"}} if timed else {}
    channels |= {"F": {}} if pressed else {}
    channels |= {"OTx": {"units": "deg"}, "OTy": {"units": "deg"}} if tilts else {}

    ink = Element("ink", xmlns="http://www.w3.org/2003/InkML")
    for kind, note in (notes or {}).items():
        SubElement(ink, "annotation", type=kind).text = note
    trace_format = SubElement(SubElement(ink, "context"), "traceFormat")
    for name, units in channels.items():
        SubElement(trace_format, "channel", {"name": name, "type": "decimal", **units})
    for number, stroke in enumerate(page.strokes):
        columns = [stroke.xy / (page.units_per_mm or 1)]
        if timed and stroke.t is not None:
            columns.append(stroke.t * 1000)
        if pressed and stroke.pressure is not None:
            columns.append(stroke.pressure)
        if tilts:
            columns.append(tilts[number])
        SubElement(ink, "trace").text = ",".join(
            " ".join(f"{value:.3f}".rstrip("0").rstrip(".") for value in point)
            for point in np.column_stack(columns).tolist()
        )
    indent(ink)
    return tostring(ink, encoding="utf-8", xml_declaration=True)

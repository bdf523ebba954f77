"""Whiteboard recordings of the IAM On-Line Handwriting Database."""

from xml.etree.ElementTree import Element

from core.exhibit import PenPage
from core.read.pen import from_traces, pen_page, plain_numbers

ATTRIBUTES = ("x", "y", "time", "pressure")


def read_iam(root: Element) -> list[PenPage]:
    """One page from a `WhiteboardCaptureSession` element, in the sensor's units."""
    traces = [
        plain_numbers(
            [point.get(name, "nan") for point in stroke.findall("Point") for name in ATTRIBUTES]
        ).reshape(-1, 4)
        for stroke in root.iter("Stroke")
    ]
    samples = from_traces(traces)
    sensor = root.find(".//SensorLocation")
    corner = "" if sensor is None else sensor.get("corner", "")
    samples.xy[:] *= (-1 if "right" in corner else 1, -1 if "bottom" in corner else 1)
    return [pen_page(samples)]

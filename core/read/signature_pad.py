"""The JSON of the signature_pad library for web pages, from its `toData()`."""

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from core.arrays import Floats
from core.errors import InputError
from core.exhibit import PenPage
from core.read import limits
from core.read.erasing import Eraser, unerased
from core.read.pen import from_traces, pen_page


class Point(BaseModel):
    x: float | None  # JSON writes NaN as null
    y: float | None
    time: float | None = None  # milliseconds
    pressure: float | None = None


class Group(BaseModel):
    points: list[Point]
    operation: str = Field("source-over", alias="compositeOperation")
    least_width: float = Field(0.5, alias="minWidth")  # a radius, in fact
    most_width: float = Field(2.5, alias="maxWidth")


_STROKES = TypeAdapter(list[Group | list[Point]])  # bare lists before its version 3


def read_signature_pad(text: str) -> list[PenPage]:
    """One page in CSS pixels, whose size in millimetres is unknown."""
    limits.check_points(text.count("{"))
    try:
        strokes = _STROKES.validate_json(text)
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise InputError("the JSON is damaged or cut short. Export it again.") from error
        raise InputError(
            "it is JSON, but not a list of strokes as signature_pad's toData() gives. "
            "Export that, or CSV."
        ) from error
    samples = from_traces(unerased([_mark(stroke) for stroke in strokes]))
    return [pen_page(samples.in_seconds([1e-3]))]


def _mark(stroke: Group | list[Point]) -> Floats | Eraser:
    points = stroke.points if isinstance(stroke, Group) else stroke
    rows = np.array([(p.x, p.y, p.time, p.pressure) for p in points], float).reshape(-1, 4)
    if isinstance(stroke, Group) and stroke.operation == "destination-out":
        return Eraser(rows[:, :2], stroke.least_width + stroke.most_width)
    return rows

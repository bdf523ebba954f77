"""Pen samples as delimited text."""

import io

import numpy as np

from core.exhibit import PenPage
from core.read.pen import Samples, pen_page


def read_delimited(data: bytes) -> PenPage:
    header = data[: data.index(b"\n")].decode().strip().split(",")
    names = [name for name in ("x", "y", "stroke", "t", "pressure") if name in header]
    table = np.loadtxt(
        io.BytesIO(data), delimiter=",", skiprows=1, quotechar='"', comments=None, ndmin=2,
        usecols=[header.index(name) for name in names], encoding="utf-8",
    )  # fmt: skip
    column = dict(zip(names, table.T, strict=True))
    stroke = column["stroke"].astype(int)
    return pen_page(Samples(table[:, :2], stroke, column.get("t"), column.get("pressure")))

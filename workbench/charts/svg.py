"""A small SVG canvas, and the colours of every chart."""

import base64
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

import cv2
import numpy as np

from core.arrays import Floats, Image

WIDTH = 900  # of a chart that spans the page; text of size 14 then prints at 7.5 pt

# Okabe and Ito's blue and vermilion stay apart under every common colour blindness.
BLUE, VERMILION = "#0072B2", "#D55E00"
QUESTIONED, REFERENCE = VERMILION, BLUE
HAND_COLOURS = BLUE, "#E69F00", "#009E73", "#CC79A7", "#56B4E9", VERMILION
INK, MUTED, RULE, PALE = "#1F2933", "#5F6B76", "#C9D0D6", "#EEF1F4"

Attribute = str | float


class Canvas:
    """Keyword arguments become SVG attributes: `stroke_width=2` is `stroke-width="2"`."""

    def __init__(self) -> None:
        self._parts: list[str] = []

    def add(self, tag: str, **attributes: Attribute) -> None:
        self._parts.append(f"<{tag}{_attributes(attributes)}/>")

    @contextmanager
    def inside(self, tag: str, **attributes: Attribute) -> Iterator[None]:
        self._parts.append(f"<{tag}{_attributes(attributes)}>")
        yield
        self._parts.append(f"</{tag}>")

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 14,
        anchor: str = "start",
        fill: str = INK,
        **attributes: Attribute,
    ) -> None:
        with self.inside(
            "text", x=x, y=y, font_size=size, text_anchor=anchor, fill=fill, **attributes
        ):
            self._parts.append(escape("".join(filter(str.isprintable, text)), quote=False))

    def rect(self, x: float, y: float, width: float, height: float, **style: Attribute) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, **style)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, colour: str = INK, **style: Attribute
    ) -> None:
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, **style)

    def curves(self, runs: Iterable[Floats], colour: str, width: float, **style: Attribute) -> None:
        """Each run is (n, 2). A run of one point shows as a dot."""
        path = "".join(
            f"M{run[0, 0]:.1f} {run[0, 1]:.1f}L" + " ".join(map(_short, run.ravel().tolist()))
            for run in runs
            if len(run)
        )
        if path:
            rounded = {"stroke_linecap": "round", "stroke_linejoin": "round", "fill": "none"}
            self.add("path", d=path, stroke=colour, stroke_width=width, **(rounded | style))

    def picture(self, pixels: Image, x: float, y: float, width: float, height: float) -> None:
        """`pixels` are grey, or in OpenCV's order of colours."""
        self.image(encoded(pixels, "png"), "png", x=x, y=y, width=width, height=height)

    def image(self, file: bytes, form: str, **attributes: Attribute) -> None:
        link = f"data:image/{form};base64,{base64.b64encode(file).decode()}"
        placed = _attributes(attributes)
        self._parts.append(f'<image{placed} href="{link}" preserveAspectRatio="none"/>')

    def svg(self, width: float, height: float) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
            f'width="{width:.0f}" height="{height:.0f}" '
            'font-family="Noto Sans, Segoe UI, Helvetica, Arial, sans-serif">'
            f'<rect width="100%" height="100%" fill="white"/>{"".join(self._parts)}</svg>'
        )


def encoded(pixels: Image, form: str) -> bytes:
    return cv2.imencode(f".{form}", np.ascontiguousarray(pixels))[1].tobytes()


def _attributes(attributes: dict[str, Attribute]) -> str:
    return "".join(
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else _short(value)}"'
        for name, value in attributes.items()
    )


def _short(value: float) -> str:
    return f"{round(value, 2):g}"


def round_step(most: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that does not exceed `most`."""
    power = 10.0 ** np.floor(np.log10(most))
    return float(power * max(step for step in (1, 2, 5) if step * power <= most * (1 + 1e-9)))


def number(value: float, form: str = "g") -> str:
    """With a true minus sign, and no sign on a value that shows as zero."""
    text = format(value, form)
    return text.lstrip("+-") if not text.strip("+-0.%") else text.replace("-", "−")

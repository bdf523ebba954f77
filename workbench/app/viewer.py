"""The page viewer: zoom and pan at the file's own resolution, a ruler, and tools to mark it up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import cv2
import numpy as np
import streamlit as st
from pydantic import TypeAdapter

from core.area import Area
from core.arrays import Box, Floats
from core.document import PageAnalysis, PageSetup
from core.exhibit import Exhibit, Page, ScanPage
from core.ink.frame import turning
from core.words.edits import page_setup
from workbench.app.components import component
from workbench.app.offers import offer_picture
from workbench.app.text import HAND_COLOURS
from workbench.cases.bench import Bench
from workbench.charts.clips import writing_height
from workbench.charts.specimen import length_unit
from workbench.storage import cache

Tool = Literal["move", "select", "split", "redraw", "crop", "mask", "keep", "part", "ruler"]
KEY = "viewer"

_VIEWER = component("page_viewer", ["viewer.js", "single.js"], ["viewer.css"], "viewer.html")


@dataclass(frozen=True)
class Mark:
    """A word's box as drawn. A shared word has a match on the other side, and one that is
    aside belongs to another part.
    """

    box: Box
    state: Literal["", "shared", "excluded", "frame", "aside", "noted", "kin", "selected"] = ""
    tag: str = ""
    cluster: int | None = None
    colour: int | None = None  # the number of its hand or part


@dataclass(frozen=True)
class Gesture:
    """What the examiner has just done with a tool, in the page's own coordinates."""

    tool: Tool
    box: Box = (0, 0, 0, 0)  # of the word that was clicked
    area: Area = (0, 0, 0, 0)  # that was dragged
    at: tuple[float, float] = (0, 0)
    length: float = 0


def show_page(
    bench: Bench,
    label: str,
    number: int,
    tools: Sequence[Tool] = ("move", "ruler"),
    marks: Sequence[Mark] = (),
    low: bool = False,
) -> Gesture | None:
    """One to a screen. The first tool is in hand to begin with. `low` leaves room below."""
    result = _VIEWER(
        key=KEY,
        data=page_data(bench, label, number, marks)
        | {
            "id": f"{bench.case.id}/{bench.case.id_of(label).file}/{number}/{tools}",
            "round": _round(bench, label, number),
            "low": low,
            "tools": list(tools),
            "selected": selected_boxes(bench, label, number),
        },
        on_gesture_change=lambda: None,
        on_selection_change=lambda: None,
    )
    made: dict[str, Any] | None = result.get("gesture")
    if not made:
        return None
    return TypeAdapter(Gesture).validate_python(made)


def page_data(bench: Bench, label: str, number: int, marks: Sequence[Mark]) -> dict[str, Any]:
    """What viewer.js draws of one page."""
    held, page = bench.case.exhibits[label], bench.page(label, number)
    setup = page_setup(bench.case.edits(label), number)
    exhibit, key = bench.exhibit(label, colour=True), (held.sha256, held.columns, number)
    sheet, strokes = cache.cached(("sheet", *key), lambda: _sheet(exhibit.pages[number]))
    boxes = np.array([word.box for word in page.words]).reshape(-1, 2)
    scan = offer_picture(
        (bench.case.id, key), lambda: _png(repr(key), exhibit, number), "image/png"
    )
    return {
        "page": sheet,
        "scan": scan if held.kind == "scan" else None,
        "strokes": strokes,
        "writing": _around(boxes, 0.03) if len(boxes) else sheet,
        "turn": turning(*orientation(page, setup))[:2, :2].T.ravel().tolist(),
        "letterSize": writing_height(page),
        "unitsPerMm": page.units_per_mm,
        "unit": length_unit(page, held.kind),
        "crop": setup.crop,
        "masks": setup.masks,
        "keeps": setup.keeps,
        "colours": HAND_COLOURS,
        "words": [vars(mark) for mark in marks],
    }


def selected_boxes(bench: Bench, label: str, number: int) -> list[Box]:
    selection = (st.session_state.get(KEY) or {}).get("selection") or {}
    current = selection.get("round") == _round(bench, label, number)
    return [tuple(box) for box in selection["boxes"]] if current else []


def clear_selection() -> None:
    st.session_state.selection_round = st.session_state.get("selection_round", 0) + 1


def orientation(page: PageAnalysis, setup: PageSetup) -> tuple[float, bool]:
    """Degrees clockwise and mirroring, as shown. Slight skew stays, to spare the scan's pixels."""
    if setup.rotation is not None:
        return setup.rotation, setup.mirrored
    linear = page.ink.to_level[:2, :2]
    angle = np.degrees(np.arctan2(-linear[0, 1], linear[1, 1]))
    return float(90 * round(angle / 90) % 360), bool(np.linalg.det(linear) < 0)


def _round(bench: Bench, label: str, number: int) -> str:
    """A selection lasts while this stays the same."""
    return f"{bench.case.id}/{label}/{number}/{st.session_state.get('selection_round', 0)}"


@st.cache_resource(max_entries=8, show_spinner=False)
def _png(key: str, _exhibit: Exhibit, number: int) -> bytes:
    page = _exhibit.pages[number]
    assert isinstance(page, ScanPage)
    shown = page.shown if page.colour is None else cv2.cvtColor(page.colour, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".png", shown)[1].tobytes()


def _sheet(page: Page) -> tuple[Box, str]:
    """The page's extent, and any pen strokes as an SVG path."""
    if isinstance(page, ScanPage):
        height, width = page.grey.shape
        return (0, 0, width, height), ""
    runs = [np.vstack([stroke.xy[:1], stroke.xy]) for stroke in page.strokes]
    path = "".join("M" + " ".join(f"{value:.7g}" for value in run.ravel().tolist()) for run in runs)
    return _around(np.concatenate(runs), 0.06), path


def _around(xy: Floats, share: float) -> Box:
    margin = share * float(np.ptp(xy, axis=0).max()) or 1.0
    left, top, right, bottom = np.r_[xy.min(axis=0) - margin, xy.max(axis=0) + margin].tolist()
    return left, top, right, bottom

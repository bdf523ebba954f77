"""The page viewer: zoom and pan at the file's own resolution, a ruler, and tools to mark it up."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.resources import files
from typing import Any, Literal

import cv2
import numpy as np
import streamlit as st
from pydantic import TypeAdapter
from streamlit import runtime

from core.area import Area
from core.arrays import Box, Floats
from core.document import PageAnalysis, PageSetup
from core.exhibit import ScanPage
from core.ink.frame import turning
from core.ink.measure import page_units
from core.words.edits import page_setup
from workbench.app.text import HAND_COLOURS
from workbench.cases.bench import Bench

Tool = Literal["move", "select", "split", "redraw", "crop", "mask", "keep", "part", "ruler"]
KEY = "viewer"

_ASSETS = files("workbench.app") / "assets"
_VIEWER = st.components.v2.component(
    "page_viewer",
    html=(_ASSETS / "viewer.html").read_text("utf-8"),
    css=(_ASSETS / "viewer.css").read_text("utf-8"),
    js=(_ASSETS / "viewer.js").read_text("utf-8"),
)


@dataclass(frozen=True)
class Mark:
    """A word's box as drawn. A shared word has a match on the other side, and one that is
    aside belongs to another part.
    """

    box: Box
    state: Literal["", "shared", "excluded", "aside"] = ""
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
    held, page = bench.case.exhibits[label], bench.page(label, number)
    setup = page_setup(bench.case.edits(label), number)
    sheet, picture = _picture(held.sha256, repr(held.columns), number, bench, label)
    boxes = np.array([word.box for word in page.words]).reshape(-1, 2)
    if isinstance(picture, bytes):
        # Served as a file, so that a click does not send the scan to the browser again.
        content = {"scan": runtime.get_instance().media_file_mgr.add(picture, "image/png", KEY)}
    else:
        content = {"strokes": picture}
    result = _VIEWER(
        key=KEY,
        data={
            "id": f"{bench.case.id}/{held.id.file}/{number}/{tools}",
            "round": _round(bench, label, number),
            "page": sheet,
            "writing": _around(boxes, 0.03) if len(boxes) else sheet,
            "turn": turning(*orientation(page, setup))[:2, :2].T.ravel().tolist(),
            "letterSize": page_units(page.ink),
            "unitsPerMm": page.units_per_mm,
            "unit": "mm" if page.units_per_mm else "px" if held.kind == "scan" else "units",
            "crop": setup.crop,
            "masks": setup.masks,
            "keeps": setup.keeps,
            "colours": HAND_COLOURS,
            "low": low,
            "tools": list(tools),
            "words": [asdict(mark) for mark in marks],
            "selected": selected_boxes(bench, label, number),
            **content,
        },
        on_gesture_change=lambda: None,
        on_selection_change=lambda: None,
    )
    made: dict[str, Any] | None = result.get("gesture")
    if not made:
        return None
    return TypeAdapter(Gesture).validate_python(made)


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
def _picture(
    sha256: str, columns: str, number: int, _bench: Bench, _label: str
) -> tuple[Box, bytes | str]:
    """The page's extent, with a scan as a lossless PNG or pen strokes as an SVG path."""
    page = _bench.exhibit(_label, colour=True).pages[number]
    if isinstance(page, ScanPage):
        height, width = page.grey.shape
        shown = page.shown if page.colour is None else cv2.cvtColor(page.colour, cv2.COLOR_RGB2BGR)
        return (0, 0, width, height), cv2.imencode(".png", shown)[1].tobytes()
    runs = [np.vstack([stroke.xy[:1], stroke.xy]) for stroke in page.strokes]
    path = "".join("M" + " ".join(f"{value:.7g}" for value in run.ravel().tolist()) for run in runs)
    return _around(np.concatenate(runs), 0.06), path


def _around(xy: Floats, share: float) -> Box:
    margin = share * float(np.ptp(xy, axis=0).max()) or 1.0
    left, top, right, bottom = np.r_[xy.min(axis=0) - margin, xy.max(axis=0) + margin].tolist()
    return left, top, right, bottom

"""Linked viewers: the copies of a word, clips, observations on a place, and the overlay."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import streamlit as st
from pydantic import TypeAdapter

from core.area import enclosing_box
from core.arrays import Box
from core.words.replay import find_word
from workbench.app import session
from workbench.app.components import component
from workbench.app.drafts import draft_text
from workbench.app.editing import page_name
from workbench.app.examine.charting import add_rows, chart_in_hand
from workbench.app.examine.occurrences import Found, show_every
from workbench.app.examine.panes import MOST_PANES, Place, focus, places, shown_places
from workbench.app.pickers import pick, remember
from workbench.app.text import attempt, moment, paragraph
from workbench.app.viewer import Mark, page_data
from workbench.cases.bench import Bench
from workbench.cases.records import Observation
from workbench.cases.search import Concordance, Occurrence, Origins, sides
from workbench.charts.chart import Clip, Point, Row
from workbench.charts.clips import USUAL_HEIGHT, clip_picture, one_scale

_DESK = component(
    "linked_viewers", ["viewer.js", "linked.js"], ["viewer.css", "linked.css"], "viewer.html"
)


@dataclass(frozen=True)
class _Gesture:
    tool: Literal["copies", "clip", "note"]
    at: tuple[int, str, int]  # the pane, and the label and page that it showed
    box: Box = (0, 0, 0, 0)
    area: tuple[Point, Point, Point, Point] | None = None


def show_side_by_side(bench: Bench) -> None:
    case = bench.case
    shown = _pick_pages(bench)
    word = _chosen_word(bench)
    with session.progress() as report:
        copies = Concordance.of(bench, report).copies(word) if word else {}
        panes = [_pane(bench, pane, place, word, copies) for pane, place in enumerate(shown)]
    origins, (visits, _) = Origins(bench), st.session_state.get("foci", (0, {}))
    st.session_state.foci = visits, {}
    made = _DESK(
        key="desk",
        data={
            "id": f"{case.id}/desk/{bool(case.reviewer)}",
            "panes": panes,
            "tools": ["copies", *([] if case.reviewer else ["clip", "note"]), "lift", "ruler"],
            "trueScale": one_scale([origins.page(*place) for place in shown]),
            "usualHeight": USUAL_HEIGHT,
            "visit": visits,
            "found": _summary(copies),
        },
        on_gesture_change=lambda: None,
    ).get("gesture")
    if made:
        _answer(bench, TypeAdapter(_Gesture).validate_python(made), shown)
    if word:
        show_every(bench, word.text or f"A word of {word.label}", copies)
    if not case.reviewer:
        for entry in (e for place in dict.fromkeys(shown) for e in _observed(bench, place)):
            paragraph(f"[{entry.number}] {entry.record.exhibit}: {entry.record.text}")
            paragraph(f"{moment(entry.at)} {entry.by}", "muted")


def _summary(copies: Found) -> str:
    counts = "; ".join(f"{side}: {len(words)}" for side, words in copies.items())
    return counts and f"Copies of that word, shown below. {counts}"


def _pick_pages(bench: Bench) -> list[Place]:
    case, shown = bench.case, shown_places(bench.case)

    def name(place: Place) -> str:
        return (
            f"{page_name(bench, *place)} · {case.exhibits[place[0]].facts.writer or 'questioned'}"
        )

    offered = places(case)
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for pane, place in enumerate(shown):
            remember(case, f"pane/{pane}", place)
            pick(case, f"pane/{pane}", f"Viewer {pane + 1}", offered, name, "collapsed")
        counts = range(2, MOST_PANES + 1)
        pick(case, "panes", "Number of viewers", counts, "{} viewers".format, "collapsed", 125)
    return shown


def _chosen_word(bench: Bench) -> Occurrence | None:
    place, box = st.session_state.get(f"chosen/{bench.case.id}/word", (None, None))
    if place not in places(bench.case):
        return None
    page = bench.page(*place)
    row = find_word(page.words, box)
    return None if row is None else Occurrence(place[0], page, row)


def _pane(
    bench: Bench, pane: int, place: Place, word: Occurrence | None, copies: Found
) -> dict[str, Any]:
    case, page = bench.case, bench.page(*place)
    states: dict[int, Any] = {
        each.word: "kin" for side in copies.values() for each in side if _place(each) == place
    }
    if word and _place(word) == place:
        states[word.word] = "selected"
    marks = [
        Mark(each.box, states.get(row, "aside" if each.excluded else ""))
        for row, each in enumerate(page.words)
    ]
    if not case.reviewer:
        noted = ((entry.number, entry.record.place) for entry in _observed(bench, place))
        marks += [Mark(enclosing_box(clip.corners), "noted", f"[{n}]") for n, clip in noted]
    visited = st.session_state.get(f"chosen/{case.id}/visited")
    if visited and (visited.exhibit, visited.page) == place:
        marks.append(Mark(enclosing_box(visited.corners), "selected"))
    return page_data(bench, *place, marks) | {
        "id": f"{case.id}/pane/{pane}/{case.id_of(place[0])}/{place[1]}",
        "name": page_name(bench, *place),
        "at": [pane, *place],
        "focus": st.session_state.get("foci", (0, {}))[1].get((pane, place)),
        "round": "",
        "selected": [],
    }


def _place(word: Occurrence) -> Place:
    return word.label, word.page.number


def _observed(bench: Bench, place: Place) -> list[Any]:
    noted = bench.case.observations(place[0])
    return [entry for entry in noted if entry.record.place and entry.record.place.page == place[1]]


def _answer(bench: Bench, gesture: _Gesture, shown: list[Place]) -> None:
    case, (pane, label, number) = bench.case, gesture.at
    if (label, number) not in places(case):
        return
    if gesture.area:
        corners: Any = tuple(map(tuple, np.round(gesture.area, 6).tolist()))
        ask = _ask_row if gesture.tool == "clip" else _ask_observation
        ask(bench, Clip(label, number, corners))
        return
    remember(case, "word", ((label, number), gesture.box))
    remember(case, "visited", None)
    if word := _chosen_word(bench):
        with session.progress() as report:
            copies = Concordance.of(bench, report).copies(word)
        for other, place in enumerate(shown):
            side = next(side for side, own in sides(case).items() if place[0] in own)
            here = [each for each in copies[side] if _place(each) == place]
            if other != pane and (found := here or copies[side]):
                focus(case, other, _place(found[0]), found[0].clip())
    st.rerun()


def _preview(bench: Bench, clip: Clip) -> None:
    width, height = clip.size
    if min(width, height) > 0:
        origin = Origins(bench).page(clip.exhibit, clip.page)
        st.image(clip_picture(clip, origin, min(420, 160 * width / height)))


@st.dialog("Put it in the chart")
def _ask_row(bench: Bench, clip: Clip) -> None:
    _preview(bench, clip)
    captions = list(dict.fromkeys(row.caption for row in chart_in_hand(bench.case)[1].rows))
    last = st.session_state.get("clipped_into")
    with st.form("clip", border=False):
        row = None
        if captions:
            row = st.selectbox(
                "Row",
                captions,
                captions.index(last) if last in captions else len(captions) - 1,
                lambda caption: caption or "(no caption)",
            )
        new = st.text_input("Or the caption of a new row" if captions else "Caption of the row")
        adding = st.form_submit_button("Add the clip", type="primary")
    if adding:
        caption = st.session_state.clipped_into = new.strip() or row or ""
        add_rows(session.current_bench(), [Row(caption, (clip,))])


@st.dialog("An observation on this place")
def _ask_observation(bench: Bench, clip: Clip) -> None:
    _preview(bench, clip)
    key = f"observed/{bench.case.id}/place/{len(bench.case.entries(Observation))}"
    text = draft_text("What you see here", key, 100)
    if st.button("Record the observation", type="primary"):
        with attempt():
            bench.file.append(Observation(clip.exhibit, text, clip))
            session.done("The observation was recorded")

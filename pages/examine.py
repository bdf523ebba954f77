"""The examiner's own comparison, which needs no result from the machine."""

import streamlit as st

from workbench.app import session
from workbench.app.examine.builder import show_builder
from workbench.app.examine.charting import pick_chart
from workbench.app.examine.measurements import show_measurements
from workbench.app.examine.replay import show_replay
from workbench.app.examine.search import show_search
from workbench.app.examine.side_by_side import show_side_by_side
from workbench.app.text import attempt, heading

views = {
    "Side by side": show_side_by_side,
    "Search": show_search,
    "Charts": show_builder,
    "Measurements": show_measurements,
    "Pen replay": show_replay,
}
CHARTING = "Side by side", "Search", "Charts"


def turn() -> None:
    st.session_state.examine_view = st.session_state.examine_switch


header = heading("Examine")
bench = session.current_bench()
case = bench.case
if not case.exhibits:
    session.dead_end("This case has no exhibits yet.", "exhibits", "Add exhibits")
with header:
    if case.reviewer:
        del views["Charts"]
        session.next_step("opinion", "Give your opinion")
    elif len(case.exhibits) > 1:
        session.next_step("comparison", "Go to the comparison")

view = st.session_state.get("examine_view", "")
view = st.session_state.examine_switch = view if view in views else "Side by side"
with st.container(horizontal=True, horizontal_alignment="distribute"):
    st.segmented_control(
        "View",
        list(views),
        required=True,
        key="examine_switch",
        on_change=turn,
        label_visibility="collapsed",
    )
    if view in CHARTING and not case.reviewer:
        pick_chart(case)
with st.container(key=f"view/{view}", gap="xsmall"), attempt():
    views[view](bench)

"""Which page each linked viewer shows, and where on it."""

import numpy as np
import streamlit as st

from workbench.app.pickers import remember
from workbench.cases.case import Case
from workbench.cases.charts import holder
from workbench.cases.search import sides
from workbench.charts.chart import Clip

Place = tuple[str, int]  # an exhibit's label, and a page
MOST_PANES = 4


def places(case: Case) -> list[Place]:
    return [(label, number) for label in case.exhibits for number in case.page_numbers(label)]


def shown_places(case: Case) -> list[Place]:
    """As chosen. To begin with, the first questioned page beside each known writer's first."""
    offered, state = places(case), st.session_state
    firsts = [(own[0], case.page_numbers(own[0])[0]) for own in sides(case).values()]
    if case.questioned and case.writers:
        firsts = [firsts[0], *firsts[len(case.questioned) :], *firsts[1 : len(case.questioned)]]
    usual = [*firsts, *(each for each in offered if each not in firsts), *offered[:1] * MOST_PANES]
    chosen = [state.get(f"chosen/{case.id}/pane/{pane}") for pane in range(pane_count(case))]
    return [own if own in offered else usual[pane] for pane, own in enumerate(chosen)]


def pane_count(case: Case) -> int:
    return int(st.session_state.get(f"chosen/{case.id}/panes", 2))


def focus(case: Case, pane: int, place: Place, clip: Clip) -> None:
    """Turn a pane to this page, with the clip in its middle."""
    remember(case, f"pane/{pane}", place)
    count, foci = st.session_state.get("foci", (0, {}))
    st.session_state.foci = count + 1, foci | {(pane, place): np.mean(clip.corners, 0).tolist()}


def visit(case: Case, clip: Clip) -> None:
    """Show a clip where it lies, in a pane that has its side if there is one."""
    if held := holder(case, clip):
        own = next(labels for labels in sides(case).values() if held.label in labels)
        shown = [label in own for label, _ in shown_places(case)]
        pane = shown.index(True) if any(shown) else (held.role == "reference") * (len(shown) - 1)
        focus(case, pane, (held.label, clip.page), clip)
        remember(case, "visited", clip)
        st.session_state.examine_view = "Side by side"

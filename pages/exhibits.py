"""Add exhibits, look at them closely, set up their pages and divide them."""

import streamlit as st

from core.words.edits import Crop, Keep, Mask
from workbench.app import session
from workbench.app.drafts import draft_text
from workbench.app.editing import history, undo_button
from workbench.app.exhibit_facts import facts_panel, withdrawn_panel
from workbench.app.intake import intake_form, show_refusals
from workbench.app.page_panel import left_out_marks, page_panel, ruler_key, set_up
from workbench.app.parts_panel import give_region, hand_marks, part_marks, parts_panel, proposal
from workbench.app.pickers import pick_exhibit, pick_page
from workbench.app.signatures.choosing import offer_signature_mode, signature_marks
from workbench.app.text import attempt, heading, moment, paragraph, plain
from workbench.app.viewer import Tool, show_page
from workbench.cases.division import Hand
from workbench.cases.records import Observation, Run
from workbench.cases.register import Held
from workbench.cases.wording import false_undo_notices

bench = session.current_bench()
case = bench.case


@st.dialog("Add exhibits", width="large")
def add_exhibits() -> None:
    intake_form(bench)


def view(held: Held, number: int, hands: list[Hand]) -> None:
    label = held.label
    with st.spinner("Finding the writing"):
        page = bench.whole_page(label, number)
    marks = left_out_marks(page)
    marks += hand_marks(bench, label, number, hands) or part_marks(bench, label, number)
    marks += signature_marks(bench, label, number)
    tools: list[Tool] = ["move", "crop", "mask", "keep", "part", "ruler"]
    if held.kind == "pen":
        tools.remove("keep")
    if case.reviewer:
        tools.remove("part")
    gesture = show_page(bench, label, number, tools, marks)
    if gesture is None:
        return
    area = gesture.area
    match gesture.tool:
        case "crop":
            set_up(bench, label, "Cropped", Crop(number, area))
        case "mask":
            set_up(bench, label, "Masked part of", Mask(number, area))
        case "keep":
            set_up(bench, label, "Kept the ink in part of", Keep(number, area))
        case "part":
            give_region(bench, label, number, area)
        case "ruler":
            st.session_state[ruler_key(bench, label, number)] = gesture.length


def observations_panel(label: str) -> None:
    if case.reviewer:
        st.caption("The examiner's observations are hidden during a review.")
        return
    if not case.entries(Run):
        st.caption("The log will show that these came before any comparison by the machine.")
    # A new key empties the box.
    key = f"observed/{case.id}/{case.id_of(label)}/{len(case.observations(label))}"
    text = draft_text(f"What you see in {label}", key, 100)
    if st.button("Record the observation", key=f"{key}/record"):
        with attempt():
            bench.file.append(Observation(label, text))
            session.done("The observation was recorded")
    for entry in reversed(case.observations(label)):
        with st.container(gap=None):
            paragraph(entry.record.text)
            paragraph(f"{moment(entry.at)} {entry.by}", "muted")


complete = bool(case.questioned and case.writers)
with heading("Exhibits"):
    if complete:
        if st.button("Add exhibits", icon=":material/add:"):
            add_exhibits()
        if any(map(case.is_signature, case.questioned)):
            session.next_step("signatures", "Check the signatures")
        else:
            session.next_step("words", "Check the words")
    elif case.questioned and not case.reviewer:
        session.next_step("collect", "Collect references with a pen", primary=False)
    if not complete and len(case.questioned) > 1:
        session.next_step("examine", "Go on with no suspect", primary=False)
with st.container():
    show_refusals(bench)
    if not complete:
        intake_form(bench)

if case.exhibits:
    left, right = st.columns([5, 2])
    with left, st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = case.exhibits[pick_exhibit(case, "collapsed")]
        numbers = case.page_numbers(chosen.label) if chosen.id.part else range(chosen.page_count)
        page_number = pick_page(case, chosen.label, numbers, "collapsed")
        undo_button(bench, chosen.label)
    hands: list[Hand] = []
    with left, attempt():
        with right, st.container():
            hands = proposal(bench, chosen.label)
        with st.container():
            offer_signature_mode(bench, chosen.label)
        view(chosen, page_number, hands)
    with right:
        first = "Parts" if hands or chosen.id.part else "Page"
        tabs = st.tabs(["Page", "Parts", "Facts", "Observations"], default=first)
        with tabs[0], attempt():
            page_panel(bench, chosen, page_number)
            for notice in false_undo_notices(case):
                st.warning(plain(notice))
            with st.expander("Edits"):
                history(bench, chosen.label)
        with tabs[1]:
            parts_panel(bench, chosen, hands)
        with tabs[2]:
            facts_panel(bench, chosen)
        with tabs[3]:
            observations_panel(chosen.label)
withdrawn_panel(bench)

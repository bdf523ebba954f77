"""Add exhibits, look at them closely, and set up their pages."""

from dataclasses import replace

import streamlit as st

from core.document import PageSetup
from core.exhibit import MM_PER_INCH, PenPage
from core.read.axes import is_clearly_upright
from core.words.edits import ChoosePages, SetScale, SetUpPage, page_scale, page_setup
from workbench.app import session
from workbench.app.editing import page_name, save, undo_button
from workbench.app.fields import changed, fact_fields
from workbench.app.intake import intake_form, show_refusals
from workbench.app.pickers import pick_exhibit, pick_page
from workbench.app.text import attempt, count, facts, heading, moment, paragraph
from workbench.app.viewer import Mark, orientation, show_page
from workbench.cases.records import ExhibitRecord, FactsChanged, Observation, Run, Withdrawn
from workbench.cases.wording import FIELD_NAMES

bench = session.current_bench()
case = bench.case


@st.dialog("Add exhibits", width="large")
def add_exhibits() -> None:
    intake_form(bench)


@st.dialog("Describe the exhibit")
def describe(held: ExhibitRecord) -> None:
    with st.form("facts", border=False):
        changes = changed(held.facts, fact_fields(held.facts, held.role == "reference"))
        saving = st.form_submit_button("Save", type="primary")
    if saving:
        with attempt():
            if changes:
                bench.file.append(FactsChanged(held.label, changes))
            session.done(f"{held.label} was described")


@st.dialog("Withdraw the exhibit")
def withdraw(label: str) -> None:
    st.write(f"{label} will take no further part. Its file and its history stay in the case.")
    with st.form("withdraw", border=False):
        reason = st.text_input("Reason")
        withdrawing = st.form_submit_button(f"Withdraw {label}", type="primary")
    if withdrawing:
        with attempt():
            bench.file.append(Withdrawn(label, reason))
            session.done(f"{label} was withdrawn")


def set_up(label: str, number: int, verb: str, setup: PageSetup) -> None:
    save(bench, f"{verb} {page_name(bench, label, number)}", {label: [SetUpPage(number, setup)]})


def view(label: str, number: int) -> None:
    with st.spinner("Finding the writing"):
        words = bench.page(label, number).words
    left_out = [Mark(word.box, "excluded", word.excluded) for word in words if word.excluded]
    gesture = show_page(bench, label, number, ("move", "crop", "mask", "ruler"), left_out)
    setup = page_setup(case.edits(label), number)
    if gesture and gesture.tool == "crop":
        set_up(label, number, "Cropped", replace(setup, crop=gesture.box))
    elif gesture and gesture.tool == "mask":
        set_up(label, number, "Masked part of", replace(setup, masks=(*setup.masks, gesture.box)))
    elif gesture:
        st.session_state[f"ruler/{case.id}/{label}/{number}"] = gesture.length


def choose_pages(held: ExhibitRecord, number: int) -> None:
    used = bench.page_numbers(held.label)
    state = "in use" if number in used else "**not in use**"
    with st.popover(f"{len(used)} of {held.page_count} pages in use", width="stretch"):
        every = range(held.page_count)
        chosen = st.multiselect("Pages in use", every, used, format_func=lambda n: str(n + 1))
        if st.button("Use these pages", disabled=sorted(chosen) == used):
            numbers = ", ".join(str(n + 1) for n in sorted(chosen))
            edit = ChoosePages(tuple(sorted(chosen)))
            save(bench, f"Chose pages {numbers} of {held.label}", {held.label: [edit]})
    st.caption(f"This page is {state}.")


def page_panel(held: ExhibitRecord, number: int) -> None:
    label, page = held.label, bench.page(held.label, number)
    setup = page_setup(case.edits(label), number)
    rotation, mirrored = orientation(page, setup)
    kept = [word for word in page.words if not word.excluded]
    found = f"{count(len(kept), 'word')} in {count(len({word.line for word in kept}), 'line')}"
    by_examiner = page_scale(case.edits(label), number) is not None
    if not page.units_per_mm:
        scale = "Millimetres are unknown until you set the scale"
    elif held.kind == "scan":
        scale = f"{page.units_per_mm * MM_PER_INCH:.0f} dpi"
    else:
        scale = f"{page.units_per_mm:.4g} units a millimetre"
    origin = ", set by the examiner" if by_examiner else ", from the file"
    turned = f"{rotation:g}° clockwise" if rotation else "As in the file"
    facts(
        {
            "Kind": "Scan" if held.kind == "scan" else f"Pen data, {page.strokes:,} strokes",
            "Writing": found if page.words else "None found",
            "Scale": scale + origin * bool(page.units_per_mm),
            "Turned": turned + ", mirrored" * mirrored,
        }
    )
    if page.words and not page.looks_upright:
        st.warning("This writing does not look upright to the machine. Turn or flip the page.")
    elif held.kind == "pen" and setup.rotation is None:
        original = bench.exhibit(label).pages[number]
        if isinstance(original, PenPage) and not is_clearly_upright(original):
            st.info(
                "There is too little writing to tell which way is up. Turn or flip it if needed."
            )
            if st.button("It is upright"):
                confirmed = replace(setup, rotation=rotation, mirrored=mirrored)
                set_up(label, number, "Confirmed the orientation of", confirmed)

    moves = {
        ("Left", "rotate_left", "Turned left"): (rotation - 90, mirrored),
        ("Right", "rotate_right", "Turned right"): (rotation + 90, mirrored),
        ("Flip", "flip", "Mirrored"): (-rotation, not mirrored),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for (name, icon, verb), (angle, flipped) in moves.items():
            if st.button(name, icon=f":material/{icon}:", width="stretch"):
                set_up(label, number, verb, replace(setup, rotation=angle % 360, mirrored=flipped))
    with st.container(horizontal=True, gap="xsmall"):
        with st.popover("Exact angle", width="stretch"), st.form("angle", border=False):
            angle = st.number_input(
                "Degrees clockwise", -360.0, 360.0, float(rotation), 0.5, "%.1f"
            )
            if st.form_submit_button("Turn the page"):
                exact = replace(setup, rotation=angle, mirrored=mirrored)
                set_up(label, number, f"Set a turn of {angle:g}° for", exact)
        with st.popover("Set the scale", width="stretch"):
            scale_forms(held, number)
    if setup != PageSetup() and st.button("Clear crop, masks and turns", type="tertiary"):
        set_up(label, number, "Cleared the crop, masks and turns of", PageSetup())


def scale_forms(held: ExhibitRecord, number: int) -> None:
    def set_scale(units_per_mm: float, basis: str) -> None:
        summary = f"Set the scale of {page_name(bench, held.label, number)} from {basis}"
        save(bench, summary, {held.label: [SetScale(number, units_per_mm)]})

    if length := st.session_state.get(f"ruler/{case.id}/{held.label}/{number}"):
        with st.form("ruler", border=False):
            mm = st.number_input("True length of the ruler's line, in mm", 0.1, 1e4, None, 1.0)
            if st.form_submit_button("Use this length") and mm:
                set_scale(length / mm, f"a length of {mm:g} mm")
    else:
        st.caption("Draw the Ruler along something of known length, then give that length here.")
    if held.kind == "scan":
        with st.form("dpi", border=False):
            dpi = st.number_input("Or the scan's resolution, in dpi", 20, 20_000, None, 50)
            if st.form_submit_button("Use this resolution") and dpi:
                set_scale(dpi / MM_PER_INCH, f"a resolution of {dpi} dpi")


def facts_panel(held: ExhibitRecord) -> None:
    known = {FIELD_NAMES[name]: text for name, text in vars(held.facts).items()}
    if case.reviewer:
        del known[FIELD_NAMES["suitability"]]
    facts({"File": held.file_name, "Size": count(held.size, "byte"), **known})
    paragraph(f"SHA-256 {held.sha256}", "hash")
    with st.container(horizontal=True, gap="xsmall"):
        if not case.reviewer and st.button("Describe", icon=":material/edit:"):
            describe(held)
        st.download_button(
            "Original",
            lambda: bench.file.attachment(held.sha256),
            held.file_name,
            "application/octet-stream",
            icon=":material/download:",
            on_click="ignore",
        )
    if not case.reviewer and st.button("Withdraw this exhibit", type="tertiary"):
        withdraw(held.label)


def observations_panel(label: str) -> None:
    if case.reviewer:
        st.caption("The examiner's observations are hidden during a blind review.")
        return
    if not case.entries(Run):
        st.caption("The log will show that these came before any result of the machine's.")
    with st.form("observation", clear_on_submit=True, border=False):
        text = st.text_area(f"What you see in {label}")
        if st.form_submit_button("Record the observation"):
            with attempt():
                bench.file.append(Observation(label, text))
                session.done("The observation was recorded")
    for entry in reversed(case.entries(Observation)):
        if entry.record.exhibit == label:
            with st.container(gap=None):
                paragraph(entry.record.text)
                paragraph(f"{moment(entry.at)} {entry.by}", "muted")


complete = bool(case.questioned and case.writers)
with heading("Exhibits"):
    if complete:
        if st.button("Add exhibits", icon=":material/add:"):
            add_exhibits()
        session.next_step("words", "Check the words")
    elif case.questioned and not case.reviewer:
        session.next_step("collect", "Collect references with a pen", primary=False)
with st.container():
    show_refusals(bench)
    if not complete:
        intake_form(bench)

if case.exhibits:
    left, right = st.columns([5, 2])
    with left, st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = case.exhibits[pick_exhibit(case, "collapsed")]
        page_number = pick_page(case, chosen.label, range(chosen.page_count), "collapsed")
        undo_button(bench, chosen.label)
    with left, attempt():
        view(chosen.label, page_number)
    with right:
        page_tab, facts_tab, observations_tab = st.tabs(["Page", "Facts", "Observations"])
        with page_tab, attempt():
            if chosen.page_count > 1:
                choose_pages(chosen, page_number)
            page_panel(chosen, page_number)
        with facts_tab:
            facts_panel(chosen)
        with observations_tab:
            observations_panel(chosen.label)

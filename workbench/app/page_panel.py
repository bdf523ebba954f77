"""Setting up one page of an exhibit: which pages are used, which way up, and at what scale."""

from collections import Counter

import numpy as np
import streamlit as st

from core.analysis.page import ANOTHER_PART
from core.area import inside
from core.document import PageAnalysis, PageSetup
from core.exhibit import MM_PER_INCH, PenPage
from core.read.axes import is_clearly_upright
from core.words.edits import (
    ChoosePages,
    ClearSetup,
    Orient,
    SetScale,
    SetupEdit,
    Turn,
    chosen_pages,
    page_scale,
    page_setup,
)
from workbench.app.editing import page_name, save
from workbench.app.text import count, facts
from workbench.app.viewer import Mark, orientation
from workbench.cases.bench import Bench
from workbench.cases.register import Held

# A button's label and icon, with its verb for the log, its turn in degrees and whether it mirrors.
TURNS = {
    ("Left", "rotate_left"): ("Turned left", -90, False),
    ("Right", "rotate_right"): ("Turned right", 90, False),
    ("Flip", "flip"): ("Mirrored", 0, True),
}


def set_up(bench: Bench, label: str, verb: str, edit: SetupEdit) -> None:
    whole = bench.case.whole_of(label).label
    save(bench, f"{verb} {page_name(bench, whole, edit.page)}", {label: [edit]})


def ruler_key(bench: Bench, label: str, number: int) -> str:
    """Where the session keeps the length that was last measured on a page."""
    return f"ruler/{bench.case.id}/{bench.case.id_of(label).file}/{number}"


def page_panel(bench: Bench, held: Held, number: int) -> None:
    label, page = held.label, bench.page(held.label, number)
    setup = page_setup(bench.case.edits(label), number)
    rotation, mirrored = orientation(page, setup)
    if held.page_count > 1:
        _choose_pages(bench, held, number)
    _show_facts(bench, held, page, rotation, mirrored)
    if page.words and not page.looks_upright:
        st.warning("This writing does not look upright to the machine. Turn or flip the page.")
    elif held.kind == "pen" and setup.rotation is None:
        original = bench.exhibit(label).pages[number]
        if isinstance(original, PenPage) and not is_clearly_upright(original):
            st.info(
                "There is too little writing to tell which way is up. Turn or flip it if needed."
            )
            if st.button("It is upright"):
                confirmed = Orient(number, rotation, mirrored)
                set_up(bench, label, "Confirmed the orientation of", confirmed)

    with st.container(horizontal=True, gap="xsmall"):
        for (name, icon), (verb, degrees, mirror) in TURNS.items():
            if st.button(name, icon=f":material/{icon}:", width="stretch"):
                found = orientation(bench.found_page(label, number), PageSetup())
                set_up(bench, label, verb, Turn(number, degrees, mirror, found))
    with st.container(horizontal=True, gap="xsmall"):
        with st.popover("Exact angle", width="stretch"), st.form("angle", border=False):
            angle = st.number_input(
                "Degrees clockwise", -360.0, 360.0, float(rotation), 0.5, "%.1f"
            )
            if st.form_submit_button("Turn the page"):
                exact = Orient(number, angle, mirrored)
                set_up(bench, label, f"Set a turn of {angle:g}° for", exact)
        with st.popover("Set the scale", width="stretch"):
            _scale_forms(bench, held, number)
    if setup != PageSetup() and st.button("Clear crop, masks and turns", type="tertiary"):
        set_up(bench, label, "Cleared the crop, masks, kept areas and turns of", ClearSetup(number))


def _show_facts(
    bench: Bench, held: Held, page: PageAnalysis, rotation: float, mirrored: bool
) -> None:
    kept = [word for word in page.words if not word.excluded]
    found = f"{count(len(kept), 'word')} in {count(len({word.line for word in kept}), 'line')}"
    if bench.case.is_signature(held.label):
        places = len(bench.signatures(held.label))
        found = f"{count(places, 'signature')}, boxed in blue. Crop to correct it." * bool(places)
    elif not kept:
        found = ""
    by_examiner = page_scale(bench.case.edits(held.label), page.number) is not None
    if not page.units_per_mm:
        scale = "Millimetres are unknown until you set the scale"
    elif held.kind == "scan":
        scale = f"{page.units_per_mm * MM_PER_INCH:.0f} dpi"
    else:
        scale = f"{page.units_per_mm:.4g} units a millimetre"
    origin = ", set by the examiner" if by_examiner else ", from the file"
    turned = f"{rotation:g}° clockwise" if rotation else "As in the file"
    reasons = Counter(marks.reason for marks in page.left_out)
    reasons.update(w.excluded for w in page.words if w.excluded and w.excluded != ANOTHER_PART)
    facts(
        {
            "Kind": "Scan" if held.kind == "scan" else f"Pen data, {page.strokes:,} strokes",
            "Writing": found or "None found",
            "Left out": "\n".join(f"{why}, in {count(n, 'place')}" for why, n in reasons.items()),
            "Poor copy": ", ".join(page.damage),
            "Scale": scale + origin * bool(page.units_per_mm),
            "Turned": turned + ", mirrored" * mirrored,
        }
    )
    if page.left_out:
        st.caption(
            "What the machine left out is boxed in :red[**red**]. Use **Keep** on any of it that "
            "is handwriting, and **Mask** on anything else that it took for handwriting."
        )


def _choose_pages(bench: Bench, held: Held, number: int) -> None:
    used = chosen_pages(bench.case.edits(held.label), held.page_count)
    state = "in use" if number in used else "**not in use**"
    with st.popover(f"{len(used)} of {held.page_count} pages in use", width="stretch"):
        every = range(held.page_count)
        chosen = st.multiselect("Pages in use", every, used, format_func=lambda n: str(n + 1))
        if st.button("Use these pages", disabled=sorted(chosen) == used):
            numbers = ", ".join(str(n + 1) for n in sorted(chosen))
            edit, whole = ChoosePages(tuple(sorted(chosen))), bench.case.whole_of(held.label)
            save(bench, f"Chose pages {numbers} of {whole.label}", {held.label: [edit]})
    st.caption(f"This page is {state}.")


def _scale_forms(bench: Bench, held: Held, number: int) -> None:
    def set_scale(units_per_mm: float, basis: str) -> None:
        summary = f"Set the scale of {page_name(bench, held.label, number)} from {basis}"
        save(bench, summary, {held.label: [SetScale(number, units_per_mm)]})

    if length := st.session_state.get(ruler_key(bench, held.label, number)):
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


def left_out_marks(page: PageAnalysis) -> list[Mark]:
    """A form's frame is only outlined, lest the handwriting inside it seem left out too."""
    kept = np.reshape([word.box for word in page.words if not word.excluded], (-1, 4))
    marks = []
    for each in page.left_out:
        frames = (inside(kept[:, :2], each.box) & inside(kept[:, 2:], each.box)).any()
        tag = f"{each.reason} around the writing" if frames else each.reason
        marks.append(Mark(each.box, "frame" if frames else "excluded", tag))
    return marks + [Mark(w.box, "excluded", w.excluded) for w in page.words if w.excluded]

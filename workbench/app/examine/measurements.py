"""Slant, size and spacing of the questioned writing, against the reference's range."""

from functools import partial

import streamlit as st

from workbench.app import session
from workbench.app.pickers import exhibit_name, pick, pick_pair
from workbench.app.text import table
from workbench.cases.bench import Bench
from workbench.cases.case import Case
from workbench.charts.ranges import measurement_rows, ranges_chart, side_by_side


def show_measurements(bench: Bench) -> None:
    labels = _pick_labels(bench.case)
    with session.progress() as report:
        specimens = bench.specimens(labels, report)
    measured = side_by_side(specimens)

    table(measurement_rows(measured))
    st.caption(
        "Each value is a median over the words or lines, with the 10th to 90th percentile and the "
        "number measured. A writer can change these features at will, so a difference here is no "
        "proof of another writer."
    )
    if chart := ranges_chart(measured):
        st.image(chart, width="stretch")

    unscaled = [s.label for s in specimens if not all(p.units_per_mm for p in s.document.pages)]
    if unscaled:
        st.info(
            f"The scale of {', '.join(unscaled)} is not known, so millimetres cannot be given for "
            "that writing. Set the scale on the Exhibits screen.",
            icon=":material/straighten:",
        )
    with st.expander("How these are measured"):
        st.markdown(
            "- **Slant**: the lean of a word's stems from upright, with the lines set level.\n"
            "- **Letter height**: the band that letters without ascenders or descenders fill.\n"
            "- **Word spacing**: the gap between neighbouring words, taken along the slant.\n"
            "- **Line spacing**: the distance from one baseline to the next.\n\n"
            "All are taken on the centre line of the ink. Excluded words are left out. "
            "For any other length or angle, use the ruler under Side by side."
        )


def _pick_labels(case: Case) -> tuple[str, ...]:
    """With no known writer, another questioned exhibit stands as the reference."""
    if case.writers or len(case.questioned) < 2:
        questioned, writer = pick_pair(case)
        return questioned, *case.writers[writer]
    name = partial(exhibit_name, case)
    with st.container(horizontal=True):
        first = pick(case, "questioned", "Questioned", case.questioned, name)
        others = [label for label in case.questioned if label != first]
        return first, pick(case, "against", "As the reference", others, name)

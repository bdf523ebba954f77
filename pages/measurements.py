"""Slant, size and spacing of the questioned writing, against the reference's range."""

import streamlit as st

from workbench.app import session
from workbench.app.pickers import pick_pair
from workbench.app.text import heading, table
from workbench.charts.ranges import measurement_rows, ranges_chart, side_by_side

header = heading("Measurements")
bench = session.current_bench()
questioned, writer = pick_pair(bench.case)
with session.progress() as report:
    specimens = bench.specimens((questioned, *bench.case.writers[writer]), report)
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
        "For any other length or angle, use the ruler on the Exhibits screen."
    )
with header:
    session.next_step("exhibits", "Use the ruler", primary=False)
    if bench.case.reviewer is None:
        session.next_step("comparison", "Go to the comparison")

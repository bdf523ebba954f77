"""Check which signatures were found, date them, and look at them side by side."""

import streamlit as st

from workbench.app import session
from workbench.app.pickers import pick_pair
from workbench.app.signatures.choosing import dates_form, settle
from workbench.app.signatures.showing import show_figure, show_replay
from workbench.app.text import heading
from workbench.results.signatures import overlaid, side_by_side

bench = session.current_bench()
case = bench.case
header = heading("Signatures")
labels = list(filter(case.is_signature, case.exhibits))
if not labels:
    session.dead_end("No exhibit is examined as a signature.", "exhibits", "Go to the exhibits")

found = {}
with session.progress() as report:
    for done, label in enumerate(labels):
        report("Finding the signatures", done, len(labels))
        found[label] = bench.signatures(label)
if unsettled := [label for label in labels if len(found[label]) != 1]:
    for label in unsettled:
        settle(bench, label, found[label])
elif case.pairs and not case.reviewer:
    with header:
        session.next_step("comparison", "Compare")
if not case.reviewer:
    dates_form(bench, labels)

if case.pairs:
    questioned, writer = pick_pair(case)
    shown = [label for label in (questioned, *case.writers[writer]) if label in labels]
else:
    shown = labels
specimens = [each for each in bench.specimens(shown) if each.signed]
if specimens:
    disputed = specimens[0].label in case.questioned
    show_figure(side_by_side(specimens, (0,) * disputed))
    if disputed and len(specimens) > 1:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            others = [each.label for each in specimens[1:]]
            under = st.selectbox(f"Lay {specimens[0].label} over", others, width=140)
            fitted = st.toggle("Move, turn and stretch it to fit")
        show_figure(overlaid(specimens, others.index(under) + 1, fitted))
    show_replay(specimens)

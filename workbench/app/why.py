"""Why this result: the letters and words that pull each way, from both sides."""

import streamlit as st

from core.evidence.finding import Finding, Form
from workbench.app.examine.occurrences import Shown, show_occurrences
from workbench.app.pickers import paged
from workbench.cases.bench import Bench
from workbench.cases.records import Run
from workbench.cases.search import occurrences_at
from workbench.results.forms import ABOUT_THE_FORMS, balance, by_direction, form_note

FORMS_SHOWN = 5
PICTURES = {"pieces": 6, "words": 3}  # of a form, on each side


def show_why(bench: Bench, run: Run, finding: Finding) -> None:
    st.header("Why this result")
    if bench.stale(run):
        st.caption("Run the comparison again to see the letters and words behind it.")
        return
    if not finding.forms:
        st.caption("No letter or word was found on both sides.")
        return
    st.caption(balance(finding))
    directions = by_direction(finding)
    direction = st.segmented_control(
        "Forms that pull",
        list(directions),
        default=next(iter(directions)),
        required=True,
        key=f"why/{run.finding}",
        label_visibility="collapsed",
    )
    gallery, key = st.container(), f"why/{run.finding}/{direction}"
    if forms := paged(directions[direction], FORMS_SHOWN, key):
        with gallery:
            show_occurrences(bench, key, [_row(bench, run, *each) for each in forms], slot="why")
    else:
        gallery.caption("None pulls this way.")
    st.caption(ABOUT_THE_FORMS)


def _row(bench: Bench, run: Run, name: str, form: Form) -> Shown:
    most = PICTURES[form.unit]
    shown = occurrences_at(bench, run, [*form.questioned[:most], *form.reference[:most]])
    totals = dict(zip(shown, (len(form.questioned), form.in_references), strict=True))
    return Shown(name, shown, totals, form_note(form))

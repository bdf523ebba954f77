"""Start, import or open a case."""

from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from core.errors import InputError
from workbench.app import session
from workbench.app.fields import changed, request_fields
from workbench.app.text import attempt, count, facts, heading, moment, paragraph, plain
from workbench.cases.archive import import_case
from workbench.cases.case import Case
from workbench.cases.file import CaseFile
from workbench.cases.records import Details, DetailsChanged, Linked, Opinion, Run
from workbench.cases.store import create_case, list_cases
from workbench.cases.wording import FIELD_NAMES, field_text

LISTED = 20


@st.dialog("New case", width="medium")
def start_case(laboratory: str) -> None:
    blank = Details("", laboratory=laboratory, received=date.today().isoformat())
    with st.form("new", border=False):
        typed: dict[str, Any] = request_fields(blank)
        starting = st.form_submit_button("Start the case", type="primary")
    if starting:
        with attempt():
            session.choose_case(create_case(replace(blank, **typed), session.examiner()).id)
            session.go_to("exhibits")


@st.dialog("The request", width="medium")
def edit_request(file: CaseFile, shown: Details) -> None:
    with st.form("request", border=False):
        changes = changed(shown, request_fields(shown))
        saving = st.form_submit_button("Save", type="primary")
    if saving:
        with attempt():
            if changes:
                file.append(DetailsChanged(changes))
            session.done("The request was saved")


@st.dialog("Import a case")
def bring_in() -> None:
    archive = st.file_uploader("An archive exported from the Case file screen", type="zip")
    if archive and st.button("Import the case", type="primary"):
        with attempt(), st.spinner("Checking every hash"):
            file, outcome = import_case(archive, archive.name)
            session.choose_case(file.id)
            session.done(outcome)


def stage(case: Case) -> tuple[str, str, str]:
    """How far a case has come, and the screen and words for its next step."""
    if case.reviewer:
        return "In review", "opinion", "Go to the review"
    if not case.pairs and len(case.questioned) < 2:
        return "Needs exhibits", "exhibits", "Add exhibits"
    if not case.entries(Run) and not case.entries(Linked):
        return "Ready to examine", "exhibits", "Examine the exhibits"
    if not case.entries(Opinion):
        return "Compared", "comparison", "See the comparison"
    return "Opinion recorded", "report", "Go to the report"


def show_open_case(file: CaseFile) -> None:
    case = file.read()
    with st.container(border=True):
        st.subheader(plain(case.details.title))
        shown = [name for name in FIELD_NAMES if name != "title" and hasattr(case.details, name)]
        facts({FIELD_NAMES[name]: field_text(name, getattr(case.details, name)) for name in shown})
        with st.container(horizontal=True):
            session.next_step(*stage(case)[1:])
            if st.button("Edit the request", icon=":material/edit:"):
                edit_request(file, case.details)


def show_row(case: Case) -> None:
    details = case.details
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=case.id):
        with st.container(gap=None):
            paragraph(" · ".join(filter(None, (details.reference, details.title))), "strong")
            size = f"{len(case.questioned)} questioned, {count(len(case.writers), 'known writer')}"
            paragraph(f"{size} · changed {moment(case.log[-1].at)}", "muted")
        if details.synthetic:
            st.badge("Synthetic", color="orange")
        st.badge(stage(case)[0], color="gray")
        opening = st.button("Open", key=f"open/{case.id}")
    if opening:
        with attempt():
            session.choose_case(case.id)
            session.go_to("exhibits")


cases, unreadable = [], []
for listed in list_cases():
    try:
        cases.append(listed.read())
    except InputError as error:
        unreadable.append(error)

with heading("Cases"):
    if st.button("Import", icon=":material/upload:"):
        bring_in()
    if st.button("New case", icon=":material/add:", type="primary"):
        start_case(next((c.details.laboratory for c in cases if c.details.laboratory), ""))

if open_file := session.case_file():
    show_open_case(open_file)
    cases = [case for case in cases if case.id != open_file.id]
    if cases:
        st.subheader("Other cases")
elif all(case.details.synthetic for case in cases):
    paragraph(
        "Compare questioned handwriting with a known person's, from scans or a pen tablet. "
        "Start a case of your own, or open a sample to see how it goes. "
        "Nothing leaves this machine."
    )

if len(cases) > 8:
    wanted = st.text_input(
        "Search",
        placeholder="Search by title, case number or customer",
        label_visibility="collapsed",
    ).casefold()
    cases = [
        case
        for case in cases
        if wanted
        in f"{case.details.title} {case.details.reference} {case.details.customer}".casefold()
    ]
with st.container(gap="xsmall"):
    for each in cases[:LISTED]:
        show_row(each)
if len(cases) > LISTED:
    st.caption(f"The latest {LISTED} of {len(cases):,} cases. Search to find the others.")
for failure in unreadable:
    st.error(plain(failure), icon=":material/gpp_bad:")

"""What is known of an exhibit, and changing it: its facts, its side, its writer, its withdrawal."""

import streamlit as st

from core.read.text import tidy
from workbench.app import session
from workbench.app.fields import changed, fact_fields
from workbench.app.pickers import exhibit_name, remember
from workbench.app.text import attempt, count, facts, paragraph
from workbench.app.writer_field import ask_writer, settle_capitals
from workbench.cases.bench import Bench
from workbench.cases.records import FactsChanged, Restored, Role, Withdrawn, WriterRenamed
from workbench.cases.register import Held
from workbench.cases.wording import FIELD_NAMES

SIDES: tuple[Role, Role] = "questioned", "reference"


def facts_panel(bench: Bench, held: Held) -> None:
    reviewing = bench.case.reviewer is not None
    known = {FIELD_NAMES[name]: text for name, text in vars(held.facts).items()}
    if reviewing:
        del known[FIELD_NAMES["suitability"]]
    whole = bench.case.whole_of(held.label).label if held.id.part else ""
    facts({"File": held.file_name, "Part of": whole, "Size": count(held.size, "byte"), **known})
    paragraph(f"SHA-256 {held.sha256}", "hash")
    with st.container(horizontal=True, gap="xsmall"):
        if not reviewing and st.button("Describe", icon=":material/edit:"):
            _describe(bench, held)
        st.download_button(
            "Original",
            lambda: bench.file.attachment(held.sha256),
            held.file_name,
            "application/octet-stream",
            icon=":material/download:",
            on_click="ignore",
        )
    if reviewing:
        return
    with st.container(gap=None):
        if held.role == "reference" and st.button("Rename the writer", type="tertiary"):
            _rename(bench, held.facts.writer)
        if st.button("Change side or writer", type="tertiary"):
            reassign(bench, held)
        if st.button("Withdraw this exhibit", type="tertiary"):
            _withdraw(bench, held.label)


def withdrawn_panel(bench: Bench) -> None:
    case = bench.case
    if case.reviewer or not case.withdrawn:
        return
    reasons = {case.id_of(e.record.exhibit): e.record.reason for e in case.entries(Withdrawn)}
    with st.expander(count(len(case.withdrawn), "withdrawn exhibit")):
        for label, held in case.withdrawn.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                paragraph(f"{exhibit_name(case, label)}\n{reasons[held.id]}")
                restoring = st.button(f"Bring {label} back")
            if restoring:
                with attempt():
                    bench.file.append(Restored(label))
                    remember(case, "exhibit", label)
                    session.done(f"{label} is back, with its work")


@st.dialog("Describe the exhibit")
def _describe(bench: Bench, held: Held) -> None:
    with st.form("facts", border=False):
        changes = changed(held.facts, fact_fields(held))
        saving = st.form_submit_button("Save", type="primary")
    if saving:
        with attempt():
            if changes:
                bench.file.append(FactsChanged(held.label, changes))
            session.done(f"{held.label} was described")


@st.dialog("Rename the writer")
def _rename(bench: Bench, writer: str) -> None:
    labels = ", ".join(bench.case.writers[writer])
    st.write(f"The new name applies to {labels}. Results, opinions and reviews all stay.")
    others = [name for name in bench.case.writers if name != writer]
    name = settle_capitals(others, tidy(st.text_input("Name", writer)), "rename")
    if st.button("Rename", type="primary"):
        with attempt():
            if name != writer:
                bench.file.append(WriterRenamed(writer, name))
            remember(bench.case, "writer", name)
            session.done(f"The writer of {labels} is named {name}")


@st.dialog("Change side or writer")
def reassign(bench: Bench, held: Held) -> None:
    st.write(
        f"{held.label} keeps its facts, edits and observations. On the other side it gets a label "
        "of that side. Comparisons that it took part in must be run again."
    )
    side = st.radio("Side", SIDES, SIDES.index(held.role), str.capitalize, horizontal=True)
    known = side == "reference"
    writer = ask_writer(bench.case, f"reassign/{held.label}", held.facts.writer) if known else ""
    if st.button(f"Change {held.label}", type="primary"):
        with attempt():
            label = bench.file.reassign(held.label, side, writer)
            remember(bench.case, "exhibit", label)
            whose = f"a reference of {writer}" if known else "questioned"
            session.done(f"{held.label} is now {whose}" + f", as {label}" * (label != held.label))


@st.dialog("Withdraw the exhibit")
def _withdraw(bench: Bench, label: str) -> None:
    st.write(f"{label} will take no part until you bring it back. Its file and its work stay.")
    with st.form("withdraw", border=False):
        reason = st.text_input("Reason")
        withdrawing = st.form_submit_button(f"Withdraw {label}", type="primary")
    if withdrawing:
        with attempt():
            bench.file.append(Withdrawn(label, reason))
            session.done(f"{label} was withdrawn")

"""The log, the case's integrity, and its export."""

import streamlit as st

from workbench.app import session
from workbench.app.exporting import export_button
from workbench.app.pickers import paged
from workbench.app.text import attempt, count, heading, moment, paragraph, plain, table
from workbench.cases.records import attachment_of
from workbench.cases.store import remove_case
from workbench.cases.wording import describe, false_undo_notices
from workbench.storage.output import csv_bytes

ENTRIES_SHOWN = 50

bench = session.current_bench()
case = bench.case


@st.dialog("Remove the case")
def remove() -> None:
    st.write(
        "The case leaves the list. Nothing is deleted: its file moves to `cases/removed` in the "
        "data folder, and comes back if you move it to `cases`."
    )
    if st.button("Remove", type="primary"):
        with attempt():
            remove_case(case.id)
            session.choose_case(None)
            session.go_to("cases")


def log_csv() -> bytes:
    rows = [
        (e.number, e.at.isoformat(), e.by, describe(case, e), case.as_of(e.number).head)
        for e in case.log
    ]
    return csv_bytes(("entry", "time", "by", "what", "sha256"), rows)


def show_integrity() -> None:
    st.subheader("Integrity")
    stored = {attachment_of(entry.record) for entry in case.log} - {None}
    st.caption(
        f"The log's {len(case.log)} links hold, and {count(len(stored), 'stored file')} matched "
        "their SHA-256 when the case was opened or as they were added."
    )
    paragraph(f"Length {len(case.log)}\nHead {case.head}", "hash")
    if st.button("Check everything again", icon=":material/verified_user:"):
        with attempt():
            bench.file.verify()
            st.success("Every log entry and every stored file matches its hash.")


def check_against_report() -> None:
    st.subheader("Check against a report")
    st.caption(
        "Someone who can write to the file could rebuild the whole log. A head printed earlier, "
        "in a report or an export, shows that nothing up to that entry has changed since."
    )
    if head := st.text_input("Log head, as printed").strip():
        if length := case.length_at(head):
            st.success(f"That is this log's head at length {length}.")
        else:
            st.error("This log never had that head. Check all 64 characters.")


with heading("Case file"):
    st.download_button(
        "Log as CSV", log_csv, f"case-{case.id}-log.csv", "text/csv", on_click="ignore"
    )
    export_button(bench.file, primary=True)

for notice in false_undo_notices(case):
    st.warning(plain(notice), icon=":material/history:")
left, right = st.columns(2, border=True)
with left:
    show_integrity()
with right:
    check_against_report()

st.header("Log")
listing = st.container(key="log")
shown = paged(case.log[::-1], ENTRIES_SHOWN, "log")
with listing:
    table(
        [
            {
                "Entry": entry.number,
                "When": moment(entry.at),
                "By": entry.by or "–",
                "What": describe(case, entry),
            }
            for entry in shown
        ]
    )
st.caption("Names are as they were typed, and times are by this machine's clock.")
if st.button("Remove the case from the list", type="tertiary", icon=":material/archive:"):
    remove()

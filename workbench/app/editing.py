"""Making and undoing edits from a screen."""

from collections.abc import Mapping, Sequence

import streamlit as st

from core.words.edits import Edit
from workbench.app import session
from workbench.app.text import attempt, moment, paragraph, plain
from workbench.app.viewer import clear_selection
from workbench.cases.bench import Bench

HISTORY_SHOWN = 15


def page_name(bench: Bench, label: str, number: int) -> str:
    return f"{label} page {number + 1}" if bench.case.whole_of(label).page_count > 1 else label


def save(bench: Bench, summary: str, edits: Mapping[str, Sequence[Edit]]) -> None:
    with attempt():
        bench.file.edit(summary, edits)
        clear_selection()
        session.done(summary)


def undo_button(bench: Bench, label: str) -> None:
    """Takes back the exhibit's latest edit. Its key names that edit, so it can undo no other."""
    steps = bench.case.steps(label)
    if not steps:
        st.button("Undo", icon=":material/undo:", disabled=True)
    elif st.button(
        "Undo",
        icon=":material/undo:",
        key=f"undo/{steps[-1].number}",
        help=plain(steps[-1].record.summary),
    ):
        _undo(bench, steps[-1].number, steps[-1].record.summary)


def history(bench: Bench, label: str) -> None:
    steps = bench.case.steps(label)
    if not steps:
        st.caption(f"{label} is as the machine found it. Every edit is logged, and can be undone.")
    for entry in reversed(steps[-HISTORY_SHOWN:]):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                paragraph(entry.record.summary)
                paragraph(f"{moment(entry.at)} {entry.by}", "muted")
            if st.button("Take back", key=f"back/{entry.number}", type="tertiary"):
                _undo(bench, entry.number, entry.record.summary)
    if len(steps) > HISTORY_SHOWN:
        st.caption("The Case file screen lists the earlier edits.")


def _undo(bench: Bench, number: int, summary: str) -> None:
    with attempt():
        effective = bench.undo(number)
        clear_selection()
        replaced = f"Taken back, but other edits keep the page as it is: {summary}"
        session.done(f"Undone: {summary}" if effective else replaced)

"""Asking whose writing something is."""

import streamlit as st

from core.read.text import tidy
from workbench.app.text import plain
from workbench.cases.case import Case
from workbench.cases.opinions import same_name

FIRST_WRITER = "Writer A"


def ask_writer(case: Case, key: str, name: str = "") -> str:
    """A writer of the case, or a new one. Empty until the examiner has said enough.

    The name is always in a text box, which hands over what was typed without Enter.
    """

    def fill_in() -> None:
        st.session_state[key] = st.session_state[f"{key}/known"] or st.session_state[key]
        st.session_state[f"{key}/known"] = None

    st.session_state.setdefault(key, name)
    hint = "A new name, or choose below" if case.writers else FIRST_WRITER
    typed = tidy(st.text_input("Whose writing", key=key, placeholder=hint))
    if not case.writers:
        return typed or FIRST_WRITER
    st.pills(
        "Writers in the case",
        list(case.writers),
        format_func=plain,
        key=f"{key}/known",
        on_change=fill_in,
        label_visibility="collapsed",
    )
    return settle_capitals(list(case.writers), typed, key)


def settle_capitals(writers: list[str], typed: str, key: str) -> str:
    """The name to use, once the examiner has said whether a look-alike is the same person."""
    alike = [writer for writer in writers if same_name(writer, typed)]
    if not alike or typed in alike:
        return typed
    answer = st.radio(
        f"“{plain(typed)}” differs only in capitals from a writer in the case.",
        [*alike, typed],
        None,
        lambda name: "Another person" if name == typed else f"The same person as {plain(name)}",
        key=f"{key}/alike/{typed}",
    )
    return answer or ""

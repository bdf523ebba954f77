"""Asking before something is deleted."""

from collections.abc import Callable

import streamlit as st

from workbench.app import session
from workbench.app.text import attempt, paragraph


def confirm_removal(
    title: str,
    question: str,
    button: str,
    remove: Callable[[], object],
    done: str,
    show_target: Callable[[], object] = lambda: None,
) -> None:
    """`question` names the target and `remove` is bound to it, so no click can hit another."""

    @st.dialog(title)
    def ask() -> None:
        paragraph(question)
        show_target()
        with st.container(horizontal=True):
            if st.button(button, type="primary"):
                with attempt():
                    remove()
                    session.done(done)
            if st.button("Cancel"):
                st.rerun()

    ask()

"""Choosing an exhibit, a page or a pair. A choice follows the examiner from screen to screen."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from workbench.app.session import dead_end
from workbench.cases.case import Case

T = TypeVar("T")


def remember(case: Case, name: str, value: object) -> None:
    """Set a picker's choice: "exhibit", "questioned" or "writer"."""
    st.session_state[f"chosen/{case.id}/{name}"] = value


def pick(
    case: Case, name: str, label: str, options: Sequence[T], show: Callable[[T], str] = str
) -> T:
    chosen = st.session_state.get(f"chosen/{case.id}/{name}")
    key = f"picker/{name}"
    st.session_state[key] = chosen if chosen in options else options[0]
    st.selectbox(
        label,
        options,
        format_func=show,
        key=key,
        on_change=lambda: remember(case, name, st.session_state[key]),
    )
    return st.session_state[key]


def exhibit_name(case: Case, label: str) -> str:
    held = case.exhibits[label]
    whose = "questioned" if held.role == "questioned" else held.facts.writer
    return f"{label} · {whose} · {held.file_name}"


def pick_exhibit(case: Case) -> str:
    if not case.exhibits:
        dead_end("This case has no exhibits yet.", "exhibits", "Add exhibits")
    labels = list(case.exhibits)
    return pick(case, "exhibit", "Exhibit", labels, lambda label: exhibit_name(case, label))


def pick_page(case: Case, label: str, numbers: Sequence[int]) -> int:
    """Shown only where the exhibit has several pages."""
    if case.exhibits[label].page_count == 1:
        return 0
    return pick(case, f"page/{label}", "Page", numbers, lambda number: f"Page {number + 1}")


def need_pair(case: Case) -> None:
    """Stop the screen unless the case has both sides."""
    if not case.questioned or not case.writers:
        missing = "reference writing" if case.questioned else "questioned exhibit"
        dead_end(f"This case has no {missing} yet.", "exhibits", "Add exhibits")


def pick_pair(case: Case) -> tuple[str, str]:
    """A questioned exhibit's label and a writer's name. Asks only where there is a choice."""
    need_pair(case)
    if len(case.questioned) == len(case.writers) == 1:
        return case.questioned[0], next(iter(case.writers))
    left, right = st.columns(2)
    with left:
        questioned = pick(
            case, "questioned", "Questioned", case.questioned, lambda q: exhibit_name(case, q)
        )
    with right:
        writer = pick(case, "writer", "Writer", list(case.writers))
    return questioned, writer

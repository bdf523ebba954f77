"""Choosing an exhibit, a page or a pair. A choice follows the examiner from screen to screen."""

from collections.abc import Callable, Sequence
from typing import Literal

import streamlit as st

from workbench.app.session import dead_end
from workbench.cases.case import Case

Caption = Literal["visible", "collapsed"]


def remember(case: Case, name: str, value: object) -> None:
    """Set a picker's choice: "exhibit", "questioned" or "writer"."""
    st.session_state[f"chosen/{case.id}/{name}"] = value


def pick[T](
    case: Case,
    name: str,
    label: str,
    options: Sequence[T],
    show: Callable[[T], str] = str,
    caption: Caption = "visible",
    width: int | Literal["stretch"] = "stretch",
) -> T:
    chosen = st.session_state.get(f"chosen/{case.id}/{name}")
    key = f"picker/{name}"
    st.session_state[key] = chosen if chosen in options else options[0]
    st.selectbox(
        label,
        options,
        format_func=show,
        key=key,
        label_visibility=caption,
        width=width,
        on_change=lambda: remember(case, name, st.session_state[key]),
    )
    return st.session_state[key]


def exhibit_name(case: Case, label: str) -> str:
    held = case.register.held[case.id_of(label)]
    whose = "questioned" if held.role == "questioned" else held.facts.writer
    return f"{label} · {whose} · {held.facts.content or held.file_name}"


def pick_exhibit(case: Case, caption: Caption = "visible") -> str:
    if not case.exhibits:
        dead_end("This case has no exhibits yet.", "exhibits", "Add exhibits")
    labels = list(case.exhibits)
    return pick(
        case, "exhibit", "Exhibit", labels, lambda label: exhibit_name(case, label), caption
    )


def pick_page(case: Case, label: str, numbers: Sequence[int], caption: Caption = "visible") -> int:
    """Shown only where the exhibit has several pages."""
    if case.exhibits[label].page_count == 1:
        return 0
    return pick(
        case, f"page/{label}", "Page", numbers, lambda number: f"Page {number + 1}", caption, 130
    )


def paged[T](items: Sequence[T], size: int, key: str) -> Sequence[T]:
    """One sheet of a long list, with a control to turn to the others."""
    sheets = -(-len(items) // size)
    first = (st.pagination(sheets, key=f"sheet/{key}/{sheets}") - 1) * size if sheets > 1 else 0
    return items[first : first + size]


def need_pair(case: Case) -> None:
    """Stop the screen unless the case has both sides."""
    if not case.questioned or not case.writers:
        missing = "reference writing" if case.questioned else "questioned exhibit"
        dead_end(f"This case has no {missing} yet.", "exhibits", "Add exhibits")


def pick_pair(case: Case) -> tuple[str, str]:
    """A questioned exhibit's label and a writer's name. Asks only where there is a choice."""
    need_pair(case)
    if len(case.pairs) == 1:
        return case.pairs[0]
    left, right = st.columns(2)
    with left:
        questioned = pick(
            case, "questioned", "Questioned", case.questioned, lambda q: exhibit_name(case, q)
        )
    with right:
        writer = pick(case, "writer", "Writer", list(case.writers))
    return questioned, writer

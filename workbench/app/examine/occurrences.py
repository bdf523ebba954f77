"""Occurrences in columns, to look at, to pick for a chart, and to go to."""

from collections.abc import Mapping, Sequence

import streamlit as st
from pydantic import TypeAdapter

from workbench.app import session
from workbench.app.components import component
from workbench.app.examine.charting import add_rows
from workbench.app.examine.panes import visit
from workbench.app.examine.tiles import Sheet
from workbench.cases.bench import Bench
from workbench.cases.search import Occurrence, Origins, sides
from workbench.charts.chart import Clip, Row

Found = Mapping[str, Sequence[Occurrence]]  # by side
A_SHEET = 24  # occurrences of each side

_PICKER = component("occurrences", ["tiles.js", "picker.js"], ["tiles.css"])


def show_occurrences(
    bench: Bench,
    key: str,
    rows: Mapping[str, tuple[Found, Found | None]],
    whole_words: bool = False,
    slot: str = "occurrences",
) -> None:
    """Each row has its caption, what is shown, and all that was found if that is to be counted.

    `key` names the search, and `slot` tells it from others on the screen.
    """
    case = bench.case
    columns = [side for side in sides(case) if any(side in shown for shown, _ in rows.values())]
    sheet, drawn = Sheet(bench, Origins(bench), columns, 2), []
    for caption, (shown, found) in rows.items():
        words = [word for side in shown.values() for word in side]
        clips = [word.clip(whole_words) for word in words]
        notes = {side: _tally(len(shown[side]), len(own)) for side, own in (found or {}).items()}
        drawn.append(sheet.row(caption, clips, [word.text for word in words]) | {"notes": notes})
    result = _PICKER(
        key=slot,
        data={
            "columns": columns,
            "id": f"{case.id}/{key}",
            "rows": drawn,
            "chart": not case.reviewer,
        },
        on_add_change=lambda: None,
        on_visit_change=lambda: None,
    )
    if added := result.get("add"):
        add_rows(bench, TypeAdapter(list[Row]).validate_python(added))
    if place := result.get("visit"):
        visit(case, TypeAdapter(Clip).validate_python(place))
        session.go_to("examine")


def show_every(bench: Bench, caption: str, found: Found, whole_words: bool = False) -> None:
    """All of them, a sheet at a time."""
    sheets = -(-max(map(len, found.values())) // A_SHEET)
    gallery, key = st.container(), f"sheet/occurrences/{caption}/{sheets}"
    first = (st.pagination(sheets, key=key) - 1) * A_SHEET if sheets > 1 else 0
    shown = {side: words[first : first + A_SHEET] for side, words in found.items()}
    with gallery:
        show_occurrences(bench, caption, {caption: (shown, found)}, whole_words)


def _tally(shown: int, found: int) -> str:
    return f"{shown} of {found:,} shown" if shown < found else f"all {found}" if found else "none"

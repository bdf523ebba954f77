"""Occurrences in columns, to look at, to pick for a chart, and to go to."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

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
MISREAD = "The software was unsure of these, and read them nearly so. Many are other words."
A_SHEET = 24  # occurrences of each side

_PICKER = component("occurrences", ["tiles.js", "picker.js"], ["tiles.css"])


class Shown(NamedTuple):
    """A row of pictures."""

    caption: str
    found: Found
    totals: Mapping[str, int] | None = None  # by side, where these are some of all that were found
    note: str = ""

    @classmethod
    def some(cls, caption: str, shown: Found, of: Found, note: str = "") -> Shown:
        return cls(caption, shown, {side: len(words) for side, words in of.items()}, note)


def show_occurrences(
    bench: Bench,
    key: str,
    rows: Sequence[Shown],
    whole_words: bool = False,
    slot: str = "occurrences",
) -> None:
    """`key` names the search, and `slot` tells it from others on the screen."""
    case = bench.case
    columns = [side for side in sides(case) if any(side in row.found for row in rows)]
    sheet, drawn = Sheet(bench, Origins(bench), columns, 2), []
    for caption, shown, totals, note in rows:
        words = [word for side in shown.values() for word in side]
        clips = [word.clip(whole_words) for word in words]
        tallies = {side: _tally(len(shown[side]), total) for side, total in (totals or {}).items()}
        row = sheet.row(caption, clips, [word.text for word in words])
        drawn.append(row | {"tallies": tallies, "note": note})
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


def show_every(
    bench: Bench,
    caption: str,
    found: Found,
    whole_words: bool = False,
    perhaps: Found | None = None,
) -> None:
    """All of them, a sheet at a time, and below them any that are `perhaps` more."""
    notes = {"": found} | ({MISREAD: perhaps} if perhaps and any(perhaps.values()) else {})
    sheets = -(-max(len(words) for each in notes.values() for words in each.values()) // A_SHEET)
    gallery, key = st.container(), f"sheet/occurrences/{caption}/{sheets}"
    first = (st.pagination(sheets, key=key) - 1) * A_SHEET if sheets > 1 else 0
    rows = [
        Shown.some(
            caption, {side: own[first : first + A_SHEET] for side, own in each.items()}, each, note
        )
        for note, each in notes.items()
    ]
    with gallery:
        show_occurrences(bench, caption, rows, whole_words)


def _tally(shown: int, found: int) -> str:
    return f"{shown} of {found:,} shown" if shown < found else f"all {found}" if found else "none"

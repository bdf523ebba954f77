"""The chart builder: order, caption and mark the rows, and take the chart away."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st
from pydantic import TypeAdapter

from core.errors import InputError
from workbench.app import session
from workbench.app.components import component
from workbench.app.examine.charting import chart_in_hand, save_chart
from workbench.app.examine.tiles import WITHDRAWN, Sheet
from workbench.app.offers import offer_change
from workbench.app.text import attempt, plain
from workbench.cases.bench import Bench
from workbench.cases.charts import change, charts, undoing, versions
from workbench.cases.file import CaseFile
from workbench.cases.records import Charted
from workbench.cases.search import Origins, sides
from workbench.charts.chart import Chart, Row
from workbench.report.charts import chart_pdf, chart_png

_EDITOR = component("chart_editor", ["tiles.js", "editor.js"], ["tiles.css"])


@dataclass(frozen=True)
class _Edit:
    version: int  # of the chart that was changed
    summary: str
    rows: tuple[Row, ...]


def show_builder(bench: Bench) -> None:
    case = bench.case
    number, chart = chart_in_hand(case)
    if number not in charts(case):
        _show_empty(bench)
        return
    _show_actions(bench, number, chart)
    origins = Origins(bench)
    used = {at.side if (at := origins.of(c)) else WITHDRAWN for r in chart.rows for c in r.clips}
    sheet = Sheet(bench, origins, [side for side in (*sides(case), WITHDRAWN) if side in used], 3)
    _EDITOR(
        key="chart_editor",
        data={
            "id": f"{case.id}/{number}",
            "columns": sheet.columns,
            "rows": [sheet.row(row.caption, row.clips) for row in chart.rows],
            "version": len(versions(case, number)),
            "address": offer_change((bench.file, number), partial(_save, bench.file, number)),
        },
        on_saved_change=lambda: None,
    )


def _save(file: CaseFile, number: int, posted: bytes) -> str:
    """Returns the chart's new version."""
    case, edit = file.read(), TypeAdapter(_Edit).validate_json(posted)
    states = versions(case, number)
    if len(states) != edit.version or states[-1] is None:
        raise InputError("The chart was changed in another tab, so this was not saved.")
    chart = replace(states[-1], rows=edit.rows)
    file.append(change(case, number, chart, edit.summary), head=case.head)
    return str(edit.version + 1)


def _export(bench: Bench, number: int, make: Callable[[Bench, Chart], bytes]) -> bytes:
    """The chart as it now is: marks and captions are saved without drawing the screen again."""
    now = Bench.of(bench.file, bench.model)
    return make(now, charts(now.case).get(number) or charts(bench.case)[number])


def _show_empty(bench: Bench) -> None:
    with st.container(border=True, horizontal_alignment="center", key="empty"):
        st.markdown(
            "Pick occurrences under **Search**, or clip any region under **Side by side**. "
            "They come here, to be ordered, captioned and marked.",
            text_alignment="center",
        )
    _offer_removed(bench)


def _offer_removed(bench: Bench) -> None:
    made = bench.case.entries(Charted)
    if made and (last := made[-1].record).removed:
        back = undoing(bench.case, last.chart)
        if back and not last.undo and st.button(f"Bring back “{plain(last.title)}”"):
            _take_back(bench, back)


def _take_back(bench: Bench, record: Charted) -> None:
    with attempt():
        bench.file.append(record, head=bench.case.head)
        session.done(record.summary)


def _show_actions(bench: Bench, number: int, chart: Chart) -> None:
    case = bench.case
    key, name = f"{case.id}/chart/{number}", f"chart-{number}-{case.id[:8]}"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        title = st.text_input(
            "Title", chart.title, 200, f"{key}/{chart.title}", label_visibility="collapsed"
        ).strip()
        reported = st.checkbox("In the report", chart.reported, key=f"{key}/{chart.reported}")
        back = undoing(case, number)
        undo = st.button("Undo", icon=":material/undo:", key=f"{key}/undo")
        for form, make, mime in (
            ("PDF", chart_pdf, "application/pdf"),
            ("PNG", chart_png, "image/png"),
        ):
            st.download_button(
                form,
                partial(_export, bench, number, make),
                f"{name}.{form.lower()}",
                mime,
                on_click="ignore",
                icon=":material/download:",
            )
        remove = st.button("Remove", icon=":material/delete:", key=f"{key}/remove")
    _offer_removed(bench)
    if undo and back:
        _take_back(bench, back)
    with attempt():
        if remove:
            save_chart(bench, number, None, "Removed the chart")
            session.done(f"Removed “{chart.title}”")
        if (title, reported) != (chart.title, chart.reported):
            summary = "Put it in the report" if reported else "Took it out of the report"
            summary = "Renamed it" if title != chart.title else summary
            save_chart(bench, number, replace(chart, title=title, reported=reported), summary)
            session.done(summary)

"""The chart in hand, which every view adds to."""

from collections.abc import Sequence

import streamlit as st

from workbench.app import session
from workbench.app.pickers import pick, remember
from workbench.app.text import attempt, count
from workbench.cases.bench import Bench
from workbench.cases.case import Case
from workbench.cases.charts import change, charts, next_number, with_rows
from workbench.charts.chart import Chart, Row

NEW = 0


def pick_chart(case: Case) -> None:
    titles = {number: chart.title for number, chart in reversed(charts(case).items())}
    titles[NEW] = "A new chart"
    pick(case, "chart", "Chart", list(titles), titles.__getitem__, "collapsed", 220)


def chart_in_hand(case: Case) -> tuple[int, Chart]:
    """An empty one, not yet in the case, if the examiner asked for a new chart or has none."""
    made, chosen = charts(case), st.session_state.get(f"chosen/{case.id}/chart")
    if chosen == NEW or not made:
        return next_number(case), Chart(f"Chart {next_number(case)}")
    number = chosen if chosen in made else max(made)
    return number, made[number]


def save_chart(bench: Bench, number: int, chart: Chart | None, summary: str) -> None:
    bench.file.append(change(bench.case, number, chart, summary), head=bench.case.head)
    remember(bench.case, "chart", number)


def add_rows(bench: Bench, rows: Sequence[Row]) -> None:
    number, chart = chart_in_hand(bench.case)
    after = with_rows(chart, rows)
    added = sum(len(row.clips) for row in after.rows) - sum(len(row.clips) for row in chart.rows)
    if not added:
        session.done(f"That is in “{chart.title}” already")
    with attempt():
        save_chart(bench, number, after, f"Added {count(added, 'picture')}")
        session.done(f"Added {count(added, 'picture')} to “{chart.title}”")

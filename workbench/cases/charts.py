"""The examiner's charts in a case: as they stand, and the record of each change."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.area import inside
from workbench.cases.case import Case
from workbench.cases.records import Charted
from workbench.cases.register import ExhibitId, Held
from workbench.charts.chart import Chart, Clip, Row


def versions(case: Case, number: int) -> list[Chart | None]:
    """Every state that the chart has been in, from None before it was made."""
    states: list[Chart | None] = [None]
    for entry in case.entries(Charted):
        if (record := entry.record).chart == number:
            before = states[-1].rows if states[-1] else ()
            rows = tuple(before[row] if isinstance(row, int) else row for row in record.rows)
            states.append(None if record.removed else Chart(record.title, rows, record.reported))
    return states


def charts(case: Case) -> dict[int, Chart]:
    """Those that stand, by number."""
    latest = {number: versions(case, number)[-1] for number in range(1, next_number(case))}
    return {number: chart for number, chart in latest.items() if chart}


def next_number(case: Case) -> int:
    return max((entry.record.chart for entry in case.entries(Charted)), default=0) + 1


def change(case: Case, number: int, chart: Chart | None, summary: str) -> Charted:
    """The record that makes the chart so, or with None removes it. Log it with the case's head."""
    before = versions(case, number)[-1] or Chart("")
    if chart is None:
        return Charted(number, summary, before.title, removed=True)
    kept = {row: place for place, row in enumerate(before.rows)}
    rows = tuple(kept.get(row, row) for row in chart.rows)
    return Charted(number, summary, chart.title, rows, chart.reported)


def undoing(case: Case, number: int) -> Charted | None:
    """The record that takes back the chart's latest change that stands, if there is one."""
    made = [entry.record for entry in case.entries(Charted) if entry.record.chart == number]
    standing: list[int] = []
    for step, record in enumerate(made):
        standing = standing[:-1] if record.undo else [*standing, step]
    if not standing:
        return None
    step = standing[-1]
    summary = f"Undid: {made[step].summary}"
    return replace(change(case, number, versions(case, number)[step], summary), undo=True)


def with_rows(chart: Chart, rows: Sequence[Row]) -> Chart:
    """Clips join the row with the same caption, where there is one, and stand there only once."""
    merged = list(chart.rows)
    for row in rows:
        place = next((n for n, old in enumerate(merged) if old.caption == row.caption), None)
        if place is None:
            merged.append(row)
            continue
        held = {replace(clip, pointers=()) for clip in merged[place].clips}
        new = tuple(clip for clip in row.clips if clip not in held)
        merged[place] = replace(merged[place], clips=merged[place].clips + new)
    return replace(chart, rows=tuple(merged))


def holder(case: Case, clip: Clip) -> Held | None:
    """The exhibit or part that the clip now lies in; None if that is withdrawn."""
    own = case.id_of(clip.exhibit)
    standing = {held.id: held for held in case.exhibits.values()}
    if own in standing or not case.parts(clip.exhibit):
        return standing.get(own) or standing.get(own.whole)
    if own.part and own in case.register.held:
        return None
    centre = np.mean(clip.corners, axis=0, keepdims=True)
    regions = case.regions(clip.exhibit, clip.page)
    parts = [each.part for each in regions if each.area is None or inside(centre, each.area)[0]]
    return standing.get(ExhibitId(own.file, parts[-1]))

"""The examiner's charts in print: in the report, and by themselves as PDF or PNG."""

import io
from collections.abc import Sequence
from typing import Any

import pypdfium2

from core.errors import InputError
from core.read.pdf import PDFIUM
from workbench.cases.bench import Bench
from workbench.cases.charts import charts
from workbench.cases.records import Observation
from workbench.cases.search import Origins, sides
from workbench.charts.chart import Chart, Clip, Row
from workbench.charts.clips import Origin, Room, lay_out, one_scale, printed_clip
from workbench.charts.svg import number
from workbench.report.typeset import TEMPLATES, typeset

PRINT_DPI = 300
_ROOM = Room(width=168, gutter=4, tallest=90, most=1.7)
_MOST_PIXELS = 100e6


def chart_data(bench: Bench, chart: Chart, origins: Origins | None = None) -> dict[str, Any]:
    """What charts.typ lays out. A clip of a withdrawn exhibit is left out, and counted."""
    origins = origins or Origins(bench)
    rows = [[(clip, at) for clip in row.clips if (at := origins.of(clip))] for row in chart.rows]
    pages = [origin for clips in rows for _, origin in clips]
    columns = [side for side in sides(bench.case) if side in {page.side for page in pages}]
    true = one_scale(pages)
    return {
        "title": chart.title,
        "scale": scale_sentence(true),
        "withdrawn": sum(len(row.clips) for row in chart.rows) - len(pages),
        "rows": [
            row_data(row.caption, clips, columns, true)
            for row, clips in zip(chart.rows, rows, strict=True)
            if clips or row.caption
        ],
    }


def scale_sentence(true: bool) -> str:
    if true:
        return "The pictures in a row are at one true scale."
    return "The pictures in a row are brought to one size of writing, and not to one scale."


def row_data(
    caption: str, clips: Sequence[tuple[Clip, Origin]], columns: list[str], true: bool
) -> dict[str, Any]:
    """Each clip stands in the column of its origin's side. `true` asks for one true scale."""
    if not clips:
        return {"caption": caption, "times": "", "across": 1, "cells": []}
    layout = lay_out(clips, true, len(columns), _ROOM)
    cells: dict[str, list[tuple[str, float]]] = {side: [] for side in columns}
    for (clip, origin), zoom in zip(clips, layout.zooms, strict=True):
        cells[origin.side].append(printed_clip(clip, origin, zoom))
    in_columns = layout.across == len(columns)
    return {
        "caption": caption,
        "times": f"×{number(layout.times)} on A4" * true,
        "across": layout.across,
        "cells": [cell for cell in cells.items() if cell[1] or in_columns],
    }


def reported_charts(bench: Bench) -> list[dict[str, Any]]:
    origins = Origins(bench)
    made = (chart for chart in charts(bench.case).values() if chart.reported)
    drawn = (chart_data(bench, chart, origins) for chart in made)
    return [chart for chart in drawn if any(row["cells"] for row in chart["rows"])]


def observed_places(bench: Bench) -> list[dict[str, Any]]:
    """Each observation that is tied to a place, as a row of a chart."""
    origins, rows = Origins(bench), []
    for entry in bench.case.entries(Observation):
        if (place := entry.record.place) and origins.of(place):
            row = Row(f"{entry.record.text} (log entry {entry.number})", (place,))
            rows += chart_data(bench, Chart("", (row,)), origins)["rows"]
    return rows


def chart_pdf(bench: Bench, chart: Chart, one_sheet: bool = False) -> bytes:
    """On A4, or with `one_sheet` as wide and as long as it takes."""
    case = bench.case
    data = {
        "chart": chart_data(bench, chart),
        "case": " · ".join(filter(None, (case.details.reference, case.details.title))),
        "synthetic": case.details.synthetic,
        "log": f"Log entry {len(case.log)}, head {case.head[:16]}",
        "one_sheet": one_sheet,
    }
    return typeset(TEMPLATES / "chart.typ", data)


def chart_png(bench: Bench, chart: Chart) -> bytes:
    picture, scale = io.BytesIO(), PRINT_DPI / 72
    pdf = chart_pdf(bench, chart, one_sheet=True)
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        width, height = document[0].get_size()
        if width * height * scale**2 > _MOST_PIXELS:
            raise InputError("This chart is too long for one picture. Export it as PDF.")
        bitmap = document[0].render(scale=scale)
        bitmap.to_pil().save(picture, "PNG", dpi=(PRINT_DPI, PRINT_DPI))
        bitmap.close()
    return picture.getvalue()

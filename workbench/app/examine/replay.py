"""Pen replay: a page, a line or a word, as it was written."""

import streamlit as st

from core.document import PageAnalysis
from core.exhibit import PenPage
from core.words.letters import text_of
from workbench.app import session
from workbench.app.pickers import exhibit_name, pick, pick_page
from workbench.cases.bench import Bench
from workbench.charts.replay import colourings, replay_chart

PACES = {"Still": None, "Play": 1.0, "Play ×4": 4.0}


def show_replay(bench: Bench) -> None:
    case = bench.case
    labels = [label for label, held in case.exhibits.items() if held.kind == "pen"]
    if not labels:
        session.dead_end("This case has no pen data to replay.", "exhibits", "Add exhibits")
    choices = st.container(horizontal=True)
    with choices:
        label = pick(case, "replayed", "Exhibit", labels, lambda each: exhibit_name(case, each))
        numbers = bench.page_numbers(label)
        page = numbers.index(pick_page(case, label, numbers))
    with session.progress() as report:
        (specimen,) = bench.specimens([label], report)
    original, analysis = specimen.original(page), specimen.document.pages[page]
    if all(word.excluded for word in analysis.words) or not isinstance(original, PenPage):
        session.dead_end("No writing was found on this page.", "exhibits", "See the exhibit")
    with choices:
        words = _pick_words(analysis)
    offered = colourings(original)
    with st.container(horizontal=True, gap="large"):
        colouring = st.segmented_control(
            "Colour by", offered, default=offered[0], format_func=str.capitalize, required=True
        )
        pace = st.segmented_control("Replay", list(PACES), default="Still", required=True)
        until = st.slider("Show up to", 0, 100, 100, format="%d%%")
    chart = replay_chart(specimen, page, colouring, words, until / 100, PACES[pace])
    st.image(chart, width="stretch")
    if missing := [name for name in ("speed", "pressure") if name not in offered]:
        st.caption(f"This file does not record {' or '.join(missing)}.")


def _pick_words(page: PageAnalysis) -> list[int]:
    rows = [row for row, word in enumerate(page.words) if not word.excluded]
    lines = sorted({page.words[row].line + 1 for row in rows})
    line = st.selectbox("Line", [0, *lines], 0, lambda n: f"Line {n}" if n else "Whole page")
    rows = [row for row in rows if line in (0, page.words[row].line + 1)]
    names = ["All", *(f"{n}. {text_of(page, row)}".strip(". ") for n, row in enumerate(rows, 1))]
    word = st.selectbox("Word", range(len(names)), 0, names.__getitem__, key=f"replayed/{line}")
    return [rows[word - 1]] if word else rows

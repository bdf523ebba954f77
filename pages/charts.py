"""Comparison charts: each shared word on both sides, two words overlaid, and pen replay."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.document import WordAt
from core.evidence.finding import MatchedWord
from core.evidence.word_distance import align_words
from core.exhibit import PenPage
from workbench.app import session
from workbench.app.pickers import exhibit_name, paged, pick, pick_page, pick_pair
from workbench.app.text import heading, plain
from workbench.cases.bench import Bench
from workbench.cases.clusters import Clustering
from workbench.cases.records import Run
from workbench.charts.overlay import overlay_chart
from workbench.charts.replay import colourings, replay_chart
from workbench.charts.specimen import Specimen
from workbench.charts.words import (
    extremes,
    match_title,
    matched_word_chart,
    place_name,
    with_copies,
)

PACES = {"Still": None, "Play": 1.0, "Play ×4": 4.0}


def matched_words(
    bench: Bench, whole: bool = False
) -> tuple[Sequence[MatchedWord], list[Specimen]]:
    """The latest comparison's words. They are a machine result, so there must have been a run."""
    runs = bench.case.runs(*pick_pair(bench.case))
    if not runs:
        session.dead_end(
            "The shared words are charted once this pair has been compared.",
            "comparison",
            "Go to the comparison",
        )
    run = runs[-1].record
    stale = bench.stale(run)
    with session.progress() as report:
        specimens = bench.run_specimens(run, report)
    if specimens is None:
        session.dead_end(plain(stale), "comparison", "Run it again")
    if stale:
        st.warning(f"{plain(stale)} These charts show the words as they were then.")
    matches = bench.finding(run).matches
    if not matches:
        session.dead_end(
            "No whole word was found on both sides. If they do share words, name those words or "
            "paste a transcript, and compare again.",
            "words",
            "Go to the words",
        )
    if whole and not stale:
        clusters = Clustering.of(bench, [specimen.label for specimen in specimens]).cluster_at
        matches = tuple(
            with_copies(match, found.members)
            if (found := clusters.get(match.closest[0]))
            else match
            for match in matches
        )
    return matches, specimens


def show_extremes(bench: Bench) -> None:
    matches, specimens = matched_words(bench)
    for title, ranks in extremes(matches, 4).items():
        st.subheader(title)
        for rank in ranks:
            st.caption(plain(match_title(matches, rank)))
            st.image(matched_word_chart(matches[rank], specimens), width="stretch")


def show_occurrences(bench: Bench) -> None:
    matches, specimens = matched_words(bench, whole=True)
    st.caption("The most frequent words come first. Move a misplaced one on the Words screen.")
    counts = [len(match.questioned) + len(match.reference) for match in matches]
    for rank in paged(sorted(range(len(matches)), key=lambda at: -counts[at]), 5, "occurrences"):
        st.caption(plain(match_title(matches, rank)))
        st.image(matched_word_chart(matches[rank], specimens, None), width="stretch")


def show_overlay(bench: Bench) -> None:
    matches, specimens = matched_words(bench)

    def name(at: WordAt) -> str:
        words = specimens[at.document].document.pages[at.page].words
        position = sum(word.line == words[at.word].line for word in words[: at.word + 1])
        return f"{place_name(specimens, at)}, word {position}"

    columns = st.columns([2, 1, 1])
    with columns[0]:
        ranks, label = range(len(matches)), "Word, from most to least alike"
        match = matches[pick(bench.case, "match", label, ranks, partial(match_title, matches))]
    chosen = [
        column.selectbox(title, side, side.index(closest), name)
        for column, title, side, closest in zip(
            columns[1:],
            ("Questioned", "Reference"),
            (match.questioned, match.reference),
            match.closest,
            strict=True,
        )
    ]
    first, second = ((specimens[at.document].document.pages[at.page], at.word) for at in chosen)
    distance, pairs = align_words(*first, *second)
    st.image(overlay_chart(first, second, pairs), width="stretch")
    st.caption(
        f"Word distance {distance:.2f}. Both words are centre lines, brought to one width. Each "
        "grey line joins two curves that dynamic time warping (DTW) paired."
    )


def show_replay(bench: Bench) -> None:
    case = bench.case
    labels = [label for label, held in case.exhibits.items() if held.kind == "pen"]
    if not labels:
        session.dead_end("This case has no pen data to replay.", "exhibits", "Add exhibits")
    left, middle, right = st.columns([2, 1, 1])
    with left:
        label = pick(case, "replayed", "Exhibit", labels, lambda each: exhibit_name(case, each))
    numbers = bench.page_numbers(label)
    with right:
        page = numbers.index(pick_page(case, label, numbers))
    with session.progress() as report:
        (specimen,) = bench.specimens([label], report)
    original = specimen.original(page)
    lines = sorted({word.line for word in specimen.document.pages[page].words})
    if not lines or not isinstance(original, PenPage):
        session.dead_end("No writing was found on this page.", "exhibits", "See the exhibit")
    line = middle.selectbox(
        "Part",
        ["all", *lines],
        format_func=lambda n: "Whole page" if n == "all" else f"Line {n + 1}",
    )
    offered = colourings(original)
    with st.container(horizontal=True, gap="large"):
        colouring = st.segmented_control(
            "Colour by", offered, default=offered[0], format_func=str.capitalize, required=True
        )
        pace = st.segmented_control("Replay", list(PACES), default="Still", required=True)
        until = st.slider("Show up to", 0, 100, 100, format="%d%%")
    part = line if isinstance(line, int) else None
    chart = replay_chart(specimen, page, colouring, part, until / 100, PACES[pace])
    st.image(chart, width="stretch")
    if missing := [name for name in ("speed", "pressure") if name not in offered]:
        st.caption(f"This file does not record {' or '.join(missing)}.")


VIEWS = {
    "Agree and differ": show_extremes,
    "Every occurrence": show_occurrences,
    "Overlay": show_overlay,
    "Pen replay": show_replay,
}

header = heading("Charts")
current = session.current_bench()
if current.case.entries(Run):
    with header:
        session.next_step("opinion", "Record your opinion")
view = st.segmented_control(
    "Chart", list(VIEWS), default="Agree and differ", required=True, label_visibility="collapsed"
)
VIEWS[view](current)

"""The words that a comparison found on both sides: ranked, and laid over each other."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.document import WordAt
from core.evidence.finding import Finding, MatchedWord
from core.evidence.word_distance import align_words
from workbench.app import session
from workbench.app.pickers import paged, pick
from workbench.app.text import count, paragraph
from workbench.cases.bench import Bench
from workbench.cases.clusters import Clustering
from workbench.cases.records import Run
from workbench.charts.overlay import overlay_chart
from workbench.charts.specimen import Specimen
from workbench.charts.words import (
    extremes,
    match_title,
    matched_word_chart,
    place_name,
    with_copies,
)

WORDS_SHOWN = 5
VIEWS = "Every word", "Agree and differ", "Overlay"


def show_matched_words(bench: Bench, run: Run, finding: Finding) -> None:
    st.header("Matched words")
    matches = finding.matches
    if not matches:
        st.caption("No whole word was found on both sides. If they do share words, name them.")
        session.next_step("words", "Go to the words", primary=False)
        return
    with session.progress() as report:
        specimens = bench.run_specimens(run, report)
    if specimens is None:
        st.caption("Run the comparison again to see its words with this version.")
        return
    st.caption(f"{count(len(matches), 'word')} on both sides, from most to least alike.")
    view = st.segmented_control(
        "Matched words", VIEWS, default=VIEWS[0], required=True, label_visibility="collapsed"
    )
    if view == "Overlay":
        _show_overlay(bench, run, matches, specimens)
        return
    gallery = st.container()
    sections: dict[str, Sequence[int]] = {**extremes(matches, 4)}
    if view == "Every word":
        sections = {"": paged(range(len(matches)), WORDS_SHOWN, "matches")}
    for title, ranks in sections.items():
        if title:
            gallery.subheader(title)
        for rank in ranks:
            with gallery.container(border=True, gap="xsmall"):
                paragraph(match_title(matches, rank), "strong")
                st.image(_word_chart(bench.case.id, run, rank, matches, specimens), width=900)


@st.cache_data(max_entries=100, show_spinner=False)
def _word_chart(
    case_id: str, run: Run, rank: int, _matches: Sequence[MatchedWord], _specimens: list[Specimen]
) -> str:
    """Kept, as drawing it decodes the scans."""
    return matched_word_chart(_matches[rank], _specimens)


def _show_overlay(
    bench: Bench, run: Run, matches: Sequence[MatchedWord], specimens: list[Specimen]
) -> None:
    def name(at: WordAt) -> str:
        words = specimens[at.document].document.pages[at.page].words
        position = sum(word.line == words[at.word].line for word in words[: at.word + 1])
        return f"{place_name(specimens, at)}, word {position}"

    columns = st.columns([2, 1, 1])
    with columns[0]:
        ranks = range(len(matches))
        match = matches[pick(bench.case, "match", "Word", ranks, partial(match_title, matches))]
    if bench.stale(run):
        st.caption("The result is stale, so only the copies that it used are offered.")
    else:
        clusters = Clustering.of(bench, [specimen.label for specimen in specimens]).cluster_at
        if found := clusters.get(match.closest[0]):
            match = with_copies(match, found.members)
    chosen = [
        column.selectbox(f"{title} ({len(side)})", side, side.index(closest), name)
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

"""Search by text: letters, words, and whole alphabets, side beside side."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from core.arrays import thinned
from workbench.app import session
from workbench.app.examine.occurrences import Found, Shown, show_every, show_occurrences
from workbench.app.text import count, paragraph
from workbench.cases.bench import Bench
from workbench.cases.clusters import Clustering
from workbench.cases.search import ALPHABET, Concordance, Occurrence

OF_EACH_LETTER = 3
LETTERS, WORD, ALPHABETS, SHARED = "Letters", "Whole word", "A to Z, 0 to 9", "Shared words"


def show_search(bench: Bench) -> None:
    # How many words match across the sides would give the machine's result away.
    modes = [LETTERS, WORD, ALPHABETS, *([] if bench.case.reviewer else [SHARED])]
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = st.text_input(
            "Find",
            placeholder="Find: the, th, g, 7",
            icon=":material/search:",
            max_chars=60,
            key="wanted",
            persist_state="session",
            label_visibility="collapsed",
            width=210,
            on_change=_back_to_text,
        ).strip()
        mode = st.segmented_control(
            "Search for",
            modes,
            default=None if "search_mode" in st.session_state else LETTERS,
            required=True,
            key="search_mode",
            persist_state="session",
            label_visibility="collapsed",
        )
        cased = mode not in (LETTERS, WORD) or not st.checkbox("Either case")
        in_words = mode == LETTERS and st.checkbox("In their words")
    with session.progress() as report:
        concordance = Concordance.of(bench, report)
    if mode == SHARED:
        _show_shared(bench, concordance)
        return
    _say_what_is_unread(concordance)
    if mode == ALPHABETS:
        _show_alphabet(bench, concordance)
    elif len(wanted.split()) > 1:
        st.info("Search for one word, or for letters within a word.")
    elif wanted:
        perhaps = concordance.misread(wanted, cased) if mode == WORD else None
        show_every(bench, wanted, concordance.find(wanted, mode == WORD, cased), in_words, perhaps)


def _back_to_text() -> None:
    if st.session_state.get("search_mode") != WORD:
        st.session_state.search_mode = LETTERS


def _say_what_is_unread(concordance: Concordance) -> None:
    unread = concordance.unread
    paragraph(
        "The software misreads some letters, so it misses some and adds others. Your names and "
        "transcripts, on the Words screen, override it."
        + f" It cannot find {count(unread, 'word')} with no text."
        * bool(unread),
        "muted",
    )


def _show_alphabet(bench: Bench, concordance: Concordance) -> None:
    found = {letter: concordance.find(letter) for letter in ALPHABET}
    absent = [letter for letter, each in found.items() if not any(each.values())]
    rows = [
        Shown.some(name, _sample(each), each) for name, each in found.items() if name not in absent
    ]
    paragraph(
        f"Up to {OF_EACH_LETTER} of each letter, at even steps through each side's surest words. "
        "Search for a letter to see them all." + f" Not found: {' '.join(absent)}" * bool(absent),
        "muted",
    )
    show_occurrences(bench, "alphabet", rows)


def _sample(found: Found) -> Found:
    return {side: _surest(words) for side, words in found.items()}


def _surest(words: Sequence[Occurrence]) -> list[Occurrence]:
    """At even steps through the half that is least likely to be misread."""
    words = [words[row] for row in thinned(np.arange(len(words)), 10 * OF_EACH_LETTER)]
    sureness = np.array([word.sureness for word in words])
    least = np.sort(sureness)[-max(len(words) // 2, OF_EACH_LETTER) :].min(initial=1)
    return [words[row] for row in thinned(np.flatnonzero(sureness >= least), OF_EACH_LETTER)]


def _show_shared(bench: Bench, concordance: Concordance) -> None:
    with session.progress() as report:
        shared = concordance.shared_words(Clustering.of(bench, list(bench.case.exhibits), report))
    if not shared:
        st.info("No whole word was found on two sides. If they do share words, name those words.")
        return
    name = st.selectbox(
        f"{count(len(shared), 'word')} found on more than one side, the most frequent first",
        list(shared),
        format_func=lambda name: f"{name} · {sum(map(len, shared[name].values()))} occurrences",
        width=420,
    )
    show_every(bench, name, shared[name])

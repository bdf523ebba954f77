"""Showing what users typed. Streamlit reads most strings as Markdown; nothing here does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from workbench.jobs.faults import log_fault

# Streamlit finds links, emoji and arrows after it has undone the backslashes. An empty span
# after the first character of each keeps them from forming, and adds no character.
_FORMS_LATER = re.compile(r"[:@]|(?<=www)\.|[-<>~](?=[-=>])", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Told apart with any kind of colour vision, and none is the red of what is left out.
HAND_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#6b4c00")


def plain(text: object) -> str:
    """Markdown that shows as exactly this text, on one line: for labels, headings and alerts."""
    line = " ".join(str(text).split())
    return _PUNCTUATION.sub(
        lambda mark: f"\\{mark[0]}" + (":gray[]" if _FORMS_LATER.match(line, mark.start()) else ""),
        line,
    )


def paragraph(text: str, style: str = "") -> None:
    """Text with its line breaks kept. `style` is a class of style.css: lead, muted or hash."""
    st.html(f'<p class="wb-text {style}" dir="auto">{escape(text)}</p>')


def swatch(colour: int, text: str) -> None:
    """A line of text behind a patch of one of `HAND_COLOURS`."""
    patch = f'<span class="wb-swatch" style="background: {hand_colour(colour)}"></span>'
    st.html(f'<p class="wb-text">{patch}<bdi>{escape(text)}</bdi></p>')


def hand_colour(number: int) -> str:
    return HAND_COLOURS[number % len(HAND_COLOURS)]


def table(rows: Sequence[Mapping[str, object]], style: str = "") -> None:
    """A small table whose cells wrap. The keys are its headings."""
    if not rows:
        return
    head = "".join(f"<th>{escape(heading)}</th>" for heading in rows[0])
    body = "".join(f"<tr>{''.join(map(_cell, row.values()))}</tr>" for row in rows)
    st.html(f'<table class="wb-table {style}"><thead><tr>{head}</tr></thead>{body}</table>')


def facts(values: Mapping[str, object]) -> None:
    """Names with their values. Empty values are left out."""
    rows = (f"<dt>{escape(k)}</dt>{_cell(v, 'dd')}" for k, v in values.items() if v)
    st.html(f'<dl class="wb-facts">{"".join(rows)}</dl>')


def bullets(items: Sequence[str]) -> None:
    st.html(f'<ul class="wb-list">{"".join(_cell(item, "li") for item in items)}</ul>')


def _cell(value: object, tag: str = "td") -> str:
    return f"<{tag}><bdi>{escape(str(value))}</bdi></{tag}>"


def moment(at: datetime) -> str:
    """In this machine's time zone."""
    return at.astimezone().strftime("%Y-%m-%d %H:%M")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@contextmanager
def attempt() -> Iterator[None]:
    """Show an input error where it happened, and go on with the rest of the screen."""
    try:
        yield
    except InputError as error:
        show_failure(error)


def show_failure(error: Exception) -> bool:
    message = error if isinstance(error, InputError) else log_fault(error)
    st.error(plain(message), icon=":material/error:")
    return True


def heading(title: str) -> DeltaGenerator:
    """A screen's title, in a row that also takes the buttons for its next step."""
    row = st.container(horizontal=True, vertical_alignment="center")
    row.title(title)
    return row

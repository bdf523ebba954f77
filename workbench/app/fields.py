"""Form fields for a case's request and an exhibit's facts."""

from collections.abc import Mapping
from datetime import date

import streamlit as st

from workbench.cases.records import Details, Facts
from workbench.cases.register import Held
from workbench.cases.wording import FIELD_NAMES, field_text
from workbench.results.statement import ALTERNATIVES


def request_fields(details: Details) -> dict[str, str]:
    typed = {"title": _line(details, "title", "What the case is about")}
    typed["examined_as"] = _either(details, "examined_as", ("text", "signature"))
    left, right = st.columns(2)
    with left:
        typed["reference"] = _line(details, "reference")
        typed["customer"] = _line(details, "customer")
    with right:
        typed["laboratory"] = _line(details, "laboratory")
        typed["received"] = _date(details, "received")
    typed["request"] = _lines(details, "request", "The question that was asked")
    typed |= {name: _line(details, name) for name in ("same_writer", "different_writer")}
    return typed | {"alternative": _either(details, "alternative", tuple(ALTERNATIVES))}


def fact_fields(held: Held) -> dict[str, str]:
    facts, typed = held.facts, {}
    if held.id.part:
        typed["content"] = _line(facts, "content")
    if held.role == "reference":
        typed["obtained"] = _either(facts, "obtained", ("requested", "collected"))
    return typed | {
        "examined_as": _either(facts, "examined_as", ("text", "signature")),
        "form": _either(facts, "form", ("original", "copy")),
        "dated": _date(facts, "dated"),
        "source": _line(facts, "source"),
        "suitability": _lines(facts, "suitability", "Amount, image quality, like with like"),
    }


def changed(shown: Details | Facts, typed: Mapping[str, str]) -> dict[str, str]:
    """What differs from the values that the form opened with, whatever was saved meanwhile."""
    return {name: text for name, text in typed.items() if text != getattr(shown, name)}


def _line(value: Details | Facts, name: str, hint: str | None = None) -> str:
    return st.text_input(FIELD_NAMES[name], getattr(value, name), placeholder=hint).strip()


def _lines(value: Details | Facts, name: str, hint: str) -> str:
    return st.text_area(FIELD_NAMES[name], getattr(value, name), 68, placeholder=hint).strip()


def _date(value: Details | Facts, name: str) -> str:
    shown = getattr(value, name) or None
    day = st.date_input(FIELD_NAMES[name], shown, date(1500, 1, 1), format="YYYY-MM-DD")
    return day.isoformat() if day else ""


def _either(value: Details | Facts, name: str, options: tuple[str, ...]) -> str:
    shown = getattr(value, name) or None
    chosen = st.segmented_control(
        FIELD_NAMES[name],
        options,
        default=shown,
        format_func=lambda option: field_text(name, option).capitalize(),
    )
    return chosen or ""

"""Saying that writing is a signature, which one on a page is meant, and its date."""

from collections.abc import Sequence
from datetime import date

import streamlit as st

from core.area import enclosing_box
from core.signatures.offer import may_be_a_signature
from core.words.edits import ChoosePages, Crop, Edit
from workbench.app import session
from workbench.app.editing import save
from workbench.app.pickers import remember
from workbench.app.text import attempt, count
from workbench.app.viewer import Mark
from workbench.cases.bench import Bench
from workbench.cases.records import DetailsChanged, Divided, FactsChanged, Region
from workbench.cases.signatures import divide_by_signatures
from workbench.charts.signatures.ink import gallery
from workbench.documents.signatures import Signed


def offer_signature_mode(bench: Bench, label: str) -> None:
    """Until the examiner has said what the exhibit is."""
    case = bench.case
    if case.reviewer or case.examined_as(label):
        return
    numbers = bench.page_numbers(label)
    if len(numbers) > 5 or not may_be_a_signature([bench.page(label, n) for n in numbers]):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Is {label} a signature?** Signatures are compared in their own way.")
        every = st.button("Yes, all exhibits are")
        only = st.button(f"Only {label}")
        neither = st.button("No", type="tertiary")
    if every:
        bench.file.append(DetailsChanged({"examined_as": "signature"}))
        session.done("The exhibits are now examined as signatures")
    if only or neither:
        bench.file.append(FactsChanged(label, {"examined_as": "signature" if only else "text"}))
        session.done(f"{label} is examined as {'a signature' if only else 'text'}")


def signature_marks(bench: Bench, label: str, number: int) -> list[Mark]:
    found = (each for each in bench.signatures(label) if each.page == number)
    return [Mark(enclosing_box(each.area), colour=0) for each in found]


def settle(bench: Bench, label: str, found: Sequence[Signed]) -> None:
    """For an exhibit with no signature, or with several."""
    with st.container(border=True):
        if not found:
            st.markdown(f"**No signature was found on {label}.** Crop to it, and use Keep on it.")
        else:
            st.markdown(f"**{label} seems to hold {count(len(found), 'signature')}.**")
            numbered = {f"No. {n}": each.described.signature for n, each in enumerate(found, 1)}
            for row in gallery(numbered):
                st.image(row, width=900)
        with st.container(horizontal=True), attempt():
            if found and not bench.case.reviewer:
                _choices(bench, label, found)
            session.next_step(
                "exhibits",
                f"Mark it on {label} yourself",
                primary=False,
                before=lambda: remember(bench.case, "exhibit", label),
            )


def _choices(bench: Bench, label: str, found: Sequence[Signed]) -> None:
    case = bench.case
    kind = "primary" if case.exhibits[label].role == "reference" else "secondary"
    if st.button(f"Use all {len(found)}, each as a part of {label}", type=kind):  # type: ignore[arg-type]
        bench.file.append(divide_by_signatures(case, label, found), head=case.head)
        session.done(f"{label} was divided into {len(found)} signatures")
    for number, each in enumerate(found, 1):
        if not st.button(f"Only no. {number}", key=f"only/{label}/{number}"):
            continue
        if letter := case.id_of(label).part:
            region = Region(letter, each.page, each.area)
            bench.file.append(Divided(label, (region,)), head=case.head)
            session.done(f"{label} is now that signature")
        edits: list[Edit] = [Crop(each.page, each.area)]
        edits += [ChoosePages((each.page,))] * (case.exhibits[label].page_count > 1)
        save(bench, f"Cropped {label} to one of its signatures", {label: edits})


def dates_form(bench: Bench, labels: Sequence[str]) -> None:
    held = {label: bench.case.exhibits[label] for label in labels}
    undated = sum(not each.facts.dated for each in held.values())
    with (
        st.expander("Dates" + f" ({undated} missing)" * bool(undated)),
        st.form("dates", border=False),
    ):
        typed = {}
        for first in range(0, len(labels), 5):
            for column, label in zip(st.columns(5), labels[first : first + 5], strict=False):
                shown = held[label].facts.dated
                day = column.date_input(
                    f"Date of {label}",
                    shown or None,
                    date(1500, 1, 1),
                    format="YYYY-MM-DD",
                    key=f"dated/{bench.case.id}/{label}/{shown}",
                )
                typed[label] = day.isoformat() if day else ""
        if st.form_submit_button("Save the dates"):
            with attempt():
                for label, dated in typed.items():
                    if dated != held[label].facts.dated:
                        bench.file.append(FactsChanged(label, {"dated": dated}))
                session.done("The dates were saved")

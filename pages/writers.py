"""Writers: search the library for a hand, keep the library, and group a pile by likely writer."""

from pathlib import Path

import streamlit as st

from core.exhibit import sha256_of
from workbench.app import session
from workbench.app.grouping import show_grouping
from workbench.app.library import show_enrolled, show_enrolment
from workbench.app.piles import MOST_MEGABYTES, picture
from workbench.app.text import attempt, count, paragraph, plain
from workbench.cases.records import Details
from workbench.cases.store import case_of_files
from workbench.charts.svg import number
from workbench.documents.sources import Source
from workbench.writers.features import all_features
from workbench.writers.library import Library
from workbench.writers.search import Lead, search

CANDIDATES = 5

library = Library(session.model())


def open_case(lead: Lead, data: bytes, searched: int) -> None:
    name, writer = lead.asked.source.name, lead.candidate.writer
    samples = library.samples(writer) if lead.named else [lead.closest.source]
    details = Details(f"{name} against {writer}", picked_by="search", picked_from=searched)
    references = [(Path(each.name).name, library.read(each)) for each in samples]
    session.choose_case(
        case_of_files(details, session.examiner(), (name, data), references, writer)
    )
    session.go_to("exhibits")


def show_search() -> None:
    if not library.writers():
        st.info("The library is empty. Enrol writers under Library, then search among them here.")
        return
    upload = st.file_uploader(
        "Writing by an unknown hand", key="unknown", max_upload_size=MOST_MEGABYTES
    )
    if upload is None:
        return
    data = upload.getvalue()
    source = Source(upload.name, sha256_of(data))
    with session.progress() as report:
        (features,) = all_features([source], library.model, lambda _: data, report)
        known = library.known(report)
    found = search(source, features, known, library.model, CANDIDATES)
    (st.info if found.ranking.fits and not found.enrolled_as else st.warning)(plain(found.sentence))

    left, right = st.columns(2, gap="medium")
    left.subheader("Unknown writing")
    for hand in dict.fromkeys(lead.asked for lead in found.leads):
        with left.container(border=True):
            picture(hand, lambda _: data)
    right.subheader(f"Nearest of {count(found.ranking.searched, 'writer')}")
    for place, lead in enumerate(found.leads, 1):
        candidate = lead.candidate
        with right.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{place}\\. {plain(candidate.writer)}**", width="stretch")
                st.caption(f"score {number(candidate.score, '.1f')}", width="content")
                st.badge(
                    "Fits" if candidate.fits else "Does not fit",
                    color="blue" if candidate.fits else "gray",
                )
                if st.button("Open as a case", key=f"candidate/{candidate.writer}"):
                    open_case(lead, data, found.ranking.searched)
            if lead.asked.place:
                paragraph(f"Against {lead.asked.place} of the unknown writing", "strong")
            picture(lead.closest, library.read)


st.title("Writers")
searching, keeping, grouping = st.tabs(["Search", "Library", "Group a pile"])
with searching, attempt():
    show_search()
with keeping, attempt():
    left, right = st.columns([2, 3], gap="large")
    with left:
        show_enrolment(library)
    with right:
        show_enrolled(library)
with grouping, attempt():
    show_grouping()

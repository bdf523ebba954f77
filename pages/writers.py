"""Writers: search the library for a hand, keep the library, and group a pile by likely writer."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from core.exhibit import sha256_of
from core.writers.identification import Candidate
from workbench.app import session
from workbench.app.pickers import paged
from workbench.app.piles import MOST_MEGABYTES, ask_for_pile
from workbench.app.text import attempt, bullets, count, paragraph, plain
from workbench.cases.records import Details
from workbench.charts.svg import number
from workbench.documents.sources import Source
from workbench.storage.output import csv_bytes
from workbench.writers.excerpts import excerpt
from workbench.writers.library import Library
from workbench.writers.search import Groups, Reader, all_hands, group_files, read_samples, search

CANDIDATES = 5
GROUPS_A_PAGE = 5
PICTURES = 6  # of one writer or one group

library = Library(session.model())


def picture(source: Source, read: Reader) -> None:
    with attempt():
        st.image(excerpt(source, read, library.model), width="stretch")
    paragraph(source.name, "muted")


def pictures(sources: Sequence[Source], read: Reader, across: int = 3) -> None:
    for start in range(0, min(len(sources), PICTURES), across):
        for column, source in zip(st.columns(across), sources[start:], strict=False):
            with column:
                picture(source, read)
    if sources[PICTURES:]:
        with st.expander(f"{len(sources) - PICTURES:,} more"):
            bullets([source.name for source in sources[PICTURES:]])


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
        (hand,) = all_hands([source], library.model, lambda _: data, report)
        known = library.known(report)
    found = search(source, hand, known, library.model, CANDIDATES)
    (st.info if found.ranking.fits and not found.enrolled_as else st.warning)(plain(found.sentence))

    def open_case(candidate: Candidate) -> None:
        title = f"{source.name} against {candidate.writer}"
        session.open_as_case(
            Details(title, picked_by="search", picked_from=found.ranking.searched),
            (source.name, data),
            [
                (Path(each.name).name, library.read(each))
                for each in library.samples(candidate.writer)
            ],
            candidate.writer,
        )

    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Unknown writing")
        with st.container(border=True):
            picture(source, lambda _: data)
    right.subheader(f"Nearest of {count(found.ranking.searched, 'writer')}")
    for place, candidate in enumerate(found.ranking.candidates, 1):
        with right.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{place}\\. {plain(candidate.writer)}**", width="stretch")
                st.caption(f"score {number(candidate.score, '.1f')}", width="content")
                st.badge(
                    "Fits" if candidate.fits else "Does not fit",
                    color="blue" if candidate.fits else "gray",
                )
                if st.button("Open as a case", key=f"candidate/{place}"):
                    open_case(candidate)
            picture(known.sources[candidate.closest], library.read)


def enrol(samples: Sequence[tuple[str, Source]], read: Reader) -> None:
    with session.progress() as report:
        st.session_state.left_out = left_out = library.enrol(samples, read, report)
    st.session_state.enrolments = st.session_state.get("enrolments", 0) + 1  # empties the form
    session.done(f"{count(len(samples) - len(left_out), 'file')} enrolled")


def show_enrolment() -> None:
    turn = st.session_state.get("enrolments", 0)
    st.subheader("Enrol a writer")
    if left_out := st.session_state.get("left_out"):
        st.warning(f"{count(len(left_out), 'file')} left out:")
        bullets(left_out)
    writer = st.text_input(
        "Name or code", key=f"writer/{turn}", help="An enrolled name gets more files."
    )
    pile = ask_for_pile("Their writing", f"enrol/{turn}")
    if st.button("Enrol", type="primary", disabled=not pile):
        with attempt():
            enrol([(writer, source) for source in pile.sources()], pile.read)
    with st.expander("Enrol many writers from an index"):
        index = st.text_input(
            "Path of the index on this machine",
            key=f"index/{turn}",
            help="A CSV file with the columns `file` and `writer`.",
        ).strip(' "')
        if st.button("Enrol them all", disabled=not index):
            with attempt():
                enrol(read_samples(Path(index).expanduser()), Source.read)


def show_enrolled() -> None:
    writers = library.writers()
    st.subheader(f"{count(len(writers), 'writer')} enrolled")
    if not writers:
        paragraph("Two pages a writer give a search enough to go on.", "muted")
        return
    writer = st.selectbox(
        "Writer", list(writers), format_func=lambda w: f"{w} ({count(writers[w], 'file')})"
    )
    samples = library.samples(writer)
    with st.container(horizontal=True):
        with st.popover("Remove a file"):
            sample = st.selectbox("File", samples, format_func=lambda each: each.name)
            if st.button("Remove this file"):
                library.remove(writer, sample)
                session.done("File removed")
        with st.popover("Remove the writer"):
            st.write("This deletes the library's copies of all their files.")
            if st.button("Remove for good"):
                library.remove(writer)
                session.done(f"{writer} removed")
    pictures(samples, library.read, across=2)


def groups_csv(found: Groups) -> bytes:
    rows: list[tuple[str, int | None, str]] = [
        (source.name, place, "") for place, group in enumerate(found.groups, 1) for source in group
    ]
    rows += [(source.name, None, reason) for source, reason in found.left_out]
    return csv_bytes(("file", "group", "note"), rows)


def show_grouping() -> None:
    pile = ask_for_pile("Documents by unknown hands", "pile")
    if st.button("Group by likely writer", type="primary", disabled=not pile):
        with session.progress() as report:
            st.session_state.groups = (
                group_files(pile.sources(), library.model, pile.read, report),
                pile,
            )
    if "groups" not in st.session_state:
        return
    found, pile = st.session_state.groups
    several = [group for group in found.groups if len(group) > 1]
    alone = [group[0] for group in found.groups if len(group) == 1]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(
            f"{count(len(several), 'group')}, and {count(len(alone), 'document')} alone",
            width="stretch",
        )
        st.download_button(
            "Groups as CSV", groups_csv(found), "groups.csv", icon=":material/download:"
        )
    st.caption("A group is a lead, not a finding. A disguised hand can fall into another group.")
    if found.left_out:
        with st.expander(
            f"{count(len(found.left_out), 'file')} could not be placed", icon=":material/warning:"
        ):
            bullets([reason for _, reason in found.left_out])
    titled = [(f"Group {place}", group) for place, group in enumerate(several, 1)]
    titled += [("Like no other", tuple(alone))] if alone else []
    for title, group in paged(titled, GROUPS_A_PAGE, "groups"):
        with st.container(border=True):
            st.markdown(f"**{title}** · {count(len(group), 'document')}")
            pictures(group, pile.read)


st.title("Writers")
searching, keeping, grouping = st.tabs(["Search", "Library", "Group a pile"])
with searching, attempt():
    show_search()
with keeping, attempt():
    left, right = st.columns([2, 3], gap="large")
    with left:
        show_enrolment()
    with right:
        show_enrolled()
with grouping, attempt():
    show_grouping()

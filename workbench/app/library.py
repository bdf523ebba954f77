"""The Library tab of the Writers screen: enrolling, renaming and removing."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from core.errors import InputError
from workbench.app import session
from workbench.app.confirm import confirm_removal
from workbench.app.pickers import paged
from workbench.app.piles import ask_for_path, ask_for_pile, picture
from workbench.app.text import attempt, bullets, count, paragraph, plain
from workbench.documents.sources import Reader, Source
from workbench.writers.features import FileHand, main_hand, several_hands_note
from workbench.writers.gallery import read_samples
from workbench.writers.library import Library
from workbench.writers.names import lookalikes, writer_name

FILES_A_PAGE = 6

Samples = Sequence[tuple[str, Source]]


def show_enrolment(library: Library) -> None:
    turn = st.session_state.get("enrolments", 0)
    st.subheader("Enrol a writer")
    if enrolled := st.session_state.get("enrolled"):
        if enrolled.left_out:
            st.warning(f"{count(len(enrolled.left_out), 'file')} left out:")
            bullets(enrolled.left_out)
        if enrolled.several_hands:
            st.warning(f"{count(len(enrolled.several_hands), 'file')} in more than one hand:")
            bullets(enrolled.several_hands)
    with st.form(f"enrol/{turn}", border=False, enter_to_submit=False):
        writer = st.text_input("Name or code", help="An enrolled name gets more files.")
        pile = ask_for_pile("Their writing", f"enrol/{turn}")
        pressed = st.form_submit_button("Enrol", type="primary")
    if pressed:
        with attempt():
            _enrol_or_ask(library, [(writer, source) for source in pile.sources()], pile.read)
    with st.expander("Enrol many writers from an index"):
        with st.form(f"index/{turn}", border=False):
            index = ask_for_path(
                "Path of the index on this machine",
                help="A CSV file with the columns `file` and `writer`.",
            )
            pressed = st.form_submit_button("Enrol them all")
        if pressed:
            with attempt():
                _enrol_or_ask(library, _listed_in(index), Source.read)


def _listed_in(index: Path | None) -> Samples:
    if index is None:
        raise InputError("No index is named. Type its path.")
    return read_samples(index)


def _enrol_or_ask(library: Library, samples: Samples, read: Reader) -> None:
    if alike := lookalikes((writer for writer, _ in samples), library.writers()):
        _ask_about_case(library, samples, read, alike)
    else:
        _enrol(library, samples, read)


@st.dialog("One writer or two?")
def _ask_about_case(
    library: Library, samples: Samples, read: Reader, alike: dict[str, str]
) -> None:
    paragraph("These names differ only in case:")
    bullets([f"“{new}” and “{held}”" for new, held in alike.items()])
    with st.container(horizontal=True):
        same, different = st.button("The same writer"), st.button("Different writers")
    if same or different:
        spelled = alike if same else {}
        with attempt():
            _enrol(library, [(spelled.get(writer_name(w), w), s) for w, s in samples], read)


def _enrol(library: Library, samples: Samples, read: Reader) -> None:
    with session.progress() as report:
        st.session_state.enrolled = enrolled = library.enrol(samples, read, report)
    st.session_state.enrolments = st.session_state.get("enrolments", 0) + 1  # empties the form
    session.done(f"{count(len(samples) - len(enrolled.left_out), 'file')} enrolled")


def show_enrolled(library: Library) -> None:
    writers = library.writers()
    st.subheader(f"{count(len(writers), 'writer')} enrolled")
    if not writers:
        paragraph("Two pages a writer give a search enough to go on.", "muted")
        return
    if renamed := st.session_state.pop("renamed_writer", None):
        st.session_state.library_writer = renamed
    with st.container(horizontal=True, vertical_alignment="bottom"):
        writer = st.selectbox("Writer", list(writers), key="library_writer")
        samples = library.samples(writer)
        if st.button("Rename", key=f"rename/{writer}"):
            _rename(library, writer)
        if st.button("Remove the writer", key=f"remove/writer/{writer}"):
            confirm_removal(
                "Remove the writer",
                f"Remove {writer}? This deletes the library's copies of their "
                f"{count(len(samples), 'file')}.",
                "Remove for good",
                lambda: library.remove(samples),
                f"{writer} removed",
            )
    st.caption(count(len(samples), "file"))
    listing = st.container()
    shown = paged(samples, FILES_A_PAGE, f"library/{writer}")
    for start in range(0, len(shown), 2):
        for column, source in zip(listing.columns(2), shown[start:], strict=False):
            with column.container(border=True):
                _show_sample(library, writer, source)


def _show_sample(library: Library, writer: str, source: Source) -> None:
    def show() -> None:
        with attempt():  # a file that can no longer be read must still be removable
            hands = library.hands(source)
            picture(FileHand(source, main_hand(hands) or 0), library.read)
            if note := several_hands_note(writer, source, hands):
                paragraph(note, "muted")

    show()
    if st.button("Remove", key=f"remove/file/{source.sha256}", type="tertiary"):
        confirm_removal(
            "Remove a file",
            f"Remove this file from {writer}? This deletes the library's copy of {source.name}.",
            "Remove this file",
            lambda: library.remove([source]),
            f"{source.name} removed from {writer}",
            show,
        )


@st.dialog("Rename the writer")
def _rename(library: Library, writer: str) -> None:
    with st.form("rename", border=False):
        typed = st.text_input("New name or code", writer)
        pressed = st.form_submit_button("Save the name", type="primary")
    with attempt():
        name, others = writer_name(typed), library.writers().keys() - {writer}
        held = name if name in others else lookalikes([name], sorted(others)).get(name)
        if held:
            st.warning(plain(f"“{held}” is enrolled already. Is that the same writer?"))
            if st.button(plain(f"Yes, move these files to {held}"), key=f"merge/{held}"):
                name, pressed = held, True
            else:
                pressed = name != held and st.button("No, a different writer")
        if pressed:
            library.rename(writer, name)
            st.session_state.renamed_writer = name
            session.done(f"{writer} is now {name}")

"""The forms that bring exhibits into a case."""

from dataclasses import dataclass, replace
from itertools import islice
from string import ascii_uppercase

import streamlit as st

from core.errors import InputError
from core.read.columns import ROLES, UnknownColumns
from workbench.app import session
from workbench.app.pickers import remember
from workbench.app.piles import MOST_MEGABYTES
from workbench.app.text import paragraph, plain, show_failure
from workbench.cases.bench import Bench
from workbench.cases.records import Facts, Role


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    role: Role
    facts: Facts
    columns: dict[str, str] | None = None


def intake_form(bench: Bench) -> None:
    case = bench.case
    batch = st.session_state.get("upload_batch", 0)  # a new key empties the drop zones
    left, right = st.columns(2, border=True)
    with left:
        paragraph("Questioned writing", "lead strong")
        st.caption(_held("The writing in dispute.", case.questioned))
        questioned = st.file_uploader(
            "Questioned files",
            accept_multiple_files=True,
            max_upload_size=MOST_MEGABYTES,
            key=f"questioned/{batch}",
        )
    with right:
        paragraph("Reference writing", "lead strong")
        known = [label for labels in case.writers.values() for label in labels]
        st.caption(_held("Writing by a known person, best with the same words.", known))
        references = st.file_uploader(
            "Reference files",
            accept_multiple_files=True,
            max_upload_size=MOST_MEGABYTES,
            key=f"references/{batch}",
        )
        unused = (name for c in ascii_uppercase if (name := f"Writer {c}") not in case.writers)
        writer = st.selectbox(
            "Whose writing",
            [*case.writers, *islice(unused, 1)],
            index=None if case.writers else 0,  # never pool two people's writing by default
            help="Type over it to give another name.",
            accept_new_options=True,
            placeholder="Choose a writer, or type a new name",
        )
    uploads = [Upload(file.name, file.getvalue(), "questioned", Facts()) for file in questioned]
    facts = Facts(writer=writer or "")
    uploads += [Upload(file.name, file.getvalue(), "reference", facts) for file in references]
    with st.container(horizontal=True, vertical_alignment="center"):
        ready = bool(uploads and (writer or not references))
        adding = st.button("Add to the case", type="primary", disabled=not ready)
        st.caption(
            "**Say whose writing the reference files are.**"
            if uploads and not ready
            else "Scans: PNG, JPEG, TIFF, PDF, HEIC, WebP, BMP. Pen data: InkML, CSV and others. "
            "Each file is kept untouched, with its SHA-256."
        )
    if adding:
        st.session_state.upload_batch = batch + 1
        _add(bench, uploads)


def show_refusals(bench: Bench) -> None:
    """Say which files were turned away, and ask about a pen table with unusual columns."""
    for error in st.session_state.pop("refused", ()):
        show_failure(error)
    unmapped = _unmapped(bench)
    if not unmapped:
        return
    upload, names = unmapped[0]
    with st.form(f"columns/{upload.name}"):
        st.subheader(f"Which columns hold what in {plain(upload.name)}?")
        paragraph(
            "The two positions are needed. Leave the rest empty if they are not there.", "muted"
        )
        slots = st.columns(4)
        chosen = {
            role: slots[place % 4].selectbox(meaning, names, index=None, placeholder="None")
            for place, (role, meaning) in enumerate(ROLES.items())
        }
        with st.container(horizontal=True):
            adding = st.form_submit_button("Add with these columns", type="primary")
            skipping = st.form_submit_button("Leave it out")
    if adding or skipping:
        unmapped.pop(0)
        columns = {role: name for role, name in chosen.items() if name}
        _add(bench, [replace(upload, columns=columns)] if adding else [])


def _held(about: str, labels: list[str]) -> str:
    return f"{about} In the case: **{', '.join(labels)}**." if labels else about


def _unmapped(bench: Bench) -> list[tuple[Upload, tuple[str, ...]]]:
    return st.session_state.setdefault(f"unmapped/{bench.case.id}", [])


def _add(bench: Bench, uploads: list[Upload]) -> None:
    """One bad file does not hold up the others."""
    added, refused = [], st.session_state.setdefault("refused", [])
    with st.spinner("Reading the files"):
        for upload in uploads:
            try:
                held = bench.file.add_exhibit(
                    upload.data, upload.name, upload.role, upload.facts, upload.columns
                )
                added.append(held.label)
            except InputError as error:
                askable = isinstance(error, UnknownColumns) and len(error.columns) > 1
                if isinstance(error, UnknownColumns) and askable:
                    _unmapped(bench).append((upload, error.columns))
                if not askable or upload.columns is not None:
                    refused.append(error)
    if not added:
        st.rerun()
    remember(bench.case, "exhibit", added[0])
    session.done(f"Added {', '.join(added)}")

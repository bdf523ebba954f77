"""The forms that bring exhibits into a case."""

from dataclasses import dataclass, replace

import streamlit as st

from core.errors import InputError
from core.read.columns import ROLES, UnknownColumns
from core.read.layers import LAYER, LAYERS, UnknownLayer
from workbench.app import session
from workbench.app.pickers import remember
from workbench.app.piles import MOST_MEGABYTES
from workbench.app.text import paragraph, plain, show_failure
from workbench.app.writer_field import ask_writer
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
        writer = ask_writer(case, f"writer/{batch}")
    uploads = [Upload(file.name, file.getvalue(), "questioned", Facts()) for file in questioned]
    facts = Facts(writer=writer)
    uploads += [Upload(file.name, file.getvalue(), "reference", facts) for file in references]
    with st.container(horizontal=True, vertical_alignment="center"):
        # Never disabled for want of a name, since a click is what hands over one just typed.
        adding = st.button("Add to the case", type="primary", disabled=not uploads)
        unnamed = bool(references and not writer)
        st.caption(
            "**Say whose writing the reference files are.**"
            if unnamed
            else "Scans: PNG, JPEG, TIFF, PDF, HEIC, WebP, BMP. Pen data: InkML, CSV and others. "
            "Each file is kept untouched, with its SHA-256."
        )
    if adding and not unnamed:
        st.session_state.upload_batch = batch + 1
        _add(bench, uploads)


def show_refusals(bench: Bench) -> None:
    """Say which files were turned away, and ask about those that can be read in several ways."""
    for error in st.session_state.pop("refused", ()):
        show_failure(error)
    waiting = _waiting(bench)
    if not waiting:
        return
    upload, doubt = waiting[0]
    with st.form(f"columns/{upload.name}"):
        if isinstance(doubt, UnknownColumns):
            columns, action = _ask_columns(upload, doubt.columns), "Add with these columns"
        else:
            columns, action = _ask_layer(upload), "Add this layer"
        with st.container(horizontal=True):
            adding = st.form_submit_button(action, type="primary")
            skipping = st.form_submit_button("Leave it out")
    if adding or skipping:
        waiting.pop(0)
        _add(bench, [replace(upload, columns=columns)] if adding else [])


def _ask_columns(upload: Upload, names: tuple[str, ...]) -> dict[str, str]:
    st.subheader(f"Which columns hold what in {plain(upload.name)}?")
    paragraph("The two positions are needed. Leave the rest empty if they are not there.", "muted")
    slots = st.columns(4)
    chosen = {
        role: slots[place % 4].selectbox(meaning, names, index=None, placeholder="None")
        for place, (role, meaning) in enumerate(ROLES.items())
    }
    return {role: name for role, name in chosen.items() if name}


def _ask_layer(upload: Upload) -> dict[str, str]:
    st.subheader(f"{plain(upload.name)} holds both a picture and pen strokes")
    layer = st.radio("Which is the exhibit?", list(LAYERS), None, LAYERS.__getitem__)
    return {LAYER: layer} if layer else {}


def _held(about: str, labels: list[str]) -> str:
    return f"{about} In the case: **{', '.join(labels)}**." if labels else about


def _waiting(bench: Bench) -> list[tuple[Upload, InputError]]:
    return st.session_state.setdefault(f"waiting/{bench.case.id}", [])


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
                mappable = isinstance(error, UnknownColumns) and len(error.columns) > 1
                askable = mappable or isinstance(error, UnknownLayer)
                if askable:
                    _waiting(bench).append((upload, error))
                if not askable or upload.columns is not None:
                    refused.append(error)
    if not added:
        st.rerun()
    remember(bench.case, "exhibit", added[0])
    session.done(f"Added {', '.join(added)}")

"""Many files on a screen: asking for uploads, a folder or both, and showing their writing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import InputError
from core.exhibit import sha256_of
from core.read.limits import FILE_BYTES
from workbench.app import session
from workbench.app.text import attempt, count, paragraph
from workbench.documents.sources import Reader, Source, sources_in
from workbench.writers.excerpts import excerpt
from workbench.writers.features import FileHand

MOST_MEGABYTES = FILE_BYTES // 10**6


@dataclass(frozen=True)
class Pile:
    label: str
    files: Sequence[UploadedFile]
    folder: Path | None

    @property
    def title(self) -> str:
        if self.folder:
            return self.folder.name + (
                f" and {count(len(self.files), 'upload')}" if self.files else ""
            )
        return self.files[0].name + (f" and {len(self.files) - 1:,} more" if self.files[1:] else "")

    def sources(self) -> list[Source]:
        if not (self.files or self.folder):
            raise InputError(f"{self.label}: there are none yet. Add files, or name a folder.")
        return self._uploaded + (sources_in(self.folder, Path()) if self.folder else [])

    @cached_property
    def uploads(self) -> dict[str, bytes]:
        """The uploaded files' bytes, by SHA-256."""
        pairs = zip(self._uploaded, self.files, strict=True)
        return {source.sha256: file.getvalue() for source, file in pairs}

    def read(self, source: Source) -> bytes:
        return source.read() if source.path else self.uploads[source.sha256]

    @cached_property
    def _uploaded(self) -> list[Source]:
        return [Source(file.name, sha256_of(file.getvalue())) for file in self.files]


def ask_for_pile(label: str, key: str) -> Pile:
    """Call this in a form, whose button takes a path that was typed without Enter.

    Any type of file is taken, so that one which cannot be read is listed and not dropped.
    """
    files = st.file_uploader(
        label, accept_multiple_files=True, key=f"{key}_files", max_upload_size=MOST_MEGABYTES
    )
    folder = ask_for_path(
        "Or a folder on this machine", key=f"{key}_folder", placeholder="Path of the folder"
    )
    return Pile(label, files, folder)


def ask_for_path(label: str, **options: Any) -> Path | None:
    typed = (st.text_input(label, **options) or "").strip(' "')
    return Path(typed).expanduser() if typed else None


def picture(hand: FileHand, read: Reader) -> None:
    with attempt():
        st.image(excerpt(hand, read, session.model()), width="stretch")
    paragraph(hand.name, "muted")

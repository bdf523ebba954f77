"""Asking for many files: uploads, a folder on this machine, or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.exhibit import sha256_of
from core.read.limits import FILE_BYTES
from workbench.app.text import count
from workbench.documents.sources import Source, sources_in

MOST_MEGABYTES = FILE_BYTES // 10**6


@dataclass(frozen=True)
class Pile:
    files: Sequence[UploadedFile]
    folder: Path | None

    def __bool__(self) -> bool:
        return bool(self.files or self.folder)

    @property
    def title(self) -> str:
        if self.folder:
            return self.folder.name + (
                f" and {count(len(self.files), 'upload')}" if self.files else ""
            )
        return self.files[0].name + (f" and {len(self.files) - 1:,} more" if self.files[1:] else "")

    def sources(self) -> list[Source]:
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
    """Any type of file is taken, so that one which cannot be read is listed and not dropped."""
    files = st.file_uploader(
        label, accept_multiple_files=True, key=f"{key}_files", max_upload_size=MOST_MEGABYTES
    )
    folder = st.text_input(
        "Or a folder on this machine", key=f"{key}_folder", placeholder="Path of the folder"
    ).strip(' "')
    return Pile(files, Path(folder).expanduser() if folder else None)

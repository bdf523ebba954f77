"""Handing out a case's archive."""

import streamlit as st

from workbench.cases.archive import export_case
from workbench.cases.file import CaseFile


def export_button(file: CaseFile, primary: bool = False) -> None:
    st.download_button(
        "Export the case",
        lambda: export_case(file),
        f"case-{file.id}.zip",
        "application/zip",
        type="primary" if primary else "secondary",
        icon=":material/download:",
        on_click="ignore",
    )

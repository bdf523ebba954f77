"""Screening signatures from the app. The result lasts as long as the browser's tab."""

from pathlib import Path

import streamlit as st

from core.errors import InputError
from core.evidence.miss_rate import DEFAULT_MISS_RATE
from workbench.app import session
from workbench.app.piles import ask_for_path
from workbench.app.text import attempt, paragraph, table
from workbench.results.finding import level_text, log_lr_text
from workbench.results.statement import SIGNATURE_QUESTION
from workbench.screening.signatures import SignatureRow, screen_signatures, signature_pairs

MOST_SHOWN = 100


def screen_signatures_here() -> None:
    with st.form("signatures", border=False, enter_to_submit=False):
        first = ask_for_path("Path of a folder of questioned signatures, or of a pair list")
        knowns = ask_for_path(
            "Path of the known signatures",
            placeholder="A folder of one signer's, or with a folder for each signer",
            help="Leave it empty with a pair list, whose `reference` names each signer's folder.",
        )
        if st.form_submit_button("Screen the signatures", type="primary"):
            st.session_state.pop("signature_queue", None)
            with attempt(), session.progress() as report:
                if first is None:
                    raise InputError("No questioned signatures are named. Type their path.")
                st.session_state.signature_queue = screen_signatures(
                    signature_pairs(first, knowns), session.model(), DEFAULT_MISS_RATE, None, report
                )
    if queue := st.session_state.get("signature_queue"):
        paragraph(f"{queue.sentence} {SIGNATURE_QUESTION}")
        st.download_button("Results as CSV", queue.as_csv(), "signatures.csv", on_click="ignore")
        st.caption(f"Up to {MOST_SHOWN} pairs are shown. The CSV has all, and is the only record.")
        table([_cells(row) for row in queue.rows()[:MOST_SHOWN]])


def _end_of(path: str) -> Path:
    return Path(*Path(path).parts[-2:])


def _cells(row: SignatureRow) -> dict[str, object]:
    weighed = row.log10_lr is not None and not row.note
    return {
        "Rank": row.rank,
        "Questioned": _end_of(row.questioned),
        "Knowns": _end_of(row.reference),
        "log₁₀ LR": f"{row.at_bound} {log_lr_text(row.log10_lr)}" if weighed else "",
        "Level": level_text(row.level) if weighed else "no result",
        "Decision": row.decision.replace("_", " "),
        "Note": row.note,
    }

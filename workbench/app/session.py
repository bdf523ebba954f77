"""What every screen shares: the open case, the model, the examiner's name, and moving about."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import NoReturn

import streamlit as st

from core.model import Model, load_model
from workbench.app.text import plain
from workbench.cases.bench import Bench
from workbench.cases.file import CaseFile
from workbench.cases.store import case_path, open_case
from workbench.jobs.progress import Progress
from workbench.storage.home import data_folder
from workbench.storage.output import write_file

_model_path: Path | None = None


def use_model(path: Path | None) -> None:
    global _model_path
    load_model(path)  # a bad file is refused before the server starts
    _model_path = path


def model() -> Model:
    return load_model(_model_path)


def examiner() -> str:
    """The name typed into the sidebar. A new tab starts with the one last typed."""
    if "examiner" not in st.session_state:
        st.session_state.examiner = ""
        with suppress(FileNotFoundError):
            st.session_state.examiner = _name_file().read_text("utf-8", "replace")
    return str(st.session_state.examiner)


def set_examiner(name: str) -> None:
    st.session_state.examiner = " ".join(name.split())
    write_file(_name_file(), examiner().encode())


def _name_file() -> Path:
    return data_folder() / "examiner.txt"


def case_file() -> CaseFile | None:
    """The case open in this tab."""
    case_id = st.session_state.get("case_id")
    return CaseFile(case_path(case_id), examiner()) if case_id else None


def choose_case(case_id: str | None) -> None:
    """Open a case in this tab, once its hashes have been checked; or with None, close it."""
    if case_id:
        open_case(case_id)
    st.session_state.case_id = case_id


def current_bench() -> Bench:
    """The open case. Without one, the screen says so and stops."""
    file = case_file()
    if file is None:
        dead_end("No case is open.", "cases", "Open or start a case")
    return Bench.of(file, model())


def screen_path(name: str) -> Path:
    return Path(str(files("pages") / f"{name}.py"))


def go_to(screen: str) -> NoReturn:
    st.switch_page(screen_path(screen))


def next_step(
    screen: str, label: str, primary: bool = True, before: Callable[[], None] | None = None
) -> None:
    """A button that leads to another screen."""
    if st.button(
        label,
        type="primary" if primary else "secondary",
        icon=":material/arrow_forward:",
        icon_position="right",
        on_click=before,
    ):
        go_to(screen)


def dead_end(message: str, screen: str, label: str) -> NoReturn:
    """Say what this screen lacks, offer the way to it, and stop."""
    with st.container(border=True, horizontal_alignment="center", key="empty"):
        st.markdown(message, text_alignment="center")
        next_step(screen, label)
    st.stop()


def done(message: str) -> NoReturn:
    """Draw the screen again after a change, and confirm it. The message is plain text."""
    st.session_state.notice = message
    st.rerun()


@contextmanager
def progress() -> Iterator[Progress]:
    """A progress bar that appears only if the work takes a while."""
    slot, started = st.empty(), time.monotonic()

    def report(stage: str, done: int, total: int) -> None:
        if time.monotonic() - started > 0.25:
            counted = f": {done:,} of {total:,}" if total > 1 else ""
            slot.progress(done / max(total, 1), plain(stage + counted))

    try:
        yield report
    finally:
        slot.empty()

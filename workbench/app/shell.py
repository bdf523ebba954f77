"""The frame around every screen: navigation, the open case, and the two locks."""

from functools import partial
from pathlib import Path

import streamlit as st

from core.errors import InputError
from workbench.app import session
from workbench.app.locks import watch_locks
from workbench.app.text import paragraph, plain, show_failure
from workbench.cases.case import Case
from workbench.cases.wording import review_title
from workbench.collection.lock import is_locked

ASSETS = Path(__file__).with_name("assets")

# Screens by section: the file in pages/, its title and its icon.
SECTIONS = {
    "Casework": (
        ("cases", "Cases", "folder_open"),
        ("exhibits", "Exhibits", "description"),
        ("collect", "Collect", "stylus_note"),
        ("words", "Words", "match_word"),
        ("signatures", "Signatures", "signature"),
        ("examine", "Examine", "compare"),
        ("comparison", "Comparison", "balance"),
        ("opinion", "Opinion", "rate_review"),
        ("report", "Report", "picture_as_pdf"),
        ("case_file", "Case file", "history"),
    ),
    "Many documents": (
        ("screening", "Screening", "filter_alt"),
        ("writers", "Writers", "person_search"),
    ),
    "Verification": (("enrol", "Enrol", "person_add"), ("verify", "Verify", "how_to_reg")),
    "Method": (("validation", "Validation", "monitoring"), ("laboratory", "Laboratory", "domain")),
}
TEXT_SCREENS = ("words", "examine")
# All that a blind reviewer may see. A screen that is not named here is closed to them.
BLIND_SCREENS = ("cases", "exhibits", "words", "signatures", "examine", "opinion")
# Addresses that lead to a view of the Examine screen.
EXAMINE_VIEWS = {"measurements": "Measurements", "charts": "Charts"}


def show_app() -> None:
    st.set_page_config("Handwriting Workbench", str(ASSETS / "icon.svg"), "wide", 232)
    st.html(ASSETS / "style.css")
    if is_locked():
        addresses = ["sitting", *EXAMINE_VIEWS]
        addresses += [name for screens in SECTIONS.values() for name, _, _ in screens]
        collect = session.screen_path("collect")
        pads = [st.Page(collect, title="Collect", url_path=name) for name in addresses]
        screen = st.navigation(pads, position="hidden")
        watch_locks(locked=True)
        screen.run()
        return
    case, failure = _open_case()
    blind = case is not None and case.reviewer is not None
    menu = {
        section: [_page(*screen, blind, _idle_screens(case)) for screen in screens]
        for section, screens in SECTIONS.items()
    }
    menu["Casework"] += [
        st.Page(partial(_examine, view), title=view, url_path=name, visibility="hidden")
        for name, view in EXAMINE_VIEWS.items()
    ]
    screen = st.navigation(menu, expanded=True)
    st.logo(ASSETS / "logo.svg", size="large")
    with st.container(key="banner"):
        if failure:
            show_failure(failure)
        if case and screen.title in [title for _, title, _ in SECTIONS["Casework"][1:]]:
            _show_case(case)
    with st.sidebar:
        _ask_name(case)
        watch_locks(case.id if case else "", blind=blind)
    if notice := st.session_state.pop("notice", None):
        st.toast(plain(notice), icon=":material/check:")
    screen.run()


def _idle_screens(case: Case | None) -> tuple[str, ...]:
    """Those that have nothing to show of this case, and so are left out of the menu."""
    kinds = set(map(case.is_signature, case.exhibits)) if case else set()
    if True not in kinds:
        return ("signatures",)
    return () if False in kinds else TEXT_SCREENS


def _page(name: str, title: str, icon: str, blind: bool, idle: tuple[str, ...]) -> st.Page:
    if blind and name not in BLIND_SCREENS:
        return st.Page(_closed, title=title, url_path=name, visibility="hidden")
    return st.Page(
        session.screen_path(name),
        title=title,
        icon=f":material/{icon}:",
        visibility="hidden" if name in idle else "visible",
    )


def _examine(view: str) -> None:
    st.session_state.examine_view = view
    session.go_to("examine")


def _closed() -> None:
    session.dead_end("This screen is closed during a blind review.", "opinion", "Go to the review")


def _open_case() -> tuple[Case | None, InputError | None]:
    """The address names the open case, so that a reload or a restart comes back to it."""
    try:
        if "case_id" not in st.session_state:
            session.choose_case(st.query_params.get("case"))
        file = session.case_file()
        case, failure = file.read() if file else None, None
    except InputError as error:
        session.choose_case(None)
        case, failure = None, error
    if case is None:
        st.query_params.pop("case", None)
    elif st.query_params.get("case") != case.id:
        st.query_params["case"] = case.id
    return case, failure


def _show_case(case: Case) -> None:
    details = case.details
    with st.container(horizontal=True, vertical_alignment="center"):
        name = " · ".join(filter(None, (details.reference, details.title)))
        st.caption(f":material/folder_open: {plain(name)}", width="content")
        if details.synthetic:
            st.badge("Synthetic writing", color="orange")
        if case.reviewer:
            st.badge(review_title(case), icon=":material/visibility_off:", color="violet")


def _ask_name(case: Case | None) -> None:
    if case and case.reviewer:
        paragraph(f"Reviewer: {case.reviewer}", "muted")
        return
    st.session_state.examiner_box = session.examiner()
    st.text_input(
        "Examiner",
        key="examiner_box",
        placeholder="Your name, for the log",
        on_change=lambda: session.set_examiner(st.session_state.examiner_box),
    )

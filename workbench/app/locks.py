"""A tab that is left open must not go on showing what a sitting or a blind review now hides.

The browser asks a route of its own, and the screen is drawn again only when the answer changes.
A timed fragment would do the same, but its runs can swallow a click that changes screen.
"""

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from core.errors import InputError
from workbench.cases.file import CaseFile
from workbench.cases.store import case_path
from workbench.collection.lock import is_locked

_WATCHER = st.components.v2.component(
    "lock_watcher",
    js="""export default function ({ data, setTriggerValue }) {
      clearInterval(globalThis.lockWatcher);
      const own = (globalThis.lockWatcher = setInterval(async () => {
        const query = new URLSearchParams({ case: data.case });
        const answer = await fetch(`/locks?${query}`).catch(() => null);
        const changed = answer?.ok && (await answer.text()) !== data.state;
        // An answer that a redraw has overtaken would cause another, and swallow a click.
        if (changed && own === globalThis.lockWatcher) setTriggerValue("changed", true);
      }, 1500));
    }""",
)


def _state(locked: bool, blind: bool) -> str:
    return "locked" if locked else "blind" if blind else "open"


def _answer(request: Request) -> PlainTextResponse:
    case_id = request.query_params.get("case")
    try:
        blind = bool(case_id and CaseFile(case_path(case_id)).read().reviewer)
    except InputError:
        blind = False
    return PlainTextResponse(_state(is_locked(), blind), headers={"Cache-Control": "no-store"})


ROUTE = Route("/locks", _answer)


def watch_locks(case_id: str = "", locked: bool = False, blind: bool = False) -> None:
    """Give the state that this screen was drawn under."""
    with st.container(key="unseen"):
        data = {"case": case_id, "state": _state(locked, blind)}
        _WATCHER(key="locks", data=data, on_changed_change=lambda: None)

"""The pen pad, as a Streamlit component."""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st

from workbench.app.text import attempt
from workbench.collection.pen_input import PAD_HEIGHT, PAD_WIDTH, PadTake

ASSETS = Path(__file__).with_name("assets")

_pad = st.components.v2.component(
    "pen_pad",
    html="""<p class="prompt" dir="auto"></p>
    <div class="buttons">
        <button disabled>Undo</button><button disabled>Clear</button>
        <span class="hint" role="status"></span><button disabled></button>
    </div>
    <svg role="img" aria-label="Pen pad"></svg>""",
    css=(ASSETS / "pad.css").read_text("utf-8"),
    js=(ASSETS / "pad.js").read_text("utf-8"),
)


def pen_pad(
    key: str,
    finish: str,
    prompt: str = "",
    boxes: Sequence[str] = (),
    draft: PadTake | None = None,
    keep_draft: Callable[[PadTake | None], None] | None = None,
) -> PadTake | None:
    """The take, on the run after the `finish` button is pressed.

    A new key gives a pad with only `draft` on it. `keep_draft` gets the pad after every stroke.
    """

    def drafted() -> None:
        sent = st.session_state[key].get("draft")
        if keep_draft and sent:
            with attempt():
                keep_draft(sent["take"] and PadTake.checked(sent["take"]))

    data = {"width": PAD_WIDTH, "height": PAD_HEIGHT, "finish": finish}
    data |= {"prompt": prompt, "boxes": list(boxes)}
    data |= {"drafts": keep_draft is not None, "draft": draft and draft.model_dump()}
    sent = _pad(key=key, data=data, on_take_change=lambda: None, on_draft_change=drafted).take
    return None if sent is None else PadTake.checked(sent)

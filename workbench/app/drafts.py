"""Text that has been typed and not yet recorded."""

from hashlib import sha256

import streamlit as st

# The server hears of typing only when the box is left, so the browser's tab keeps it.
_KEEPER = st.components.v2.component(
    "draft_keeper",
    js="""export default function ({ data, setTriggerValue }) {
      const keep = ({ target }) => {
        if (target.matches(`.st-key-${data.name} textarea`))
          sessionStorage.setItem(data.name, target.value);
      };
      document.addEventListener("input", keep);
      const kept = sessionStorage.getItem(data.name);
      const restored = (globalThis.restoredDrafts ??= new Set());
      if (kept !== null && kept !== data.text && !restored.has(data.name))
        setTriggerValue("restored", kept);
      restored.add(data.name);
      return () => document.removeEventListener("input", keep);
    }""",
)


def draft_text(label: str, key: str, height: int, text: str = "", placeholder: str = "") -> str:
    """A text box whose contents outlast a visit to another screen, and a reload."""
    name = f"draft-{sha256(key.encode()).hexdigest()[:16]}"

    def restore() -> None:
        st.session_state[key] = st.session_state[f"{name}-keeper"].restored

    st.session_state.setdefault(key, text)
    with st.container(key=name, gap=None):
        typed = st.text_area(
            label, height=height, key=key, placeholder=placeholder, persist_state="session"
        )
        data = {"name": name, "text": typed}
        _KEEPER(key=f"{name}-keeper", data=data, on_restored_change=restore)
    return typed

"""A timer in the browser. A timed fragment would do, but its runs can swallow a click."""

import streamlit as st

_timer = st.components.v2.component(
    "timer",
    js="""export default function ({ parentElement: root, data, setTriggerValue }) {
      root.ring = () => setTriggerValue("rang", true);
      root.timer ??= setTimeout(() => root.isConnected && root.ring(), 1000 * data.seconds);
    }""",
)


def has_rung(key: str, seconds: float) -> bool:
    """True on the one run that follows `seconds` after this key was first drawn."""
    return bool(_timer(key=key, data={"seconds": seconds}, on_rang_change=lambda: None).rang)

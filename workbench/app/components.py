"""Declaring a browser component from the files in assets/."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import streamlit as st


def component(name: str, js: Sequence[str], css: Sequence[str], html: str = "") -> Any:
    """The scripts are joined into one module. The last of them defines the class `Component`."""
    mount = """export default function (component) {
      const root = component.parentElement.querySelector(".root");
      (root.component ??= new Component(root)).show(component);
    }"""
    return st.components.v2.component(
        name,
        html=f'<div class="root">{_joined([html]) if html else ""}</div>',
        css=_joined(["controls.css", *css]),
        js=_joined(["elements.js", *js]) + mount,
    )


def _joined(names: Sequence[str]) -> str:
    assets = files("workbench.app") / "assets"
    return "\n".join((assets / name).read_text("utf-8") for name in names)

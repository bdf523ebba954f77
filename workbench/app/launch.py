"""Start the app. Its settings are given here, where they outrank any Streamlit configuration."""

import socket
import threading
import time
import webbrowser
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from core.errors import InputError
from workbench.app import locks, offers, session
from workbench.app.guard import LOOPBACK_NAMES, OwnPagesOnly
from workbench.app.text import show_failure
from workbench.cases.archive import MAX_UNPACKED_BYTES
from workbench.cases.samples import install_samples

ADDRESS = "127.0.0.1"
USUAL_PORTS = range(8501, 8601)
ENTRY_SCRIPT = Path(__file__).with_name("entry") / "main.py"

SETTINGS = {
    "server.address": ADDRESS,
    "server.allowedHosts": list(LOOPBACK_NAMES),
    "server.baseUrlPath": "",
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.enableStaticServing": False,
    "server.enableAgentApi": False,
    "server.headless": True,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": MAX_UNPACKED_BYTES >> 20,
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "client.disableDataExport": True,  # its CSV would let a spreadsheet run a name as a formula
    "global.developmentMode": False,
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # a full collection after every click costs more than the click
    "logger.hideWelcomeMessage": True,
    "logger.enableRich": False,
    "logger.level": "warning",
}
THEME = {
    "theme.base": "light",
    "theme.primaryColor": "#1f5c8b",
    "theme.backgroundColor": "#ffffff",
    "theme.secondaryBackgroundColor": "#f3f5f7",
    "theme.textColor": "#1c2630",
    "theme.borderColor": "#d8dee4",
    "theme.linkColor": "#1f5c8b",
    "theme.baseFontSize": 15,
    "theme.baseRadius": "6px",
    "theme.showWidgetBorder": True,
    "theme.showSidebarBorder": True,
    "theme.headingFontSizes": ["1.75rem", "1.35rem", "1.12rem", "1rem"],
    "theme.headingFontWeights": [600, 600, 600, 600],
    "theme.paddingTop": "2.6rem",
    "theme.paddingBottom": "3rem",
    "theme.sidebar.backgroundColor": "#f3f5f7",
    "theme.sidebar.secondaryBackgroundColor": "#ffffff",
}


def launch(port: int | None = None, browser: bool = True, model: Path | None = None) -> None:
    """Serve the app on this machine alone, until the process is interrupted."""
    port = _free_port(port)
    session.use_model(model)
    install_samples()
    threading.Thread(target=_announce, args=(port, browser), daemon=True).start()
    app = st.App(
        ENTRY_SCRIPT,
        routes=[locks.ROUTE, *offers.ROUTES],
        middleware=[Middleware(OwnPagesOnly)],
        on_script_error=show_failure,
    )
    app.run(config={**SETTINGS, **THEME, "server.port": port})


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.2)
        return probe.connect_ex((ADDRESS, port)) == 0


def _free_port(wanted: int | None) -> int:
    for port in USUAL_PORTS if wanted is None else [wanted]:
        try:
            socket.create_server((ADDRESS, port)).close()
        except OSError, OverflowError:
            continue
        return port
    raise InputError(f"Port {wanted or USUAL_PORTS[0]} is not free. Choose another with --port.")


def _announce(port: int, browser: bool) -> None:
    while not _answers(port):
        time.sleep(0.1)
    url = f"http://{ADDRESS}:{port}"
    print(f"The Handwriting Workbench is open at {url}\nPress Ctrl+C to stop it.", flush=True)
    if browser:
        webbrowser.open(url)

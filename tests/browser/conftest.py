"""The real app in a process of its own, and a real Chromium to use it with."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LAPTOP = {"width": 1366, "height": 768}
PATIENCE_S = 90  # generous, as the machine may be busy; nothing waits this long when all is well


def pytest_collection_modifyitems(items):
    """A click can land while Streamlit redraws, and be lost. A real fault fails every time."""
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.flaky(reruns=2))


class App:
    """`workbench` on a free port. It inherits the test's WORKBENCH_HOME.

    INSTALLED_WORKBENCH names a command to run in place of the checkout's code.
    """

    def __init__(self, log):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = log

    def start(self):
        installed = os.environ.get("INSTALLED_WORKBENCH")
        command = [installed] if installed else [sys.executable, "-m", "workbench"]
        with self.log.open("ab") as output:
            self.process = subprocess.Popen(
                [*command, "--port", str(self.port), "--no-browser"],
                cwd=self.log.parent if installed else ROOT,
                stdout=output,
                stderr=output,
            )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + PATIENCE_S
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                direct.open(f"{self.url}/_stcore/health").close()
                return
            except OSError:
                time.sleep(0.1)
        self.stop()
        pytest.fail(f"the app did not start:\n{self.log.read_text()}")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()


class Tab:
    """A browser tab on the app. `page` is Playwright's; the methods wait until the app is idle."""

    def __init__(self, page, app):
        self.page, self.app = page, app
        self.requests = []  # every address asked for, and every one that the page's policy blocked
        page.on("request", lambda request: self.requests.append(request.url))
        self._loading = set()
        page.on("request", lambda request: self._loading.add(request))
        page.on("requestfinished", lambda request: self._loading.discard(request))
        page.on("requestfailed", lambda request: self._loading.discard(request))
        page.on("framenavigated", lambda frame: self._loading.clear())
        page.on("websocket", lambda connection: self.requests.append(connection.url))
        page.expose_function("noteBlocked", lambda address: self.requests.append(address))
        page.add_init_script(
            "addEventListener('securitypolicyviolation', e => noteBlocked(e.blockedURI))"
        )

    def visit(self, screen="", case=None):
        """Load a screen by its address, such as "case_file", with a case by its id."""
        self.page.goto(f"{self.app.url}/{screen}" + (f"?case={case}" if case else ""))
        self.page.locator("[data-testid=stMain] [data-testid=stElementContainer]").first.wait_for(
            state="attached"
        )
        self.settle()

    def go(self, title):
        """Follow the navigation to a screen."""
        self.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
        self.settle()

    def click(self, name):
        """Press the button with this label."""
        label = self.page.get_by_text(name, exact=True)
        self.page.get_by_role("button").filter(has=label).filter(visible=True).click()
        self.settle()

    def fill(self, label, text):
        field = self.page.get_by_role("textbox", name=label, exact=True)
        field.fill(text)
        field.blur()
        self.settle()

    def upload(self, *paths, within=None):
        inside = within or self.page
        inside.locator("input[type=file]").first.set_input_files(paths)
        self.settle()

    def settle(self):
        """Wait until no script has run for a third of a second, and the page has its parts."""
        self._rest()
        while any("/static/" in each.url or "upload" in each.url for each in self._loading):
            self._rest()

    def _rest(self):
        self.page.wait_for_function(
            """state => {
                const app = document.querySelector('[data-testid=stApp]');
                const busy = app?.dataset.testScriptState !== 'notRunning'
                    || document.querySelector('[data-testid=stSkeleton]');
                state.since = busy ? undefined : state.since ?? performance.now();
                return performance.now() - state.since > 330;
            }""",
            arg={},
            polling=30,
        )

    @property
    def main(self):
        return self.page.get_by_test_id("stMain")


@pytest.fixture(scope="session")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=PATIENCE_S * 500)
    names = ("chromium", "chromium-browser", "google-chrome")
    installed = next(filter(None, map(shutil.which, names)), None)
    with playwright.sync_playwright() as driver:
        path = installed or driver.chromium.executable_path
        if not os.access(path, os.X_OK):
            pytest.skip("Chromium is not installed")
        browser = driver.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def app(home, tmp_path):
    """The running app. A fault on any screen fails the test."""
    app = App(tmp_path / "app.log")
    app.start()
    yield app
    app.stop()
    assert "Traceback" not in app.log.read_text(), app.log.read_text()


@pytest.fixture
def new_tab(chromium, app):
    """Opens tabs at laptop size."""
    context = chromium.new_context(viewport=LAPTOP)
    context.set_default_timeout(PATIENCE_S * 1000)
    yield lambda: Tab(context.new_page(), app)
    context.close()


@pytest.fixture
def tab(new_tab):
    return new_tab()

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
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from workbench.jobs.faults import LOG_NAME

ROOT = Path(__file__).resolve().parents[2]
LAPTOP = {"width": 1366, "height": 768}
PATIENCE_S = 90  # generous, as the machine may be busy; nothing waits this long when all is well


# True once the browser has drawn all that it was sent, and has no work of its own left.
DRAWN = """async () => {
    // On a busy machine Chromium may never call back as idle, unless it is given a limit.
    const idle = done => requestIdleCallback(done, {timeout: 2000});
    await new Promise(done => requestAnimationFrame(() => idle(done)));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
        && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]');
}"""


class App:
    """`workbench` on a free port. It inherits the test's WORKBENCH_HOME.

    INSTALLED_WORKBENCH names a command to run in place of the checkout's code.
    """

    def __init__(self, log):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = log

    def start(self, *options):
        installed = os.environ.get("INSTALLED_WORKBENCH")
        command = [installed] if installed else [sys.executable, "-m", "workbench"]
        with self.log.open("ab") as output:
            self.process = subprocess.Popen(
                [*command, "--port", str(self.port), "--no-browser", *options],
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

    def restart(self, *options):
        self.stop()
        self.start(*options)


class Traffic:
    """What a page has asked of the app and not yet been given.

    The page itself shows "running" only once the server has said so, which a busy server is slow
    to do. A click made meanwhile would land on a screen that is about to be replaced.
    """

    def __init__(self, page):
        self.awaited, self.events = set(), 0
        page.on("websocket", self._connected)
        page.on("request", self._requested)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)

    def _connected(self, connection):
        self.awaited = {"start"}
        connection.on("framesent", self._sent)
        connection.on("framereceived", self._received)

    def _requested(self, request):
        if any(path in request.url for path in ("/static/", "/upload_file/", "/changes/")):
            self._began(request)

    def _sent(self, frame):
        match BackMsg.FromString(frame).WhichOneof("type"):
            case "rerun_script":
                self._began("start")
            case "file_urls_request":
                self._began("upload")

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        match message.WhichOneof("type"):
            case "new_session":
                self._ended("start")
                self._began("finish")
            case "script_finished":
                if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    self._ended("finish")
            case "file_urls_response":
                self._ended("upload")

    def _began(self, what):
        self.awaited.add(what)
        self.events += 1

    def _ended(self, what):
        self.events += what in self.awaited
        self.awaited.discard(what)


class Tab:
    """A browser tab on the app. `page` is Playwright's; the methods wait until the app is idle."""

    def __init__(self, page, app):
        self.page, self.app = page, app
        self.requests = []  # every address asked for, and every one that the page's policy blocked
        page.on("request", lambda request: self.requests.append(request.url))
        self._traffic = Traffic(page)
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

    def drag(self, tool, start, end):
        """Use one of the viewer's tools between two points given in the page's own pixels."""
        self.page.locator(f"button[data-tool={tool}]").click()
        place = "(page, [x, y]) => new DOMPoint(x, y).matrixTransform(page.getScreenCTM()).toJSON()"
        start, end = (self.page.locator("g.page").evaluate(place, list(at)) for at in (start, end))
        self.page.mouse.move(start["x"], start["y"])
        self.page.mouse.down()
        self.page.mouse.move(end["x"], end["y"], steps=3)
        self.page.mouse.up()
        self.settle()

    def choose(self, label, option):
        """Pick from a drop-down list."""
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).click()
        self.settle()

    def slide(self, key):
        """Press a key on the screen's slider, which tells the app only after a pause."""
        self._traffic.awaited.add("start")
        self.main.get_by_role("slider").press(key)
        self.settle()

    def view(self, name):
        """Choose from a row of views or modes."""
        self.main.get_by_role("radio", name=name, exact=True).click()
        self.settle()

    def turn_to(self, tab):
        self.page.get_by_role("tab", name=tab, exact=True).click()

    def settle(self):
        """Wait until the app has answered all that the page asked, and the page has drawn it."""
        traffic, deadline = self._traffic, time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            before = None if traffic.awaited else traffic.events
            if self.page.evaluate(DRAWN) and traffic.events == before:
                return
        pytest.fail(f"the app did not come to rest; the page awaits {traffic.awaited}")

    def reload(self):
        self.page.reload()
        self.settle()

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
    printed = "".join(log.read_text() for log in (app.log, home / LOG_NAME) if log.exists())
    assert "Traceback" not in printed, printed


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

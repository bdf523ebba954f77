"""The app in Chromium. CPU time is the server's; the clock runs until the screen is idle."""

import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle

import psutil
from playwright.sync_api import Locator, sync_playwright

from benchmarks.inputs import Inputs
from benchmarks.timing import Timing
from core.model import load_model
from core.words.edits import Exclude
from tests.browser.conftest import LAPTOP, App, Tab
from workbench.cases.bench import Bench
from workbench.cases.records import Details, Facts
from workbench.cases.store import create_case
from workbench.documents.sources import source_at
from workbench.screening.run import batch_of_paths, run_batch
from workbench.writers.library import Library

SCREENS = (
    "Exhibits",
    "Words",
    "Examine",
    "Comparison",
    "Opinion",
    "Report",
    "Case file",
)


def time_app(inputs: Inputs) -> Iterator[Timing]:
    app = App(inputs.folder / "app.log")
    app.start()
    server = psutil.Process(app.process.pid)

    def timed(feature: str, size: str, action: Callable[[], object]) -> Timing:
        cpu, clock = sum(server.cpu_times()[:2]), time.perf_counter()
        action()
        waited = time.perf_counter() - clock
        used = sum(server.cpu_times()[:2]) - cpu
        return Timing(f"App: {feature}", size, used, waited, server.memory_info().rss / 1e6)

    try:
        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            context = browser.new_context(viewport=LAPTOP)
            context.set_default_timeout(600_000)
            tab = Tab(context.new_page(), app)
            tab.visit()
            for pages in 5, 50:
                for feature, action in _casework(inputs, tab, pages):
                    yield timed(feature, f"{pages} pages", action)
            for count in 100, 1000:
                for feature, action in _many_documents(inputs, tab, count):
                    yield timed(feature, f"{count:,} documents", action)
            for screen in "Enrol", "Verify", "Validation":
                yield timed(screen, "", partial(tab.go, screen))
    finally:
        app.stop()


Steps = Iterator[tuple[str, Callable[[], object]]]


def _casework(inputs: Inputs, tab: Tab, pages: int) -> Steps:
    """One questioned page against its writer's others, analysed beforehand. Some are repeated."""
    file = create_case(Details(f"{pages} pages"))
    questioned, *references = inputs.one_writer()
    file.add_exhibit(questioned.read_bytes(), questioned.name, "questioned")
    for number, path in zip(range(1, pages), cycle(references)):
        data = path.read_bytes() + bytes(number)
        file.add_exhibit(data, path.name, "reference", Facts(writer="Writer A"))
    Bench.of(file, load_model()).documents(list(file.read().exhibits))
    yield "open the case", partial(tab.visit, "comparison", file.id)
    yield "run the comparison", partial(tab.click, "Run the comparison")
    yield "the forms that pull away", partial(tab.view, "Away from one writer")
    yield "words that agree and differ", partial(tab.view, "Agree and differ")
    for screen in SCREENS:
        yield screen, partial(tab.go, screen)
    tab.go("Examine")
    yield from _examining(tab)
    yield "make a draft report", lambda: (tab.go("Report"), tab.click("Make a draft"))
    word = Bench.of(file, load_model()).page("Q1", 0).words[0]
    file.edit("Excluded a word", {"Q1": [Exclude(0, (word.box,), "illegible")]})
    yield "Words, after an edit", partial(tab.go, "Words")


def _examining(tab: Tab) -> Steps:
    """Pictures are drawn as the browser asks for them, after the click has been answered."""

    def press(target: Locator) -> None:
        target.first.click(force=True)
        tab.settle()

    def button(name: str) -> Locator:
        return tab.main.get_by_role("button", name=name)

    yield "show a word's copies", partial(press, tab.page.locator(".words path").nth(12))
    yield "turn a viewer's page", partial(tab.choose, "Viewer 2", "K3 ·")
    yield "Search", partial(tab.view, "Search")
    yield "search for “e”", partial(tab.fill, "Find", "e")
    press(button("Pick all shown"))
    yield "add 48 pictures to a chart", partial(press, button("to the chart"))
    yield "A to Z", partial(tab.view, "A to Z, 0 to 9")
    yield "shared words", partial(tab.view, "Shared words")
    yield "Charts", partial(tab.view, "Charts")
    yield "Measurements", partial(tab.view, "Measurements")


def _many_documents(inputs: Inputs, tab: Tab, count: int) -> Steps:
    model, pile = load_model(), inputs.analysed_copies(inputs.letters(10), count, "pile")
    run_batch(batch_of_paths(pile, pile, model), 0.01, "none")
    tab.go("Screening")

    def open_latest() -> None:
        tab.main.get_by_role("button", name="Open", exact=True).first.click()
        tab.settle()

    def move_slider() -> None:
        tab.slide("ArrowRight")

    yield "open a screening, each with each", open_latest
    yield "change its miss rate", move_slider
    files = sorted(pile.iterdir())
    Library(model).enrol([(f"Writer {at // 2}", source_at(str(f))) for at, f in enumerate(files)])
    tab.go("Writers")
    yield (
        "search the library for an unseen page",
        partial(tab.upload, inputs.letters(12)[-1 if count > 100 else -2]),
    )

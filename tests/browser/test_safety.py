"""The app answers only this machine's own pages, and shows users' text as text."""

import csv
import http.client
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from core.model import SHIPPED, load_model
from core.words.edits import Label, Transcript
from workbench.cases.bench import Bench
from workbench.cases.records import Details, Facts, Observation, Opinion
from workbench.cases.store import create_case, open_case

expect = pytest.importorskip("playwright.sync_api").expect

SAMPLE = Path(__file__).parents[2] / "sample_cases" / "4-too-little-writing"
MARKUP = (
    "=1+1 **b** _i_ `c` $x$ <b>h</b> <img src=/x> ![i](/x) [l](/y) :red[r] :smile: "
    ":material/home: www.a.test a@a.test a -> b -- c >= d &amp; #let \\n ~~s~~"
)
WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture
def loose_settings(monkeypatch):
    """What a user may have set for other Streamlit apps."""
    monkeypatch.setenv("STREAMLIT_SERVER_ADDRESS", "127.0.0.2")
    monkeypatch.setenv("STREAMLIT_SERVER_ENABLE_CORS", "false")


def test_only_its_own_host_and_origin_are_answered(loose_settings, app):
    def status(path, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", app.port)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

    assert status("/") == status("/", Host=f"localhost:{app.port}") == 200
    assert status("/_stcore/stream", Origin=app.url, **WEBSOCKET) == 101
    for foreign in ({"Host": f"other.test:{app.port}"}, {"Origin": "http://other.test"}):
        assert status("/", **foreign) == status("/_stcore/stream", **foreign, **WEBSOCKET) == 403
    sockets = pytest.importorskip("psutil").Process(app.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_markup_in_names_and_notes_stays_text_and_an_altered_case_is_not_opened(tab):
    file = create_case(Details(MARKUP, customer=MARKUP, request=MARKUP), MARKUP)
    file.add_exhibit((SAMPLE / "questioned.png").read_bytes(), MARKUP, "questioned")
    for number, writer in ((1, MARKUP), (2, "Writer B")):
        data = (SAMPLE / f"reference-{number}.inkml.gz").read_bytes()
        file.add_exhibit(data, MARKUP, "reference", Facts(writer=writer, source=MARKUP))
    bench = Bench.of(file, load_model())
    named = {
        label: [Label(0, (bench.page(label, 0).words[0].box,), MARKUP)] for label in ("Q1", "K1")
    }
    file.edit(MARKUP, {"K2": [Transcript(0, MARKUP)], **named})
    file.append(Observation("Q1", MARKUP))
    file.append(Opinion("Q1", MARKUP, 0, MARKUP))

    def check(times):
        shown = tab.main.text_content()
        assert shown.count("=1+1") == shown.count(MARKUP) >= times
        assert tab.main.locator("a[href*='a.test'], a[href='/y'], [src='/x'], b, del").count() == 0

    tab.visit("", file.id)
    check(3)
    for screen, times in (("Exhibits", 3), ("Words", 3), ("Opinion", 3), ("Comparison", 3)):
        tab.go(screen)
        check(times)
    tab.click("Run the comparison")
    check(2)
    for screen in ("Examine", "Report", "Case file"):
        tab.go(screen)
        check(1)
    with tab.page.expect_download() as download:
        tab.click("Log as CSV")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert rows[0]["by"] == f"'{MARKUP}"

    with closing(sqlite3.connect(file.path)) as db:
        db.executescript("DROP TRIGGER files_no_update; UPDATE files SET data = data || 'x'")
    tab.visit("exhibits", file.id)
    expect(tab.main).to_contain_text("the original of Q1 does not match its SHA-256")
    expect(tab.main).to_contain_text("No case is open")


def test_a_damaged_model_is_named_and_a_full_disk_loses_nothing_typed(tab, app, tmp_path):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs a limit on another process's files")
    damaged = bytearray(SHIPPED.read_bytes())
    with zipfile.ZipFile(SHIPPED) as model:
        damaged[model.getinfo("calibration.npy").header_offset + 2000] ^= 0xFF
    (tmp_path / "damaged.npz").write_bytes(damaged)
    app.restart("--model", tmp_path / "damaged.npz")
    case, error = f"sample-{SAMPLE.name}", tab.page.get_by_test_id("stAlertContentError")
    tab.visit("comparison", case)
    tab.click("Run the comparison")
    expect(error).to_contain_text("damaged.npz")

    tab.go("Exhibits")
    tab.turn_to("Observations")
    tab.fill("What you see in Q1", "Blunt starts.")
    _, most = resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (1, most))
    tab.click("Record the observation")
    expect(error).to_contain_text("disk is full")
    resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (most, most))
    tab.click("Record the observation")
    assert [e.record.text for e in open_case(case).read().entries(Observation)] == ["Blunt starts."]

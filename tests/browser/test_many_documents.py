"""The Screening and Writers screens, on the synthetic sample cases."""

import csv
import shutil
from pathlib import Path

from playwright.sync_api import expect

import sample_cases
from workbench.cases.store import open_case

SAMPLES = Path(sample_cases.__file__).parent


def copy(name, folder, new_name):
    return Path(shutil.copy(SAMPLES / name, folder / new_name))


def open_details(tab):
    tab.page.wait_for_url("**/exhibits?case=*")
    case = open_case(tab.page.url.partition("case=")[2][:12]).read()
    return case.details, [exhibit.file_name for exhibit in case.exhibits.values()]


def test_from_good_and_bad_uploads_to_a_case(new_tab, tmp_path):
    questioned = copy("1-same-writer/questioned.png", tmp_path, "__note__.png")
    (tmp_path / "torn.png").write_bytes(questioned.read_bytes()[:500])
    same = copy("1-same-writer/reference-3.inkml.gz", tmp_path, "same.inkml.gz")
    other = copy("2-different-writers/reference-1.inkml.gz", tmp_path, "other.inkml.gz")

    tab = new_tab()
    tab.visit("screening")
    uploaders = tab.page.get_by_test_id("stFileUploader")
    tab.upload(questioned, tmp_path / "torn.png", within=uploaders.nth(0))
    tab.upload(other, same, within=uploaders.nth(1))
    tab.click("Start screening")
    expect(tab.main.get_by_text("All screenings")).to_be_visible()
    tab.page.close()

    tab = new_tab()
    tab.visit("screening")
    tab.click("Open")
    expect(tab.main.get_by_text("Review queue")).to_be_visible(timeout=300_000)
    expect(tab.main.get_by_text("You can close this tab")).to_be_hidden(timeout=300_000)
    tab.settle()
    expect(tab.main.get_by_text("Cannot read torn.png")).to_be_visible()
    expect(tab.main.get_by_text("style and words").first).to_be_visible()
    expect(tab.main.get_by_text("__note__.png", exact=True).first).to_be_visible()
    with tab.page.expect_download() as download:
        tab.click("Results as CSV")
    with Path(download.value.path()).open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 4
    assert [row["decision"] for row in rows if row["questioned"] == "torn.png"] == ["refer"] * 2

    tab.main.get_by_role("button", name="Open as a case").first.click()
    details, files = open_details(tab)
    assert (details.picked_by, details.picked_from) == ("screening", 4)
    assert files == ["__note__.png", "same.inkml.gz"]
    tab.go("Comparison")
    tab.click("Run the comparison")
    expect(tab.main).to_contain_text("picked from 4 screened pairs")


def test_from_enrolment_through_a_search_to_a_case(tab):
    tab.visit("writers")
    tab.page.get_by_role("tab", name="Library").click()
    panel = tab.page.get_by_role("tabpanel").filter(visible=True)
    for writer, case in ("Writer B", "2-different-writers"), ("*Writer A*", "1-same-writer"):
        tab.fill("Name or code", writer)
        tab.upload(*sorted(SAMPLES.glob(f"{case}/reference-[12].*")), within=panel)
        tab.click("Enrol")
    expect(tab.main.get_by_text("2 writers enrolled")).to_be_visible()

    tab.page.get_by_role("tab", name="Search").click()
    tab.upload(SAMPLES / "1-same-writer/questioned.png", within=panel)
    expect(panel.get_by_text("1. *Writer A*")).to_be_visible()
    expect(panel.get_by_role("img").and_(panel.locator("img"))).to_have_count(3)
    panel.get_by_role("button", name="Open as a case").first.click()
    details, files = open_details(tab)
    assert (details.picked_by, details.picked_from) == ("search", 2)
    assert len(files) == 3

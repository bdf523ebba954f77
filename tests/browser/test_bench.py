"""The viewer, the corrections, the blind review and the archive, on the sample cases."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import workbench
from core.read import read_exhibit
from core.words.edits import page_scale, page_setup
from tests.core.read.test_pdf import FULL_PAGE, INK, SCAN, image, pdf
from workbench.cases.records import Facts, Opinion, Run
from workbench.cases.store import open_case

expect = pytest.importorskip("playwright.sync_api").expect

SAMPLES = Path(__file__).parents[2] / "sample_cases"
CASE = "sample-1-same-writer"


def test_the_viewer_shows_every_pixel_and_its_tools_work_on_a_turned_page(tab, app):
    tab.visit("exhibits", CASE)
    file = open_case(CASE)
    scan = read_exhibit((SAMPLES / "1-same-writer" / "questioned.png").read_bytes(), "").pages[0]
    served = tab.page.request.get(app.url + tab.page.locator("image.scan").get_attribute("href"))
    assert np.array_equal(Image.open(io.BytesIO(served.body())), scan.grey)
    tab.click("1:1")
    drawn = tab.page.locator("rect.paper").bounding_box()
    assert drawn["width"] == pytest.approx(scan.grey.shape[1])

    tab.click("Page")
    tab.drag("ruler", (100, 400), (400, 100))
    length, _, lean = tab.page.locator(".hint").inner_text().split(" · ")
    assert float(length.removesuffix(" mm")) == pytest.approx(424.3 / scan.dpi * 25.4, abs=0.5)
    assert float(lean.removesuffix("° right of upright")) == pytest.approx(45, abs=1)
    tab.click("Set the scale")
    tab.page.get_by_label("True length").fill("100")
    tab.click("Use this length")
    assert page_scale(file.read().edits("Q1"), 0) == pytest.approx(4.243, abs=0.05)
    tab.page.keyboard.press("Escape")

    tab.click("Right")
    tab.click("Page")
    tab.drag("crop", (50, 60), (900, 400))
    setup = page_setup(file.read().edits("Q1"), 0)
    assert (setup.rotation, setup.crop) == (90, pytest.approx((50, 60, 900, 400), abs=5))
    tab.click("Undo")
    assert page_setup(file.read().edits("Q1"), 0).crop is None


def test_two_tabs_correct_one_page_and_both_corrections_stand(new_tab):
    first, second = new_tab(), new_tab()
    for tab in (first, second):
        tab.visit("words", CASE)
    found = first.page.locator(".words path").count()
    second.page.locator(".words path").nth(6).click(force=True)
    second.settle()
    place = second.page.locator(".words .selected").get_attribute("d")

    first.click("Split")
    first.page.locator(".words path").nth(0).click(force=True)
    expect(first.page.locator(".words path")).to_have_count(found + 1)
    second.click("Exclude")
    second.page.get_by_role("menuitem", name="crossed out").click()
    expect(second.page.locator(".words .excluded")).to_have_attribute("d", place)
    expect(second.page.locator(".words path")).to_have_count(found + 1)

    first.click("Select")
    first.page.locator(".words path").nth(4).click(force=True)
    first.settle()
    first.fill("What it says", "thy")
    first.click("Name the cluster")
    expect(first.page.locator(".tags text").nth(4)).to_have_text("thy")
    expect(first.page.locator(".words .excluded")).to_have_count(1)
    assert open_case(CASE).read().edits("K1")[-1].label == "thy"


def test_a_blind_review_hides_the_matrix_and_the_opinion_in_every_tab(new_tab):
    file = open_case(CASE, "Examiner 1")
    other = SAMPLES / "2-different-writers" / "reference-1.inkml.gz"
    file.add_exhibit(other.read_bytes(), other.name, "reference", Facts(writer="Writer B"))
    file.append(Opinion("Q1", "Writer A", 3, "The examiner's reasons"))
    idle, tab = new_tab(), new_tab()
    idle.visit("comparison", CASE)
    idle.click("Run the 2 waiting comparisons")
    expect(idle.page.locator(".st-key-matrix td").filter(has_text="LR")).to_have_count(2)
    assert [entry.record.writer for entry in file.read().entries(Run)] == ["Writer A", "Writer B"]

    tab.visit("opinion", CASE)
    expect(tab.main).to_contain_text("The examiner's reasons")
    tab.fill("Reviewer's name", "Examiner 2")
    tab.click("Start a blind review")
    expect(idle.main).not_to_contain_text("LR")
    for screen in ("comparison", "report", "case_file", "opinion"):
        tab.visit(screen, CASE)
        shown = tab.main.inner_text()
        assert "LR" not in shown and "examiner's reasons" not in shown
    tab.main.get_by_text("Probable (+2)").click()
    tab.fill("Reasons", "The reviewer's reasons")
    tab.click("Record the opinion")
    tab.click("End the review")
    expect(tab.main).to_contain_text("1 step from the examiner")


def test_bad_files_are_named_odd_columns_are_mapped_and_the_case_moves_whole(tab, tmp_path):
    broken, table = tmp_path / "broken.png", tmp_path / "odd.csv"
    broken.write_bytes((SAMPLES / "1-same-writer" / "questioned.png").read_bytes()[:2000])
    table.write_text(
        "east,south,lift\n" + "".join(f"{i},{i * i % 17},{i // 9}\n" for i in range(50))
    )
    tab.visit("exhibits", CASE)
    tab.click("Add exhibits")
    tab.upload(broken, table)
    tab.click("Add to the case")
    expect(tab.page.get_by_test_id("stAlertContentError")).to_contain_text("broken.png")
    for label, column in (("across", "east"), ("down the page", "south"), ("Stroke", "lift")):
        tab.page.get_by_role("combobox", name=label).click()
        tab.page.get_by_role("option", name=column).click()
    tab.click("Add with these columns")
    expect(tab.main.get_by_text("Which columns")).to_have_count(0)
    before = open_case(CASE).read()
    assert before.questioned == ["Q1", "Q2"]
    assert before.exhibits["Q2"].columns == {"x": "east", "y": "south", "stroke": "lift"}

    tab.go("Case file")
    with tab.page.expect_download() as download:
        tab.click("Export the case")
    download.value.save_as(tmp_path / "case.zip")
    tab.click("Remove the case from the list")
    tab.click("Remove")
    expect(tab.main).not_to_contain_text(before.details.title)
    tab.click("Import")
    tab.upload(tmp_path / "case.zip")
    tab.click("Import the case")
    expect(tab.main).to_contain_text(before.details.title)
    assert open_case(CASE).read().head == before.head


def test_a_pdf_with_a_picture_and_pen_strokes_asks_which_is_the_exhibit(tab, tmp_path):
    (tmp_path / "form.pdf").write_bytes(pdf(FULL_PAGE + INK, image(SCAN)))
    tab.visit("exhibits", CASE)
    tab.click("Add exhibits")
    tab.upload(tmp_path / "form.pdf")
    tab.click("Add to the case")
    tab.click("Add this layer")
    assert open_case(CASE).read().questioned == ["Q1"]
    tab.main.get_by_text("The pen strokes alone").click()
    tab.click("Add this layer")
    expect(tab.main).to_contain_text("Pen data, 2 strokes")
    assert workbench.inspect(tmp_path / "form.pdf", layer="picture")["kind"] == "scan"

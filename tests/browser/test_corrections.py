"""An examiner corrects mistakes, leaves screens half done, and loses nothing."""

import shutil

import numpy as np
import pytest

from core.model import load_model
from core.words.edits import page_setup
from workbench.cases.bench import Bench
from workbench.cases.records import Details, Opinion, ReviewEnded, ReviewStarted
from workbench.cases.store import create_case, open_case

expect = pytest.importorskip("playwright.sync_api").expect

CASE = "sample-1-same-writer"


@pytest.fixture
def examined(app):
    """The sample case, with a result, an opinion and a review."""
    file = open_case(CASE, "Examiner 1")
    Bench.of(file, load_model()).run("Q1", "Writer A")
    file.append(Opinion("Q1", "Writer A", 3, "The examiner's reasons"))
    file.append(ReviewStarted("Examiner 2"))
    file.append(Opinion("Q1", "Writer A", 1, "The reviewer's reasons", review=True))
    file.append(ReviewEnded())
    return file


def type_without_enter(tab, label, text):
    tab.page.get_by_role("textbox", name=label, exact=True).fill(text)


def test_a_renamed_writer_and_a_restored_exhibit_keep_result_opinion_and_review(tab, examined):
    tab.visit("exhibits", CASE)
    tab.choose("Exhibit", "K2")
    tab.turn_to("Facts")
    tab.click("Rename the writer")
    type_without_enter(tab, "Name", "Writer Z")
    tab.click("Rename")
    tab.click("Withdraw this exhibit")
    type_without_enter(tab, "Reason", "A slip")
    tab.click("Withdraw K2")
    tab.main.get_by_text("1 withdrawn exhibit").click()
    tab.click("Bring K2 back")
    assert examined.read().writers == {"Writer Z": ("K1", "K2", "K3")}

    tab.go("Comparison")
    expect(tab.main).to_contain_text("times more likely")
    expect(tab.main).not_to_contain_text("stale")
    tab.go("Opinion")
    for text in ("Did Writer Z write", "The reviewer's reasons", "Disagrees: 2 steps"):
        expect(tab.main).to_contain_text(text)
    expect(tab.main).not_to_contain_text("recorded again")


def test_a_name_needs_no_enter_and_one_that_differs_in_capitals_is_asked_about(tab, sample):
    file = create_case(Details("A case"))
    questioned, first, second, _ = sample("1")
    tab.visit("exhibits", file.id)
    zones = tab.page.get_by_test_id("stFileUploader")
    tab.upload(first, within=zones.last)
    type_without_enter(tab, "Whose writing", "Writer Z")
    tab.click("Add to the case")
    tab.upload(second, questioned, within=zones.last)
    type_without_enter(tab, "Whose writing", "writer z")
    tab.click("Add to the case")
    assert file.read().writers == {"Writer Z": ("K1",)}
    tab.main.get_by_text("The same person as Writer Z").click()
    tab.click("Add to the case")
    assert file.read().writers == {"Writer Z": ("K1", "K2", "K3")}

    tab.choose("Exhibit", "K3")
    tab.click("Page")
    tab.drag("mask", (50, 60), (400, 200))
    tab.turn_to("Facts")
    tab.click("Change side or writer")
    tab.page.get_by_role("dialog").get_by_text("Questioned", exact=True).click()
    tab.click("Change K3")
    assert file.read().questioned == ["Q1"]
    expect(tab.page.locator(".masks path")).to_have_count(1)


def test_reasons_outlast_a_reload_and_other_screens_and_two_clicks_record_them_once(tab):
    tab.visit("opinion", CASE)
    tab.fill("Examiner", "Examiner 1")
    type_without_enter(tab, "Reasons", "Begun")
    tab.reload()
    expect(tab.page.get_by_role("textbox", name="Reasons")).to_have_value("Begun")
    tab.fill("Reasons", "")
    tab.main.get_by_text("Probable (+2)").click()
    tab.click("Record the opinion")
    expect(tab.main).to_contain_text("Give the reasons")
    type_without_enter(tab, "Reasons", "Half written")
    tab.go("Examine")
    tab.go("Opinion")
    expect(tab.page.get_by_role("textbox", name="Reasons")).to_have_value("Half written")
    tab.main.get_by_role("button", name="Record the opinion").dblclick()
    tab.settle()
    (entry,) = open_case(CASE).read().entries(Opinion)
    assert (entry.record.level, entry.record.reasons) == (2, "Half written")


def test_an_earlier_crop_or_turn_is_taken_back_and_a_crop_outdates_the_opinion(tab, examined):
    def take_back(number):
        tab.page.locator(f".st-key-back-{number} button").click()
        tab.settle()
        return page_setup(examined.read().edits("Q1"), 0)

    first = len(examined.read().log) + 1
    tab.visit("exhibits", CASE)
    tab.click("Page")
    tab.drag("crop", (50, 60), (900, 400))
    tab.drag("mask", (60, 70), (200, 150))
    tab.click("Right")
    tab.click("Right")
    tab.go("Opinion")
    expect(tab.main.get_by_text("Q1 has been edited since this opinion")).to_have_count(2)

    tab.go("Exhibits")
    tab.main.get_by_text("Edits", exact=True).click()
    setup = take_back(first)
    assert (setup.crop, len(setup.masks), setup.rotation) == (None, 1, 180)
    assert take_back(first + 2).rotation == 90
    assert take_back(first + 1).masks == ()


def test_a_box_dragged_on_a_page_at_an_odd_angle_is_level_on_the_screen(tab):
    tab.visit("exhibits", CASE)
    tab.click("Exact angle")
    tab.page.get_by_label("Degrees clockwise").fill("12")
    tab.click("Turn the page")
    tab.page.keyboard.press("Escape")
    tab.click("Page")
    tab.drag("mask", (200, 100), (900, 300))
    (mask,) = page_setup(open_case(CASE).read().edits("Q1"), 0).masks
    along = np.subtract(mask[1], mask[0])
    assert np.degrees(np.arctan2(along[1], along[0])) == pytest.approx(-12, abs=0.01)
    assert [*mask[0], *mask[2]] == pytest.approx([200, 100, 900, 300], abs=5)


def test_names_by_hand_outlast_a_transcript_and_excluded_words_a_redrawing(tab):
    words, tags = tab.page.locator(".words path"), tab.page.locator(".tags text")

    def select(row):
        words.nth(row).click(force=True)
        tab.settle()

    tab.visit("words", CASE)
    for row, name in (1, "thy"), (2, ""):
        select(row)
        tab.fill("What it says", name)
        tab.click("Name the word")
    tab.turn_to("Transcript")
    text = tab.page.get_by_role("textbox", name="What this page says").input_value()
    type_without_enter(tab, "What this page says", text.replace("Leave", "Heave"))
    tab.click("Align the transcript")
    expect(tags.first).to_have_text("Heave")
    bench = Bench.of(open_case(CASE), load_model())
    first = bench.page("Q1", 0).words[:3]
    assert [word.label for word in first] == ["Heave", "thy", None]

    tab.turn_to("Selection")
    select(0)
    tab.click("Exclude")
    tab.page.get_by_role("menuitem", name="another hand").click()
    tab.settle()
    tab.drag(
        "redraw", np.subtract(first[0].box[:2], 3).tolist(), np.add(first[0].box[2:], 3).tolist()
    )
    assert "Redrew" in open_case(CASE).read().log[-1].record.summary
    expect(tab.page.locator(".words .excluded")).to_have_count(1)


def test_a_review_gives_nothing_away_and_travels_to_another_machine(
    tab, run_workbench, tmp_path, monkeypatch
):
    file = open_case(CASE, "Examiner 1")
    file.append(Opinion("Q1", "Writer A", 3, "The examiner's reasons"))
    tab.visit("words", CASE)
    expect(tab.main).to_contain_text("of them on both sides")
    file.append(ReviewStarted("Examiner 2"))
    tab.visit("words", CASE)
    expect(tab.main).not_to_contain_text("both sides")
    expect(tab.page.locator(".words .shared")).to_have_count(0)
    tab.go("Opinion")
    with tab.page.expect_download() as download:
        tab.click("Export the case")

    with monkeypatch.context() as patch:
        patch.setenv("WORKBENCH_HOME", str(tmp_path / "elsewhere"))
        run_workbench("case", "import", download.value.path())
        there = open_case(CASE)
        there.append(Opinion("Q1", "Writer A", 3, "From afar", review=True))
        there.append(ReviewEnded())
        run_workbench("case", "export", CASE, "--out", tmp_path / "back.zip")
    tab.go("Cases")
    tab.click("Import")
    tab.upload(tmp_path / "back.zip")
    tab.click("Import the case")
    tab.go("Opinion")
    for text in ("From afar", "Recorded blind", "Agrees with the examiner"):
        expect(tab.main).to_contain_text(text)


def test_a_copied_case_file_opens_and_an_abstention_is_not_drawn_as_a_result(tab):
    path = open_case("sample-4-too-little-writing").path
    shutil.copy(path, path.with_stem(f"{path.stem} - Copy"))
    path.with_name(f"._{path.name}").write_bytes(b"\x00\x05\x16\x07")
    tab.visit()
    expect(tab.page.get_by_test_id("stAlertContentError")).to_have_count(0)
    tab.main.get_by_role("button", name="Open", exact=True).first.click()
    tab.settle()
    tab.reload()
    tab.go("Comparison")
    tab.click("Run the comparison")
    assert "Copy" in tab.page.url
    verdict = tab.page.locator(".st-key-verdict")
    expect(verdict).to_contain_text("No result")
    expect(verdict.locator("img")).to_have_count(0)
    expect(tab.main).not_to_contain_text("log₁₀ LR")


def test_an_imitator_named_in_the_request_outdates_the_opinion_and_is_warned_of(tab, examined):
    tab.visit("comparison", CASE)
    expect(tab.main).to_contain_text("an unrelated one from")
    expect(tab.main).not_to_contain_text("The alternative in this case")
    expect(tab.main).not_to_contain_text("screening", ignore_case=True)
    tab.go("Cases")
    tab.click("Edit the request")
    tab.page.get_by_role("dialog").get_by_text("An imitator").click()
    tab.click("Save")
    tab.go("Comparison")
    expect(tab.main).to_contain_text("The alternative in this case is an imitator.")
    tab.go("Opinion")
    expect(tab.main).to_contain_text("The propositions have changed")


def test_the_reading_is_shown_and_corrected_by_the_word_or_by_the_page(tab, sample):
    file = create_case(Details("A letter"))
    file.add_exhibit(sample("1")[0].read_bytes(), "letter.png", "questioned")
    tags = tab.page.locator(".tags text")
    tab.visit("words", file.id)
    expect(tags.nth(1)).to_have_text("the?")
    tab.page.locator(".words path").nth(1).click(force=True)
    tab.settle()
    expect(tab.page.get_by_role("textbox", name="What it says")).to_have_value("the")
    tab.fill("What it says", "thy")
    tab.click("Name the word")
    expect(tags.nth(1)).to_have_text("thy")

    tab.turn_to("Transcript")
    tab.click("Start from the reading")
    first, second, *rest = (
        tab.page.get_by_role("textbox", name="What this page says").input_value().split(" ")
    )
    assert second == "thy"
    type_without_enter(tab, "What this page says", " ".join([f"{first}s", second, *rest]))
    tab.click("Align the transcript")
    tab.reload()
    expect(tags.first).to_have_text(f"{first}s")

"""Keeping screenings and working through their queues, on the synthetic sample cases."""

import gzip
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import workbench
from workbench.cases.store import list_cases
from workbench.screening.batch import list_batches

FORMAT_1 = Path(__file__).parents[1] / "workbench/screening/format-1/screening.sqlite.gz"


@pytest.fixture
def pile(sample, tmp_path):
    """Six files, of which two are identical."""
    folder = tmp_path / "pile"
    folder.mkdir()
    for number, file in enumerate([*sample("1-same")[1:4], *sample("2-different")[1:3]]):
        shutil.copy(file, folder / f"letter {number}")
    shutil.copy(folder / "letter 4", folder / "letter 4 - Copy \N{GRINNING FACE}")
    return folder


def titles():
    return sorted(batch.state().title for batch in list_batches(workbench.load_model()))


def test_a_name_and_paths_typed_without_enter_start_a_screening(tab, pile):
    tab.visit("screening")
    tab.click("Start screening")
    expect(tab.main).to_contain_text("Questioned documents: there are none yet")
    tab.main.get_by_role("textbox", name="Name").first.fill("Job *7*")
    for box in tab.main.get_by_role("textbox", name="Or a folder on this machine").all():
        box.fill(str(pile))
    tab.main.get_by_role("button", name="Start screening").dblclick()
    expect(tab.main.get_by_text("Review queue")).to_be_visible(timeout=300_000)
    expect(tab.main.get_by_text("You can close this tab")).to_be_hidden(timeout=300_000)
    expect(tab.main.get_by_text("Job *7*")).to_be_visible()

    tab.click("Rename")
    tab.page.get_by_role("dialog").get_by_role("textbox").fill("Job 8")
    tab.click("Save the name")
    expect(tab.main.get_by_text("Job 8")).to_be_visible()
    assert titles() == ["Job 8"]


def test_a_queue_keeps_its_place_and_opens_each_pair_once(new_tab, pile):
    workbench.screen(pile, pile, word_tests="none", cores=1)
    tab = new_tab()
    tab.visit("screening")
    tab.click("Open")
    expect(tab.main).to_contain_text("are identical")
    tab.slide("Home")
    expect(tab.main.get_by_role("slider")).to_have_attribute("aria-valuetext", "0.1%")
    tab.main.get_by_role("button", name="Page 2").click()
    expect(tab.main.get_by_text("16", exact=True)).to_be_visible()
    tab.settle()
    tab.main.get_by_role("button", name="Open as a case").first.dblclick()
    tab.page.wait_for_url("**/exhibits?case=*")
    case = tab.page.url.partition("case=")[2][:12]
    tab.settle()
    tab.go("Screening")

    later = new_tab()
    later.visit("screening")
    later.click("Open")
    later.page.reload()
    for each in tab, later:
        expect(each.main.get_by_text("16", exact=True)).to_be_visible()
        expect(each.main.get_by_role("slider")).to_have_attribute("aria-valuetext", "0.1%")
    later.main.get_by_role("button", name="Go to its case").first.click()
    later.page.wait_for_url(f"**/exhibits?case={case}")
    assert [file.id for file in list_cases() if not file.id.startswith("sample")] == [case]


def test_a_double_click_deletes_only_the_screening_that_was_named(tab, tmp_path):
    for name in "First", "Second", "Third":
        (tmp_path / "pairs.csv").write_text(f"questioned,reference\n{name},b\n")
        workbench.screen(tmp_path / "pairs.csv", name=name)
    tab.visit("screening")
    second = next(b for b in list_batches(workbench.load_model()) if b.state().title == "Second")
    tab.main.locator(f".st-key-{second.id}").get_by_role("button", name="Delete").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("Delete “Second”")
    tab.page.get_by_role("button", name="Delete for good").dblclick(delay=150)
    expect(tab.main.get_by_text("Second", exact=True)).to_be_hidden()
    tab.go("Writers")  # a second click on a closed dialog gets no answer to wait for
    assert titles() == ["First", "Third"]


def test_the_summary_is_made_for_a_file_named_with_an_emoji(tab, pile, pdf_text):
    workbench.screen(pile, pile, word_tests="none", cores=1)
    tab.visit("screening")
    tab.click("Open")
    tab.click("Summary as PDF")
    with tab.page.expect_download() as download:
        tab.click("Download")
    assert "letter 4 - Copy" in pdf_text(Path(download.value.path()).read_bytes())


def test_a_screening_of_release_0_1_shows_its_results_and_can_run_again(tab, home):
    (folder := home / "screenings/5fb2e143480c1385").mkdir(parents=True)
    (folder / "screening.sqlite").write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    tab.visit("screening")
    expect(tab.main).to_contain_text("Earlier method")
    tab.click("Open")
    expect(tab.main).to_contain_text("from an earlier method (version 0.1.0")
    expect(tab.main.get_by_text("+3.48").first).to_be_visible()
    expect(tab.main.get_by_role("button", name="Run the word tests")).to_be_hidden()

    tab.click("Run again")
    expect(tab.main.get_by_text("from an earlier method")).to_be_hidden()
    expect(tab.main.get_by_text("You can close this tab")).to_be_hidden(timeout=300_000)
    expect(tab.main.get_by_text("Review queue")).to_be_visible()
    assert len(titles()) == 2

from playwright.sync_api import expect

from core.evidence.population import FEWEST_TO_REPLACE
from tests.library import enrol_strangers
from workbench.cases.records import Run
from workbench.cases.store import open_case

CASE = "sample-1-same-writer"


def test_the_library_is_chosen_as_the_population_and_both_results_are_shown(tab, tmp_path):
    verdict = tab.page.locator(".st-key-verdict")
    tab.visit("comparison", CASE)
    tab.click("Run the comparison")
    tab.main.get_by_text("Reference population", exact=True).click()
    tab.click("Weigh against the writer library")
    expect(tab.main).to_contain_text("Enrol more on the Writers screen")

    enrol_strangers(tmp_path, FEWEST_TO_REPLACE)
    tab.click("Weigh against the writer library")
    expect(verdict).to_contain_text("laboratory's library")
    tab.reload()
    expect(tab.main.get_by_role("row").filter(has_text="beside it")).to_have_count(1)
    tab.click("Weigh against the software's population")
    expect(verdict).not_to_contain_text("laboratory's library")
    runs = open_case(CASE).read().entries(Run)
    assert [bool(run.record.library) for run in runs] == [False, True, False]

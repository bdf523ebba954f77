"""The examiner's own comparison, on the synthetic samples."""

import io

import pytest
from PIL import Image

from core.model import load_model
from core.words.edits import Label
from workbench.cases.bench import Bench
from workbench.cases.charts import charts
from workbench.cases.records import Details, Facts, Observation, ReviewStarted, Run
from workbench.cases.store import create_case, list_cases, remove_case
from workbench.results.forms import AWAY, TOWARDS, by_direction, form_note

expect = pytest.importorskip("playwright.sync_api").expect
CAPTION = "1: the bar of the t <b>joins</b> the h"


@pytest.fixture
def file(sample):
    """A letter and three suspects, with no transcript."""
    file = create_case(Details("A letter", "L-1"), "Examiner 1")
    for folder, row, writer in (("1", 0, ""), ("1", 1, "A"), ("2", 1, "B"), ("3", 1, "C")):
        path = sample(folder)[row]
        side = ("reference", Facts(writer=f"Writer {writer}")) if writer else ("questioned",)
        file.add_exhibit(path.read_bytes(), path.name, *side)
    return file


def spot(element, across=0.5, down=0.5):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(tab, element, start, end):
    tab.page.mouse.move(*spot(element, *start))
    tab.page.mouse.down()
    tab.page.mouse.move(*spot(element, *end), steps=3)
    tab.page.mouse.up()
    tab.settle()


def use(tab, tool, pane=0):
    tab.page.locator(f"button[data-tool={tool}]").click()
    drag(tab, tab.page.locator(".stage").nth(pane), (0.2, 0.1), (0.5, 0.3))


def press(tab, name):
    tab.main.get_by_role("button", name=name).first.click()
    tab.settle()


def download(tab, name):
    with tab.page.expect_download() as started:
        tab.main.get_by_role("button", name=name).click()
    return started.value.path()


def magnifications(tab):
    """For each viewer, the screen pixels in a millimetre, by its scale bar."""
    bars = tab.page.locator(".pane .scale").all()
    return [
        bar.locator(".rule").bounding_box()["width"] / float(bar.inner_text().split()[0])
        for bar in bars
    ]


def test_an_annotated_chart_reaches_the_report_and_travels_with_the_case(tab, app, file, pdf_text):
    tab.visit("examine", file.id)
    tab.choose("Number of viewers", "4 viewers")
    expect(tab.page.locator(".stage")).to_have_count(4)
    use(tab, "clip")
    tab.fill("Caption of the row", "The opening")
    tab.click("Add the clip")
    use(tab, "note", 1)
    tab.fill("What you see here", "The pen is lifted here.")
    tab.click("Record the observation")
    expect(tab.page.locator(".words .noted")).to_have_count(1)

    tab.view("Search")
    tab.fill("Find", "th")
    columns = tab.page.locator(".cell")
    expect(columns).to_have_count(4)
    for column in columns.all():
        expect(column.locator("h4")).to_contain_text(f"all {column.locator('img').count()}")
        column.locator("button.pick").first.click()
    press(tab, "Add 4 to the chart")
    columns.first.locator("button.pick").first.click()
    press(tab, "Add 1 to the chart")  # by mistake, again

    tab.view("Charts")
    pictures = tab.page.locator("svg.marks")
    drag(tab, pictures.nth(1), (0.1, 0.2), (0.6, 0.5))
    drag(tab, pictures.nth(2), (0.1, 0.2), (0.6, 0.5))
    press(tab, "Move row 2 up")
    press(tab, "Remove row 2")
    tab.click("Undo")
    tab.page.get_by_role("textbox", name="Caption of row 1").fill(CAPTION)
    tab.go("Words")  # straight from the caption

    (chart,) = charts(file.read()).values()
    assert [row.caption for row in chart.rows] == [CAPTION, "The opening"]
    assert [clip.exhibit for clip in chart.rows[0].clips] == ["Q1", "K1", "K2", "K3"]
    assert [len(clip.pointers) for clip in chart.rows[0].clips] == [1, 1, 0, 0]

    app.restart()
    tab.visit("case_file", file.id)
    archive = download(tab, "Export the case")
    remove_case(file.id)
    tab.visit()
    tab.click("Import")
    tab.page.locator("input[type=file]").set_input_files(
        {"name": "case.zip", "mimeType": "application/zip", "buffer": archive.read_bytes()}
    )
    tab.click("Import the case")
    assert file.id in [each.id for each in list_cases()]
    tab.visit("charts", file.id)
    expect(tab.page.get_by_role("textbox", name="Caption of row 1")).to_have_value(CAPTION)
    expect(tab.page.locator("svg.marks circle")).to_have_count(2)
    drawn = "all => Promise.all(all.map(i => (i.loading = 'eager', i.decode().then(() => 1))))"
    assert sum(tab.page.locator(".picture img").evaluate_all(drawn)) == 5
    picture = Image.open(io.BytesIO(download(tab, "PNG").read_bytes()))
    assert picture.width == pytest.approx(210 / 25.4 * 300, abs=2)
    assert CAPTION in pdf_text(download(tab, "PDF").read_bytes())

    tab.go("Report")
    tab.click("Make a draft")
    printed = pdf_text(download(tab, "Download the PDF").read_bytes())
    assert all(text in printed for text in (CAPTION, "Writer C (K3)", "The pen is lifted here."))
    assert not file.read().entries(Run)


def test_a_blind_reviewer_has_the_viewers_and_the_overlay_and_nothing_of_the_examiner(tab, file):
    tab.visit("examine", file.id)
    use(tab, "note")
    tab.fill("What you see here", "A telling remark")
    tab.click("Record the observation")
    assert file.read().entries(Observation)[0].record.place
    file.append(ReviewStarted("Examiner 2"))
    tab.visit("charts", file.id)
    expect(tab.page.locator(".stage")).to_have_count(2)
    assert "A telling remark" not in tab.page.content()
    expect(tab.page.locator(".words .noted, [data-tool=clip]")).to_have_count(0)
    expect(tab.main.get_by_role("radio", name="Charts")).to_have_count(0)

    left, right = tab.page.locator(".stage").all()
    tab.page.mouse.click(*spot(left.locator(".words path").nth(1)))  # "the"
    tab.settle()
    expect(right.locator(".words .kin").first).to_be_visible()
    assert (
        right.locator(".words .kin").count()
        == tab.page.locator(".cell").nth(1).locator("img").count()
    )

    before = magnifications(tab)
    assert before[0] == pytest.approx(before[1], rel=0.02)
    x, y = spot(left)
    touch = tab.page.context.new_cdp_session(tab.page)
    for kind, reach in ("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0):
        fingers = [{"x": x + side * reach, "y": y, "id": side + 1} for side in (-1, 1) if reach]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    tab.settle()
    assert magnifications(tab) == pytest.approx([2 * each for each in before], rel=0.03)

    use(tab, "lift")
    frame = right.locator(".overlay .frame")
    lifted = frame.bounding_box()
    assert lifted["width"] == pytest.approx(0.3 * left.bounding_box()["width"], rel=0.06)
    drag(tab, right, (0.5, 0.5), (0.6, 0.5))
    assert frame.bounding_box()["x"] > lifted["x"] + 40
    tab.page.get_by_role("spinbutton", name="Turn, exactly").fill("90")
    assert frame.bounding_box()["height"] == pytest.approx(lifted["width"], rel=0.06)
    tab.page.get_by_role("spinbutton", name="Opacity, exactly").fill("20")
    expect(right.locator(".overlay > g")).to_have_attribute("opacity", "0.2")


def test_a_chart_changed_in_another_tab_is_not_overwritten(new_tab, file):
    first, second = new_tab(), new_tab()
    first.visit("examine", file.id)
    first.view("Search")
    first.view("A to Z, 0 to 9")
    press(first, "Pick all shown")
    press(first, "to the chart")
    first.view("Charts")
    second.visit("charts", file.id)
    rows = charts(file.read())[1].rows
    press(second, "Remove row 1")
    press(first, "Remove row 3")
    expect(first.page.locator(".failure")).to_contain_text("changed in another tab")
    assert charts(file.read())[1].rows == rows[1:]
    expect(first.page.locator("section textarea")).to_have_count(len(rows) - 1)


def test_the_examiner_s_name_for_a_word_overrides_its_reading(tab, file):
    def questioned():
        return tab.page.locator(".cell").first.locator("img").count()

    tab.visit("examine", file.id)
    tab.view("Search")
    tab.view("Whole word")
    tab.fill("Find", "the")
    before = questioned()
    page = Bench.of(file, load_model()).page("Q1", 0)
    word = page.words[page.description.text.index("the")]
    file.edit("Named a word", {"Q1": [Label(0, (word.box,), "t7e")]})
    tab.view("Letters")
    tab.fill("Find", "t7")
    assert questioned() == 1
    tab.view("Whole word")
    tab.fill("Find", "the")
    assert questioned() == before - 1


def test_the_reason_for_a_result_is_pictured_and_leads_the_report_until_the_examiner_charts(
    tab, file, pdf_text
):
    def printed():
        tab.go("Report")
        tab.click("Make a draft")
        return pdf_text(download(tab, "Download the PDF").read_bytes())

    tab.visit("comparison", file.id)
    tab.click("Run the comparison")
    bench = Bench.of(file, load_model())
    finding = bench.finding(bench.case.entries(Run)[-1].record)
    (name, form), *_ = by_direction(finding)[TOWARDS]
    first = tab.page.locator(".st-key-why section").first
    expect(first).to_contain_text(name)
    expect(first).to_contain_text(f"{form.as_close} of {form.population:,}")
    assert [bool(cell.locator("img").count()) for cell in first.locator(".cell").all()] == [1, 1]
    assert f"{name} " in (report := printed())
    assert form_note(form) in report

    tab.go("Comparison")
    tab.view(AWAY)
    tab.view(TOWARDS)
    first.locator("button.pick").first.click()
    press(tab, "Add 1 to the chart")
    assert [row.caption for row in charts(file.read())[1].rows] == [name]
    assert "Why this result" not in printed()

    file.edit("Named a word", {"Q1": [Label(0, (bench.page("Q1", 0).words[0].box,), "x")]})
    tab.go("Comparison")
    expect(tab.main).to_contain_text("Run the comparison again to see the letters")

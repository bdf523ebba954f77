import json

from core.model import load_model
from workbench.cases.bench import Bench
from workbench.cases.records import Details, Facts, Opinion, ReportIssued
from workbench.cases.store import create_case
from workbench.charts.ranges import measurement_rows, side_by_side
from workbench.report.laboratory import Laboratory, save_laboratory

WRITER = "**A** <i>b</i> :smile:"


def charts_drawn(tab):
    """How many charts the browser could draw; one with a fault in its SVG has no size."""
    images = tab.main.get_by_test_id("stImage").locator("img")
    widths = images.evaluate_all("all => Promise.all(all.map(i => i.decode().then(() => i.width)))")
    assert all(widths)
    return len(widths)


def download(tab, label):
    with tab.page.expect_download() as started:
        tab.main.get_by_role("button", name=label).click()
    return started.value.path().read_bytes()


def test_measure_chart_and_report_a_case(tab, sample, pdf_text):
    file = create_case(Details("A letter", "L-1"), "Examiner 1")
    questioned, reference, *_ = sample("1")
    file.add_exhibit(questioned.read_bytes(), "q.png", "questioned")
    file.add_exhibit(reference.read_bytes(), "k.inkml.gz", "reference", Facts(writer=WRITER))
    bench = Bench.of(file, load_model())
    measured = measurement_rows(side_by_side(bench.specimens(["Q1", "K1"])))

    tab.visit("measurements", file.id)
    assert all(row["Questioned"] in tab.main.inner_text() for row in measured)
    assert charts_drawn(tab) == 1

    # Before a run there is no machine result to see, but the pen can be replayed.
    for choice in ("Pen replay", "Pressure", "Play"):
        tab.main.get_by_text(choice, exact=True).click()
        tab.settle()
        assert charts_drawn(tab) == 1

    run = bench.run("Q1", WRITER)
    tab.go("Comparison")
    for view, fewest in (("Agree and differ", 4), ("Every word", 4), ("Overlay", 1)):
        tab.main.get_by_text(view, exact=True).click()
        tab.settle()
        assert charts_drawn(tab) > fewest

    tab.go("Report")
    assert WRITER in tab.main.inner_text()
    assert tab.main.get_by_role("button", name="Issue the report").is_disabled()
    file.append(Opinion("Q1", WRITER, 2, "The words agree."))
    save_laboratory(Laboratory(review_required=False))
    tab.visit("report", file.id)
    tab.click("Issue the report")

    pdf = download(tab, "Download the PDF")
    (issued,) = file.read().entries(ReportIssued)
    assert pdf == file.attachment(issued.record.sha256)
    assert all(row["Questioned"] in pdf_text(pdf) for row in measured)
    exported = json.loads(download(tab, "Results as JSON"))
    assert exported["comparisons"][0]["log10_lr"] == run.log10_lr
    assert exported["log"]["head"] == file.read().head

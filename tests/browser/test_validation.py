import json
import re

import numpy as np
from playwright.sync_api import expect

from core.evaluation.validate import file_mark
from core.exhibit import sha256_of
from core.model import load_model, model_bytes
from tests.labelled import write_index


def shown(tab, name):
    metric = tab.main.get_by_test_id("stMetric").filter(has_text=name)
    return metric.get_by_test_id("stMetricValue")


def choose(tab, label, option):
    tab.main.get_by_test_id("stSelectbox").filter(has_text=label).get_by_role("combobox").click()
    tab.page.get_by_role("option", name=option, exact=True).click()
    tab.settle()


def test_report_screen_and_command_quote_one_error_rate(
    tab, sample, run_workbench, pdf_text, tmp_path
):
    pdf = tmp_path / "report.pdf"
    result = run_workbench("compare", *sample("1"), "--json", "--report", pdf)
    rates = json.loads(result.stdout)["error_rates"]
    eer, cllr = f"{rates['eer']:.1%}", f"{rates['cllr']:.2f}"
    row = f"{rates['same_pairs']:,} / {rates['different_pairs']:,} {eer} {cllr}"
    assert row in pdf_text(pdf.read_bytes())

    tab.visit("validation")
    comparison, amount = rates["comparison"].split(", ")
    choose(tab, "Questioned writing", "undisguised, pooled")
    choose(tab, "Comparison", comparison)
    choose(tab, "Amount of writing", amount)
    expect(shown(tab, "EER")).to_have_text(eer)
    expect(shown(tab, "Cllr")).to_have_text(cllr)

    choose(tab, "Questioned writing", "undisguised, pooled (collection left out)")
    expect(shown(tab, "EER")).to_have_text(f"{rates['collection_left_out']['eer']:.1%}")


def test_a_laboratory_s_pairs_show_what_the_command_printed(tab, run_workbench, tmp_path):
    index, out = write_index(tmp_path, range(4), 2), tmp_path / "pairs.csv"
    seen = file_mark(sha256_of((tmp_path / "0-0.inkml").read_bytes()))
    arrays = load_model().arrays("") | {"files": np.array([seen])}
    (model := tmp_path / "lab.npz").write_bytes(model_bytes(arrays))
    result = run_workbench("validate", index, "--out", out, "--model", model)
    header, *rows = (re.split(" {2,}", line) for line in result.stdout.splitlines())
    printed = next(dict(zip(header, row, strict=True)) for row in rows if "as written" in row)

    tab.visit("validation")
    tab.main.get_by_text("This laboratory's own").click()
    tab.settle()
    tab.upload(out)
    expect(tab.main.get_by_text("was fitted on 1 of these files")).to_be_visible()
    expect(tab.main.get_by_text("Disguise is simulated")).to_be_visible()
    for name in "EER", "Cllr", "Abstained":
        expect(shown(tab, name)).to_have_text(printed[name])

    (tmp_path / "other.csv").write_text("file,writer\na,b\n")
    tab.upload(tmp_path / "other.csv")
    expect(tab.main.get_by_text("other.csv: no row names the columns")).to_be_visible()


def test_plots_answer_hover_and_zoom_and_ask_nothing_of_the_outside(tab):
    tab.visit("validation")
    plots = tab.main.locator(".js-plotly-plot")
    expect(plots).to_have_count(3)
    tippett = plots.nth(1)
    tippett.locator(".nsewdrag").hover(position={"x": 8, "y": 3}, force=True)
    expect(tippett.locator(".hovertext")).to_contain_text(
        re.compile("Pairs at this LR or above: (9[0-9]|100)")
    )

    axis = tippett.locator(".xaxislayer-above")
    before = axis.text_content()
    tippett.locator("[data-title='Zoom in']").click()
    expect(axis).not_to_have_text(before)
    buttons = tippett.locator(".modebar-btn").evaluate_all("all => all.map(b => b.dataset.title)")
    assert not re.search("cloud|share|studio", " ".join(buttons), re.IGNORECASE)
    own = tab.app.url, tab.app.url.replace("http", "ws"), "data:", "blob:"
    assert [address for address in tab.requests if not address.startswith(own)] == []

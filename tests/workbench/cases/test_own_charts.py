import base64
import io
import re
from dataclasses import replace

import cv2
import numpy as np
import pytest

from core.errors import InputError
from core.exhibit import ScanPage
from core.model import load_model
from workbench.cases.archive import export_case, import_case
from workbench.cases.bench import Bench
from workbench.cases.charts import change, charts, holder, undoing
from workbench.cases.records import Divided, PartsMerged, Region, ReviewStarted, Withdrawn
from workbench.cases.store import remove_case
from workbench.charts.chart import Chart, Clip, Row
from workbench.charts.clips import Origin, Room, lay_out, printed_clip
from workbench.report.charts import chart_pdf


def clip(label, left=0, width=10, height=6):
    right = left + width
    return Clip(label, 0, ((left, 0), (right, 0), (right, height), (left, height)))


def save(file, chart):
    file.append(change(file.read(), 1, chart, "Changed it"))


def test_undo_walks_back_through_a_chart_and_the_log_holds_each_row_once(file):
    rows = tuple(Row(f"Row {n}", (clip("Q1", n), clip("K1", n))) for n in range(3))
    states = [Chart("One", rows[:2]), Chart("One", rows), Chart("Two", rows[::-1], False), None]
    for state in states:
        save(file, state)
    assert b"".join(file.lines()).count(b"Row 0") == 1
    archive = export_case(file)
    remove_case(file.id)
    file, _ = import_case(io.BytesIO(archive), "case.zip")
    for state in [*states[-2::-1], None]:
        file.append(undoing(file.read(), 1))
        assert charts(file.read()).get(1) == state
    assert undoing(file.read(), 1) is None


@pytest.mark.parametrize("bad", [clip("K9"), replace(clip("Q1"), page=1), clip("Q1", height=0)])
def test_a_clip_of_nothing_is_refused(file, bad):
    with pytest.raises(InputError):
        save(file, Chart("One", (Row("", (bad,)),)))


def test_a_reviewer_cannot_change_the_examiners_chart(file):
    file.append(ReviewStarted("Examiner 2"))
    with pytest.raises(InputError, match="review is under way"):
        save(file, Chart("One"))


def test_a_clip_follows_its_writing_through_a_division_a_merge_and_a_change_of_side(file):
    file.append(Divided("Q1", (Region("b", 0, (10, -1, 30, 9)),)))
    assert [holder(file.read(), clip("Q1", left)).label for left in (0, 12)] == ["Q1a", "Q1b"]
    file.append(PartsMerged("Q1b", "Q1a"))
    assert holder(file.read(), clip("Q1b", 12)).label == "Q1"
    file.reassign("Q1", "reference", "Writer B")
    assert holder(file.read(), clip("Q1b", 12)).facts.writer == "Writer B"


def test_a_withdrawn_exhibit_leaves_the_printed_chart_which_says_so(file, pdf_text):
    chart = Chart("#panic() *One*", (Row("", (clip("Q1"), clip("K1"))),))
    assert "Writer A (K1)" in pdf_text(chart_pdf(Bench.of(file, load_model()), chart))
    file.append(Withdrawn("K1", "Not theirs"))
    printed = pdf_text(chart_pdf(Bench.of(file, load_model()), chart))
    assert "K1" not in printed
    assert "were withdrawn: 1" in printed
    assert chart.title in printed


def test_scans_of_two_resolutions_print_at_one_true_scale_in_their_own_colours():
    placed = []
    for per_mm in 6, 24:
        colour = np.full((10 * per_mm, 30 * per_mm, 3), 255, np.uint8)
        colour[:, 5 * per_mm : 15 * per_mm] = 0, 0, 200  # 10 mm of blue
        page = ScanPage(colour[..., 0], colour=colour)
        origin = Origin("K1", "", lambda page=page: page, per_mm, 4 * per_mm, "mm")
        placed.append((clip("K1", 0, 20 * per_mm, 10 * per_mm), origin))
    layout = lay_out(placed, True, 2, Room(168, 4, 90, 2))
    for (each, origin), zoom in zip(placed, layout.zooms, strict=True):
        svg, width = printed_clip(each, origin, zoom)
        png = base64.b64decode(re.search('base64,([^"]+)', svg)[1])
        row = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)[5]
        blue = (row[:, 0] > 150) & (row[:, 2] < 128)
        assert blue.mean() * width == pytest.approx(10 * layout.times, rel=0.01)
        left, right = (
            float(x) for x in re.search(r'd="M[^L]+L(\S+) \S+ \S+ \S+ (\S+)', svg).groups()
        )
        stated = float(re.search(r">([\d.]+) mm<", svg)[1])
        assert (right - left) / 10 == pytest.approx(stated * layout.times)

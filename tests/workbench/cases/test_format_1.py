"""A case and its archive as release 0.1 made them, from synthetic writing. Never regenerate them.

In it Q1 was cropped, then masked, and the crop "undone". K2 was turned and that was undone. After
a comparison, an opinion, a revised review and a report, the writer's name was corrected.
"""

import gzip
import json
import re
import zipfile
from pathlib import Path

import pytest

from core.model import load_model
from core.words.edits import page_setup
from workbench.cases.archive import import_case
from workbench.cases.bench import Bench
from workbench.cases.records import ReportIssued
from workbench.cases.store import case_path, open_case
from workbench.cases.wording import describe, false_undo_notices
from workbench.report.case import case_pairs, results_json

OLD = Path(__file__).with_name("format-1")
with zipfile.ZipFile(OLD / "case.zip") as packed:
    MANIFEST = json.loads(packed.read("manifest.json"))
    LINES = packed.read("log.jsonl").splitlines()


@pytest.fixture(params=["case file", "archive"])
def old(request):
    if request.param == "archive":
        with (OLD / "case.zip").open("rb") as archive:
            import_case(archive, "case.zip")
    else:
        case_path(MANIFEST["case"]).write_bytes(
            gzip.decompress((OLD / "case.sqlite.gz").read_bytes())
        )
    return open_case(MANIFEST["case"], "Examiner 1")


def test_it_opens_whole_and_untouched_and_its_printed_head_holds(old, pdf_text):
    before, case = old.path.read_bytes(), old.verify()
    assert (old.lines(), case.head) == (LINES, MANIFEST["log_head"])
    (report,) = case.entries(ReportIssued)
    printed = re.search(r"Log head ([0-9a-f]{64})", pdf_text(old.attachment(report.record.sha256)))
    assert case.length_at(printed[1]) == report.number - 1
    assert old.path.read_bytes() == before


def test_the_corrected_name_has_its_result_opinion_and_review(old):
    (pair,) = case_pairs(Bench.of(old, load_model()))
    assert (pair.writer, pair.finding.log10_lr, pair.standing_opinion.level) == ("Writer A", 1.9, 2)
    assert [(review.level, review.blind) for review in pair.standing_reviews] == [(1, True)]
    assert [review.level for review in pair.earlier_reviews] == [-1]


def test_its_result_is_marked_as_from_the_earlier_method(old):
    bench = Bench.of(old, load_model())
    (exported,) = json.loads(results_json(bench))["comparisons"]
    assert exported["earlier_method"] and "earlier method" in exported["stale"]
    assert "+1.90 (earlier method)" in describe(bench.case, bench.case.runs("Q1", "Writer A")[0])


def test_the_undo_that_did_not_happen_is_said_so_and_the_page_stays_as_it_was_examined(old):
    case = old.read()
    setup = page_setup(case.edits("Q1"), 0)
    assert (setup.crop, len(setup.masks)) == ((5, 5, 1062, 221), 1)
    assert page_setup(case.edits("K2"), 0).rotation is None
    (notice,) = false_undo_notices(case)
    assert "Entry 7" in notice and "Cropped Q1" in notice and "did not carry it out" in notice
    told = [describe(case, entry).partition(" entry")[0] for entry in case.log]
    assert (told[6], told[9]) == ("Asked to undo", "Undid")


def test_work_goes_on_and_leaves_the_old_lines_as_they_are(old, run_workbench, pdf_text, tmp_path):
    made = run_workbench("case", "report", old.id, "--out", tmp_path / "draft.pdf")
    assert "Comparing Q1 with Writer A again" in made.stderr
    assert "did not carry it out" in pdf_text((tmp_path / "draft.pdf").read_bytes())
    assert Bench.of(old, load_model()).undo(6)
    assert page_setup(old.read().edits("Q1"), 0).masks == ()
    assert old.lines()[: len(LINES)] == LINES

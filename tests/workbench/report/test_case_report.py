import csv
import json
import re
from dataclasses import replace

import pytest

from core.errors import InputError
from core.model import load_model
from core.words.edits import Crop, Exclude
from workbench.cases.bench import Bench
from workbench.cases.records import (
    Details,
    DetailsChanged,
    Facts,
    Observation,
    Opinion,
    ReviewEnded,
    ReviewStarted,
)
from workbench.cases.store import create_case
from workbench.report.case import issue_report, results_csv, results_json

WRITER = '=A1 #panic("x") <b>*w*</b>'
NEVER_SAID = "exclusion of all|certain|zero error|court-admissible|forged|genuine"


def bench_of(file):
    return Bench.of(file, load_model())


@pytest.fixture
def file(sample):
    details = Details("Letter", "L/7", "Laboratory 1", "Customer 1", picked_by="search")
    file = create_case(replace(details, picked_from=4000), "Examiner 1")
    questioned, reference, *_ = sample("1")
    file.add_exhibit(questioned.read_bytes(), "q.png", "questioned")
    file.add_exhibit(reference.read_bytes(), "k.inkml.gz", "reference", Facts(writer=WRITER))
    bench_of(file).run("Q1", WRITER)
    return file


@pytest.fixture
def issue(file, pdf_text):
    def issued(draft=False, why_amended="A correction.", why_unreviewed="Nobody is free."):
        reasons = {"why_amended": why_amended, "why_unreviewed": why_unreviewed}
        record = issue_report(bench_of(file), draft, **reasons)
        return record, pdf_text(file.attachment(record.sha256))

    return issued


def test_a_report_is_a_draft_until_a_named_examiner_gives_an_opinion(file, issue):
    record, text = issue()
    assert (record.report_id, record.draft) == ("L/7-D1", True)
    assert "No examiner has recorded an opinion" in text

    replace(file, by="").append(Opinion("Q1", WRITER, 1, "Unsigned."))
    assert issue()[0].draft

    file.append(Opinion("Q1", WRITER, 4, "The $loops$ agree."))
    record, text = issue()
    assert (record.report_id, record.draft, record.replaces) == ("L/7-R1", False, "")
    assert "DRAFT" not in text and "The $loops$ agree." in text and "Unsigned." in text


def test_the_report_holds_what_a_laboratory_must_state(file, issue):
    file.append(Observation("Q1", "Blunt _starts_."))
    file.append(Opinion("Q1", WRITER, 2, "Agreement."))
    file.append(ReviewStarted("Examiner 2"))
    file.append(Opinion("Q1", WRITER, -1, "Differences.", review=True))
    file.append(ReviewEnded())
    case = file.read()
    _, text = issue()

    stated = [
        *("Laboratory 1", "Customer 1", WRITER, case.details.different_writer, "Blunt _starts_."),
        *(held.sha256 for held in case.exhibits.values()),
        *(f"Log entries {len(case.log)}", case.head, load_model().version),
        *("Probable (+2)", "Indications did not (−1)", "Reviewer: Examiner 2"),
        *("picked from 4,000 writers", "apply only to the exhibits", "End of report"),
    ]
    assert [each for each in stated if each not in text] == []
    pages = re.findall(r"Report L/7-R1 Page (\d+) of (\d+)", text)
    assert [int(number) for number, _ in pages] == list(range(1, int(pages[0][1]) + 1))
    assert not re.search(NEVER_SAID, text, re.IGNORECASE)


def test_an_amended_report_names_the_one_it_replaces(file, issue):
    file.append(Opinion("Q1", WRITER, 2, "Agreement."))
    first, _ = issue()
    issue(draft=True)
    with pytest.raises(InputError, match="nothing has changed"):
        issue()
    file.append(DetailsChanged({"customer": "Customer 2"}))
    second, text = issue()
    assert (second.report_id, second.replaces) == ("L/7-R2", first.report_id)
    assert "Replaces report L/7-R1" in text


def test_a_stale_result_is_never_reported_and_every_run_is_listed(file, issue):
    word = bench_of(file).page("Q1", 0).words[0]
    file.edit("Left out a word", {"Q1": [Exclude(0, (word.box,), "another hand")]})
    with pytest.raises(InputError, match="Q1 has been edited"):
        issue()
    assert "edited" in json.loads(results_json(bench_of(file)))["comparisons"][0]["stale"]

    bench_of(file).run("Q1", WRITER)
    _, text = issue()
    assert text.count("Q1 with K1") == 2 and "Left out a word" in text


def test_a_writer_who_was_not_compared_is_still_listed(file, issue, sample):
    file.add_exhibit(sample("2")[2].read_bytes(), "b.gz", "reference", Facts(writer="Writer B"))
    assert "Q1 Writer B – not run none none" in issue()[1]


def test_exports_carry_the_result_and_the_log_s_head(file):
    bench = bench_of(file)
    run = bench.case.runs("Q1", WRITER)[0].record
    exported = json.loads(results_json(bench))
    assert exported["log"] == {"length": len(bench.case.log), "head": bench.case.head}
    assert exported["comparisons"][0]["log10_lr"] == run.log10_lr
    (row,) = csv.DictReader(results_csv(bench).decode("utf-8-sig").splitlines())
    assert (row["writer"], row["log_head"]) == (f"'{WRITER}", bench.case.head)
    assert float(row["log10_lr"]) == run.log10_lr


def review(file, *levels):
    file.append(ReviewStarted("Examiner 2"))
    for level in levels:
        file.append(Opinion("Q1", WRITER, level, f"Review at {level}.", review=True))
    file.append(ReviewEnded())


def test_issue_without_review_and_amendment_each_need_a_logged_reason(file, issue):
    file.append(Opinion("Q1", WRITER, 2, "Agreement."))
    with pytest.raises(InputError, match="requires a review"):
        issue(why_unreviewed=" ")
    record, text = issue()
    assert record.why_unreviewed == "Nobody is free." and record.why_unreviewed in text
    review(file, 2)
    with pytest.raises(InputError, match="why the report is amended"):
        issue(why_amended="")
    record, text = issue()
    assert (record.why_amended, record.why_unreviewed) == ("A correction.", "")
    assert "A correction." in text and "Reviewer's opinion on Q1" in text


def test_exports_give_the_review_that_stands_and_say_that_it_disagrees(file):
    file.append(Opinion("Q1", WRITER, 2, "Agreement."))
    review(file, 2, -1)
    (exported,) = json.loads(results_json(bench_of(file)))["comparisons"]
    assert [(r["level"], r["blind"], r["disagrees"]) for r in exported["reviews"]] == [
        (-1, True, True)
    ]
    (row,) = csv.DictReader(results_csv(bench_of(file)).decode("utf-8-sig").splitlines())
    assert (row["review_level"], row["review_by"], row["reviews_disagreeing"]) == (
        "-1",
        "Examiner 2",
        "1",
    )


def test_a_reviewers_crop_is_theirs_and_leaves_no_opinion_standing(file, issue):
    file.append(Opinion("Q1", WRITER, 2, "Agreement."))
    file.append(ReviewStarted("Examiner 2"))
    file.edit("Cropped", {"Q1": [Crop(0, (0, 0, 1200, 5000))]})
    file.append(ReviewEnded())
    bench_of(file).run("Q1", WRITER)
    record, text = issue()
    assert record.draft and "Q1 has been edited since this opinion was given" in text
    assert "Examiner 2 Q1: Cropped" in text

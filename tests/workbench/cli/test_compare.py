import csv
import json
import math
import shutil
import subprocess
import sys

import pytest

import workbench
from workbench.results.finding import evidence_rows
from workbench.storage.output import json_text


def numbers(result):
    return {key: value for key, value in result.items() if key != "exhibits"}


def test_json_csv_and_report_all_give_the_python_result(
    run_workbench, sample, comparison, pdf_text, tmp_path
):
    # Under other names, in a new process with an empty cache.
    names = ["Z scan é.PNG", "=cmd.gz", "b.inkml.gz", "a.inkml.gz"]
    files = [shutil.copy(old, tmp_path / new) for old, new in zip(sample("1"), names, strict=True)]
    pdf, table = tmp_path / "report.pdf", tmp_path / "result.csv"
    done = run_workbench("compare", *files, "--json", "--report", pdf, "--csv", table)

    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads(done.stdout)
    assert numbers(result) == numbers(json.loads(json_text(comparison.as_dict())))
    assert {"log10_lr", "level", "term", "decision", "limitations"} <= set(result)
    assert {"statistic", "p_value", "log10_lr", "level"} <= set(result["ks"])
    assert {"divergence", "p_value", "log10_lr", "level"} <= set(result["kl"])

    (row,) = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert float(row["log10_lr"]) == result["log10_lr"]
    assert float(row["ks_p_value"]) == result["ks"]["p_value"]

    text = pdf_text(pdf.read_bytes())
    for exhibit, name in zip(result["exhibits"], names, strict=True):
        assert exhibit["sha256"] in text and name in text
    for line in evidence_rows(comparison.finding):
        assert " ".join(line.values()) in text
    assert "DRAFT" in text and "End of report" in text
    assert str(tmp_path) not in text


def test_too_little_writing_is_said_in_words(run_workbench, sample, pdf_text, tmp_path):
    done = run_workbench("compare", *sample("4")[:2], "--report", tmp_path / "report.pdf")
    assert done.stdout.startswith("Suggested level: no conclusion (0)\nNo conclusion can be")
    assert "refer to an examiner" in done.stdout
    assert "No conclusion can be offered" in pdf_text((tmp_path / "report.pdf").read_bytes())


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["missing.png"], "missing.png"),
        (["empty.png"], "empty.png"),
        (["scan.png", "--report", "scan.png"], "one of the input files"),
        (["scan.png", "--report", "out.pdf", "--csv", "out.pdf"], "same file"),
        (["scan.png", "--model", "empty.png"], "empty.png"),
        (["scan.png", "--miss-rate", "5"], "miss rate"),
    ],
)
def test_bad_input_exits_2_with_one_message(run_workbench, sample, tmp_path, arguments, named):
    (tmp_path / "empty.png").touch()
    shutil.copy(sample("1")[0], tmp_path / "scan.png")
    placed = [tmp_path / each if "." in each else each for each in arguments]
    done = run_workbench("compare", sample("1")[1], *placed)
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr and len(done.stderr.splitlines()) == 1


def test_a_comparison_needs_a_reference(sample):
    with pytest.raises(workbench.InputError, match="No reference"):
        workbench.compare(sample("1")[0], [])


def test_start_up_leaves_the_heavy_libraries_alone():
    heavy = "{'numpy', 'cv2', 'pandas', 'pydantic', 'scipy', 'streamlit', 'typst'}"
    code = f"import sys, workbench.cli; print(*sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize("name", workbench.__all__)
def test_every_public_name_is_there(name):
    assert callable(getattr(workbench, name))


@pytest.mark.parametrize("folder", ["dual", "letters", "iam", "whiteboard"])
def test_real_pages_give_finite_tests(corpus, folder):
    with (corpus / folder / "index.csv").open(encoding="utf-8") as index:
        first, *rows = csv.DictReader(index)
    other = next(r for r in reversed(rows) if r["sheet"] != first["sheet"] or not r["sheet"])
    result = workbench.compare(*(corpus / folder / row["file"] for row in (first, other))).as_dict()
    values = result["ks"]["statistic"], result["kl"]["divergence"]
    assert all(map(math.isfinite, values))
    assert 0 < result["ks"]["p_value"] <= 1 and 0 < result["kl"]["p_value"] <= 1

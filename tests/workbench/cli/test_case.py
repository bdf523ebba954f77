import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from workbench.cases.records import Observation, ReportIssued, ReviewStarted
from workbench.cases.samples import install_samples
from workbench.cases.store import open_case

CASE = "sample-4-too-little-writing"


@pytest.fixture
def file():
    install_samples()
    return open_case(CASE, "Examiner 1")


def test_check_passes_only_a_whole_case_that_had_the_head(file, run_workbench):
    printed = file.read().head
    file.append(Observation("Q1", "Later."))
    assert run_workbench("case", "check", CASE, "--head", printed.upper()).returncode == 0
    for head in (printed[::-1], ""):
        refused = run_workbench("case", "check", CASE, "--head", head)
        assert refused.returncode == 2 and "never had that head" in refused.stderr
    with closing(sqlite3.connect(file.path)) as db:
        db.executescript("DROP TRIGGER files_no_update; UPDATE files SET data = data || 'x'")
    damaged = run_workbench("case", "check", CASE)
    assert damaged.returncode == 2 and "does not match its SHA-256" in damaged.stderr


def test_a_copied_case_file_is_listed_and_moves_to_another_machine(
    file, run_workbench, tmp_path, monkeypatch
):
    copy, head = f"{CASE} - Copy (2)", file.read().head
    shutil.copy(file.path, file.path.with_stem(copy))
    file.path.with_name(f"._{file.path.name}").write_bytes(b"\x00\x05\x16\x07")
    listing = run_workbench("case", "list", "--json")
    ids = [case["id"] for case in json.loads(listing.stdout)]
    assert listing.stderr == "" and sorted(each for each in ids if CASE in each) == [CASE, copy]
    assert copy in run_workbench("case", "list").stdout
    assert run_workbench("case", "export", copy, "--out", tmp_path / "out.zip").returncode == 0

    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "elsewhere"))
    arrived = json.loads(run_workbench("case", "import", tmp_path / "out.zip", "--json").stdout)
    assert open_case(arrived["id"]).read().head == head
    assert run_workbench("case", "import", tmp_path / "none.zip").returncode == 2


def test_report_makes_a_draft_but_not_during_a_review(file, run_workbench, pdf_text, tmp_path):
    head, out = file.read().head, tmp_path / "draft.pdf"
    assert run_workbench("case", "report", CASE, "--out", out).stderr == ""
    text = pdf_text(out.read_bytes())
    assert "DRAFT" in text and head in text
    assert [entry.record.draft for entry in file.read().entries(ReportIssued)] == [True]
    file.append(ReviewStarted("Examiner 2"))
    assert "in review" in run_workbench("case", "report", CASE, "--out", out).stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_standard_output_is_not_called_a_fault():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "workbench", "case", "list"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 2 and "The disk is full" in message

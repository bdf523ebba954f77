import csv
import json

import pytest

import workbench
from tests import two_hands


@pytest.fixture
def files(tmp_path):
    (tmp_path / "note.png").write_bytes(two_hands.note())
    (tmp_path / "known.inkml").write_bytes(two_hands.reference(two_hands.SECOND_HAND))
    return tmp_path / "note.png", tmp_path / "known.inkml"


def test_inspect_gives_each_word_its_hand(files, run_workbench):
    words = workbench.inspect(files[0])["pages"][0]["words"]
    last = words[-1]["line"]
    assert [word["hand"] for word in words] == [int(word["line"] == last) for word in words]
    assert f"Hand b: line {last + 1}" in run_workbench("inspect", files[0]).stdout
    assert {word["hand"] for word in workbench.inspect(files[1])["pages"][0]["words"]} == {0}


def test_compare_abstains_and_gives_a_result_for_each_hand(files, run_workbench, tmp_path):
    done = run_workbench("compare", *files, "--json", "--csv", tmp_path / "out.csv")
    result = json.loads(done.stdout)
    first, second = parts = result["parts"]
    assert (result["log10_lr"], result["decision"]) == (0, "refer") and result["abstention"]
    assert (first["label"], second["label"]) == ("a", "b") and first["log10_lr"] < 0 < second[
        "level"
    ]

    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(row["part"], float(row["log10_lr"])) for row in rows] == [
        ("", 0),
        *((part["label"], part["log10_lr"]) for part in parts),
    ]
    text = run_workbench("compare", *files).stdout
    assert all(part["place"] in text and part["term"] in text for part in parts)
    assert "Combined" not in text

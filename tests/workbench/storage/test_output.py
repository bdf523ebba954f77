import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from workbench.storage.output import check_writable, csv_bytes, json_text, write_file


def read_back(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@given(st.text(" \t\r\n=+-@,\"';aé名1"))
def test_text_keeps_its_cell_and_never_starts_a_formula(text):
    (_, (cell, after)) = read_back(csv_bytes(["a", "b"], [[text, "next"]]))
    assert cell in (text, f"'{text}") and after == "next"
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))


def test_numbers_stay_numbers_and_missing_values_are_empty():
    row = [-1.5, np.float32(-2), np.int64(-3), None, float("nan"), "plain"]
    assert read_back(csv_bytes("abcdef", [row]))[1] == ["-1.5", "-2.0", "-3", "", "", "plain"]


def test_only_a_table_with_accents_has_a_byte_order_mark():
    assert csv_bytes(["name"], [["Zoë"]]).startswith(b"\xef\xbb\xbf")
    assert csv_bytes(["name"], [["Zoe"]]).startswith(b"name")


def test_json_is_strict():
    value = {"array": np.array([1.0, np.inf]), "nested": (np.int32(2), {"x": float("nan")})}
    assert json.loads(json_text(value)) == {"array": [1.0, None], "nested": [2, {"x": None}]}


def test_a_write_that_fails_midway_leaves_the_earlier_file(tmp_path):
    def full_disk():
        yield b"new"
        raise OSError(28, "No space left on device")

    path = tmp_path / "results.csv"
    write_file(path, b"earlier")
    with pytest.raises(InputError, match=r"results\.csv.*disk is full"):
        write_file(path, full_disk())
    assert path.read_bytes() == b"earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_hopeless_outputs_are_refused(tmp_path):
    scan = tmp_path / "scan.pdf"
    scan.touch()
    for path, cause in [
        (tmp_path, "is a folder"),
        (tmp_path / "no/a", "not exist"),
        (scan, "input"),
    ]:
        with pytest.raises(InputError, match=cause):
            check_writable(path, [scan])

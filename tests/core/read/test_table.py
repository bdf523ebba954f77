import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.read.numbers import number_columns
from core.read.table import read_table
from core.read.text import read_text

COLUMNS = ("file", "writer")


@pytest.mark.parametrize(
    "data",
    [
        "file,writer\né 1.png,007\n".encode("utf-8-sig"),
        "File\tWriter\r\né 1.png\t007\r\n".encode("utf-16"),
        "sep=;\nKnown writers;\n\n writer ;file;\n007 ;é 1.png;\n;;\n".encode(),
    ],
)
def test_a_table_as_spreadsheets_save_it(data):
    assert read_table(data, "index", COLUMNS) == [{"file": "é 1.png", "writer": "007"}]


@given(
    st.lists(st.tuples(*[st.text('ab0é,;|" ', min_size=1).filter(str.strip)] * 2), max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_values_come_back_as_text(rows, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([COLUMNS, *rows])
    found = read_table(out.getvalue().encode(), "index", COLUMNS)
    assert found == [
        {"file": file.strip(), "writer": " ".join(writer.split())} for file, writer in rows
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"path,name\na,b", "columns file and writer"),
        (b"file,writer\na,b\n,c", "line 3 names no file"),
        (b"file,writer,file\na,b,c", "two columns are named file"),
        (b"file,writer\na, b.png,c", "line 2 has 3 values"),
        (b'file,writer\n"a,b\nc,d\n', "quotation mark"),
        (b'file,writer\n"a,b\nc,d', "quotation mark"),
        ("file,writer\né,b".encode("cp1252"), "line 2 is not Unicode"),
    ],
)
def test_an_unclear_table_is_refused(data, cause):
    with pytest.raises(InputError, match=f"index: .*{cause}"):
        read_table(data, "index", COLUMNS)


def test_text_has_plain_line_ends():
    assert read_text("one\r\ntwo\rسه".encode("utf-16"), "transcript") == "one\ntwo\nسه"


def test_a_row_may_start_with_a_number_sign():
    data = b"exhibit,file,writer\n# 1,a.png,w1\n# a remark,,\n# another\n2,b.png,w2\n"
    assert [row["exhibit"] for row in read_table(data, "index", COLUMNS)] == ["# 1", "2"]


def test_a_row_of_totals_or_dashes_is_no_record_but_a_writer_may_be_called_total():
    data = b"writer,file,pages\n-,,-\nTotal,a.png,2\nSum,b.png,1\nTotal,,3\n"
    assert [row["file"] for row in read_table(data, "index", COLUMNS)] == ["a.png", "b.png"]


def test_columns_of_numbers_follow_the_table_s_locale_and_have_no_gaps():
    rows = [{"x": "1.300", "y": "2.100,5"}, {"x": "1.400", "y": "7"}]
    assert number_columns(rows, "xy", "words").tolist() == [[1300, 2100.5], [1400, 7]]
    for cell in "", "n/a", "#DIV/0!":
        with pytest.raises(InputError, match="words: its column y lacks a number"):
            number_columns([*rows, {"x": "1", "y": cell}], "xy", "words")

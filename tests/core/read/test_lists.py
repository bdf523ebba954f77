import unicodedata

import pytest

from core.evaluation.dataset import read_index, true_words
from core.evaluation.takes import read_takes
from core.read.lists import keyword, listed_path


@pytest.mark.parametrize("typed", ["Simulated", "simulated.", "ｓｉｍｕｌａｔｅｄ"])
def test_a_keyword_is_known_however_it_is_typed(typed):
    assert keyword({"label": typed}, "label") == "simulated"
    assert keyword({}, "label") == ""


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize("listed", ["NFC", "NFD"])
@pytest.mark.parametrize("name", ["Müller/é.png", "Müller\\é.png", ".\\MÜLLER\\é.PNG"])
def test_a_list_from_another_system_finds_its_files(tmp_path, stored, listed, name):
    file = tmp_path / unicodedata.normalize(stored, "Müller/é.png")
    file.parent.mkdir()
    file.touch()
    assert listed_path(unicodedata.normalize(listed, name), tmp_path).samefile(file)


def test_a_missing_file_keeps_the_name_that_was_written(tmp_path):
    assert listed_path("a\\b.png", tmp_path) == tmp_path / "a\\b.png"
    assert listed_path("a\0.png", tmp_path).name == "a\0.png"


def test_two_files_that_differ_in_case_are_not_guessed_between(tmp_path):
    (tmp_path / "ab.png").write_text("one")
    (tmp_path / "AB.png").write_text("two")
    if (tmp_path / "ab.png").read_text() == "two":
        pytest.skip("this disk ignores case")
    assert listed_path("AB.png", tmp_path).read_text() == "two"
    assert not listed_path("Ab.png", tmp_path).exists()


def test_labelled_takes_are_read_as_a_spreadsheet_saves_them(tmp_path):
    rows = ["Takes", "X;Y;T;Stroke;True word;True text", "0;0,5;0;0;0;07", "1;2,5;0,1;0;0;07"]
    (tmp_path / "takes.csv").write_text("\r\n".join(rows), "utf-16")
    (tmp_path / "index.csv").write_text("file,writer,collection\ntakes.csv,a,c\n")
    ((stroke,),) = read_takes(tmp_path / "index.csv")["c/a"]["07"]
    assert stroke.xy.tolist() == [[0, 0.5], [1, 2.5]]
    assert true_words(read_index(tmp_path / "index.csv")[0]).texts == ["07"]

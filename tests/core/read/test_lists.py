import unicodedata

import pytest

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

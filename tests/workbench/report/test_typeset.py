import pytest

from core.errors import InputError
from workbench.report.typeset import typeset


@pytest.fixture
def printed(tmp_path):
    template = tmp_path / "names.typ"
    template.write_text(
        '#import "/style.typ": *\n#show: sheet.with(title: data.name)\n'
        '#heading(data.name)\n#facts((("Name", isolated(data.name)),))\n'
        "#listing(((Name: data.name),))"
    )
    return lambda name, system_fonts=False: typeset(template, {"name": name}, system_fonts)


@pytest.mark.parametrize("word", ["Żółć", "Nguyễn", "Ёжик", "Ψάρι", "قلم", "עט", "कलम"])
def test_the_shipped_fonts_alone_print_six_scripts(printed, pdf_text, word):
    assert set(word) <= set(pdf_text(printed(word)))


def test_chinese_prints_or_names_its_font(printed, pdf_text):
    with pytest.raises(InputError, match=r"“笔”.*Noto Sans CJK SC is missing"):
        printed("笔迹")
    try:
        assert "笔迹" in pdf_text(printed("笔迹", system_fonts=True))
    except InputError:
        pytest.skip("no Chinese font is installed")


@pytest.mark.parametrize(
    ("text", "message"),
    [("ปากกา", "Noto Sans Thai"), ("\U0001f58a", r"U\+1F58A"), ("\ue000", "E000")],
)
def test_a_character_without_a_font_is_never_a_blank_box(printed, text, message):
    with pytest.raises(InputError, match=message):
        printed(text)


@pytest.mark.parametrize(
    "text", ['#panic("x") $a^2$ *b* _c_ <d> @e ]', "= a // b /* c */ \\ `d` -- ... 'e' \"f\""]
)
def test_markup_comes_out_as_typed(printed, pdf_text, text):
    assert pdf_text(printed(text)).count(text) == 3


def test_control_characters_do_not_stop_the_pdf(printed, pdf_text):
    assert "a\ufffdb\ufffdc" in pdf_text(printed("a\x00b\udc80c"))


def test_a_long_name_stays_on_the_page(printed, pdf_text):
    assert max(map(len, pdf_text(printed("x" * 400)).split())) < 130


def test_the_pdf_declares_itself_archival(printed):
    assert b"<pdfaid:part>2</pdfaid:part>" in printed("name")

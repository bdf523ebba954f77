import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.report.typeset import typeset


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    template = tmp_path_factory.mktemp("template") / "names.typ"
    template.write_text(
        '#import "/style.typ": *\n#show: sheet.with(title: data.name)\n'
        '#heading(data.name)\n#facts((("Name", isolated(data.name)),))\n'
        "#listing(((Name: data.name),))"
    )
    return lambda name, system_fonts=False: typeset(template, {"name": name}, system_fonts)


@pytest.mark.parametrize("word", ["Żółć", "Nguyễn", "Ёжик", "Ψάρι", "قلم", "עט", "कलम"])
def test_the_shipped_fonts_alone_print_six_scripts(printed, pdf_text, word):
    assert set(word) <= set(pdf_text(printed(word)))


def test_chinese_prints_where_a_font_is_installed(printed, pdf_text):
    text = pdf_text(printed("笔迹", system_fonts=True))
    if "[U+7B14]" in text:
        pytest.skip("no Chinese font is installed")
    assert "笔迹" in text


@pytest.mark.parametrize("character", "\uf0b7\U0001f58a笔ป\x00\udc80")
def test_a_character_without_a_font_has_a_visible_stand_in(printed, pdf_text, character):
    text = pdf_text(printed(f"Żółć {character} end"))
    assert text.count(f"Żółć [U+{ord(character):04X}] end") == 3
    assert "Unicode number" in text and "Unicode number" not in pdf_text(printed("Żółć"))


_JOINERS = "a1 \u0301\u064e\u093f\u094d\u200d\u20e3\u202e\u2069\ufe0f\u05d0\u0915\u2192"


@settings(max_examples=40)
@given(st.text(st.characters() | st.sampled_from(_JOINERS), max_size=8), st.booleans())
def test_any_text_gives_a_pdf(printed, text, system_fonts):
    assert printed(text, system_fonts).startswith(b"%PDF")


@pytest.mark.parametrize(
    "text", ['#panic("x") $a^2$ *b* _c_ <d> @e ]', "= a // b /* c */ \\ `d` -- ... 'e' \"f\""]
)
def test_markup_comes_out_as_typed(printed, pdf_text, text):
    assert pdf_text(printed(text)).count(text) == 3


def test_a_long_name_stays_on_the_page(printed, pdf_text):
    assert max(map(len, pdf_text(printed("x" * 400)).split())) < 130


def test_the_pdf_declares_itself_archival(printed):
    assert b"<pdfaid:part>2</pdfaid:part>" in printed("name")

"""A Typst template and plain data to a PDF/A. Text reaches Typst as data, never as markup."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import typst

TEMPLATES = Path(__file__).with_name("templates")

_SHIPPED = ["Noto Sans", "Noto Sans Arabic", "Noto Sans Hebrew", "Noto Sans Devanagari"]
# Chinese fonts are too large to ship. One of these is on every Windows, macOS and Linux desktop.
_CHINESE = [
    "Noto Sans CJK SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "SimSun",
    "Droid Sans Fallback",
]
# Controls and private signs mean nothing to a reader, whatever a font makes of them.
_MEANINGLESS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\uf8ff\ufeff\ufffe\uffff\U000f0000-\U0010ffff]"
)
_BEYOND_ASCII = re.compile("[^\x00-\x7f]")
_WORD_BEYOND_ASCII = re.compile("[!-~]?[^\x00-\x7f]+")
_NO_GLYPH = re.compile(r'the text `?".+"`? (could not|contains)', re.DOTALL)
_TRIAL = b"""#import "/style.typ": *
#show: sheet
#for each in data.texts { par[#isolated(each) #strong(each)] }"""


def typeset(template: Path, data: dict[str, Any], system_fonts: bool = True) -> bytes:
    """The template reads `data` through style.typ. Charts are SVG text inside it.

    A character that no font can print is shown by its number, such as [U+F0B7].
    """
    source, stand_ins = template.read_bytes(), False

    def stand_in(character: re.Match[str]) -> str:
        nonlocal stand_ins
        stand_ins = True
        return f"[U+{ord(character[0]):04X}]"

    def cleaned(text: str) -> str:
        return _MEANINGLESS.sub(stand_in, re.sub("\r\n?", "\n", text).replace("\t", " "))

    def without_unprintable(data: Any, runs: re.Pattern[str]) -> Any:
        found: set[str] = set()
        _each_text(data, lambda text: found.update(runs.findall(text)))
        refused = set(_unprintable(sorted(found), system_fonts))

        def shown(run: re.Match[str]) -> str:
            return _BEYOND_ASCII.sub(stand_in, run[0]) if run[0] in refused else run[0]

        return _each_text(data, lambda text: runs.sub(shown, text))

    data = _each_text(data, cleaned)
    # First single characters; then signs that print alone, and not on the letter that they follow.
    for runs in _BEYOND_ASCII, _WORD_BEYOND_ASCII:
        if pdf := _printed(source, data, system_fonts, stand_ins):
            return pdf
        data = without_unprintable(data, runs)
    return _compile(source, data, system_fonts, stand_ins)


def _unprintable(texts: list[str], system_fonts: bool) -> list[str]:
    """By halving, since Typst stops at the first, and does not tell which fonts hold what."""
    if not texts or _printed(_TRIAL, {"texts": texts}, system_fonts, False):
        return []
    if len(texts) == 1:
        return texts
    halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    return [text for half in halves for text in _unprintable(half, system_fonts)]


def _printed(source: bytes, data: Any, system_fonts: bool, stand_ins: bool) -> bytes | None:
    """None if a character has no glyph, which in PDF/A is an error and not a blank box."""
    try:
        return _compile(source, data, system_fonts, stand_ins)
    except typst.TypstError as error:
        if not _NO_GLYPH.search(error.message):
            raise
        return None


def _compile(source: bytes, data: Any, system_fonts: bool, stand_ins: bool) -> bytes:
    fonts, families = _fonts(system_fonts)
    values = {"data": data, "fonts": families, "stand_ins": stand_ins}
    inputs = {name: json.dumps(value) for name, value in values.items()}
    compiler = typst.Compiler(source, TEMPLATES, fonts, sys_inputs=inputs)
    return cast(bytes, compiler.compile(format="pdf", pdf_standards="a-2b"))


@cache
def _fonts(system_fonts: bool) -> tuple[typst.Fonts, list[str]]:
    fonts = typst.Fonts(system_fonts, font_paths=[Path(__file__).with_name("fonts")])
    installed = fonts.families()
    others = sorted(family for family in installed if family.startswith("Noto Sans "))
    # DejaVu Sans Mono comes with Typst, and has the arrows and signs that the others lack.
    wanted = [*_SHIPPED, *_CHINESE, "DejaVu Sans Mono", *others]
    return fonts, [family for family in dict.fromkeys(wanted) if family in installed]


def _each_text(value: Any, change: Callable[[str], object]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(item, change) for item in value]
    return value

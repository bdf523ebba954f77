"""A Typst template and plain data to a PDF/A. Text reaches Typst as data, never as markup."""

import json
import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any, cast

import typst

from core.errors import InputError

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
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def typeset(template: Path, data: dict[str, Any], system_fonts: bool = True) -> bytes:
    """The template reads `data` through style.typ. Charts are SVG text inside it."""
    fonts, families = _fonts(system_fonts)
    inputs = {"data": json.dumps(_printable(data)), "fonts": json.dumps(families)}
    try:
        compiler = typst.Compiler(template.read_bytes(), TEMPLATES, fonts, sys_inputs=inputs)
        # In PDF/A a missing glyph is an error, not a blank box.
        return cast(bytes, compiler.compile(format="pdf", pdf_standards="a-2b"))
    except typst.TypstError as error:
        missing = re.search(r'the text `?"(.+?)"`? (could not|contains)', error.message)
        if not missing:
            raise
        raise InputError(_missing_font(missing[1])) from error


@cache
def _fonts(system_fonts: bool) -> tuple[typst.Fonts, list[str]]:
    fonts = typst.Fonts(system_fonts, font_paths=[Path(__file__).with_name("fonts")])
    installed = fonts.families()
    others = sorted(family for family in installed if family.startswith("Noto Sans "))
    # DejaVu Sans Mono comes with Typst, and has the arrows and signs that the others lack.
    wanted = [*_SHIPPED, *_CHINESE, "DejaVu Sans Mono", *others]
    return fonts, [family for family in dict.fromkeys(wanted) if family in installed]


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return _UNPRINTABLE.sub("\ufffd", value.replace("\r\n", "\n").replace("\t", " "))
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(item) for item in value]
    return value


def _missing_font(quoted: str) -> str:
    escaped = re.match(r"\\u\{(\w+)\}", quoted)
    character = chr(int(escaped[1], 16)) if escaped else quoted[0]
    script = unicodedata.name(character, "?").split()[0]
    problem = f"The PDF cannot print “{character}” (U+{ord(character):04X})"
    if script in ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH"):
        font = _CHINESE[0]
    elif unicodedata.category(character)[0] in "LM":
        font = f"Noto Sans {script.title()}"
    else:
        return f"{problem}, which none of its fonts holds. Take that character out of the text."
    return f"{problem}: the font {font} is missing. Install it, then start the workbench again."

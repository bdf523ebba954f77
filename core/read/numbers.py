"""Columns of numbers, in whichever way the user's locale writes them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from core.arrays import Floats
from core.errors import InputError

MISSING = dict.fromkeys(("", "na", "n/a", "#n/a", "null", "none", "-", "?"), np.nan)
WORDS = MISSING | {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "down": 1.0, "up": 0.0}
SPELLING = str.maketrans("−－．", "--.", " \t'’\u00a0\u202f\u2009")


def thousands_mark(columns: Iterable[Sequence[str]], likely: str = "") -> str:
    """The mark that any of these columns shows to group thousands, if there is one."""
    return next((m for cells in columns for m in ".," if _groups_thousands(cells, m, likely)), "")


def parse_numbers(cells: Sequence[str], lines: Sequence[int], likely: str = "") -> Floats:
    """NaN where a value is missing. `lines` holds each cell's line, for messages.

    `likely` is the mark of thousands elsewhere in the table, which settles a column of "1,234".
    """
    grouping = thousands_mark([cells], likely)
    if not grouping:
        with suppress(ValueError):
            return np.array(cells, dtype=float)
    values = np.empty(len(cells))
    for row, cell in enumerate(cells):
        plain = cell.translate(SPELLING).replace(grouping, "").replace(",", ".").lower()
        try:
            values[row] = WORDS[plain] if plain in WORDS else float(plain)
        except ValueError as error:
            raise InputError(
                f"line {lines[row]} has {cell[:40]!r} where a number belongs. "
                "Correct or remove that line."
            ) from error
    return values


def number_columns(
    records: Sequence[Mapping[str, str]], columns: Sequence[str], name: str
) -> Floats:
    """(rows, columns) of the table called `name`, which must have a number in every such cell."""
    cells = [[record[column] for record in records] for column in columns]
    mark, numbers = thousands_mark(cells), []
    for column, texts in zip(columns, cells, strict=True):
        try:
            numbers.append(parse_numbers(texts, range(len(texts)), mark))
        except InputError:
            numbers.append(np.array([np.nan]))
        if not np.isfinite(numbers[-1]).all():
            raise InputError(
                f"{name}: its column {column} lacks a number in some row. Correct that."
            )
    return np.array(numbers).T


def _groups_thousands(cells: Sequence[str], mark: str, likely: str) -> bool:
    """Whether `mark` only ever stands as in 12,345, in a column that shows it is no decimal mark.

    Fixed decimals would give every value the mark, and trimmed ones would vary in length.
    """
    if mark not in "".join(cells):
        return False
    grouped = re.compile(rf"\s*[-+−]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+([^\d{mark}]\d+)?\s*")
    telling = 0
    for cell in cells:
        if mark in cell:
            if not grouped.fullmatch(cell):
                return False
            telling += cell.count(".") + cell.count(",") > 1
        else:
            telling += cell.strip(" -0").isdigit()
    return telling > 0 or mark == likely

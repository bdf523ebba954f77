"""Tables as spreadsheets save them: any usual separator, titles above the header, empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from core.errors import InputError
from core.read import limits
from core.read.pages import naming
from core.read.text import read_text, tidy

SEPARATORS = ",;\t| "
LINES_ABOVE_HEADER = 100
PATH_COLUMNS = ("file", "questioned", "reference")
# A spreadsheet's row of totals, or a row of dashes.
_NO_RECORD = re.compile(r"\s*((sub|grand )?totals?|sum):? *(\t[-\s\d.,]*)|[-–—\s]*", re.IGNORECASE)
Row = tuple[int, list[str]]  # line number from 1, and cells


def read_table(data: bytes, name: str, required: Sequence[str]) -> list[dict[str, str]]:
    """Rows keyed by lower-case column name. Every value is text, so `007` stays `007`."""
    text = read_text(data, name)
    with naming(name):
        found = find_header(text, lambda cells: set(required) <= set(map(_key, cells)))
        if found is None:
            raise InputError(
                f"no row names the columns {_listed(required)}. Add them as its first row."
            )
        header, rows = found
        keys = [_key(cell) for cell in header]
        for key in filter(None, keys):
            if keys.count(key) > 1:
                raise InputError(f"two columns are named {key}. Rename or remove one.")
        records = []
        for line, cells in rows:
            if _NO_RECORD.fullmatch("\t".join(cells)):
                continue
            record = {key: _value(key, cell) for key, cell in zip(keys, cells, strict=False) if key}
            if "file" in required and not record["file"]:
                raise InputError(f"line {line} names no file. Fill it in, or remove the line.")
            records.append(record)
        return records


def find_header(
    text: str, is_header: Callable[[list[str]], bool]
) -> tuple[list[str], Iterator[Row]] | None:
    """The first line that passes as the header, and the rows below it, each as wide as it."""
    for number, line in enumerate(first_lines(text)):
        for separator in SEPARATORS:
            header = split(line.lstrip("#"), separator)
            if is_header(header):
                return header, rows_below(text, number + 1, separator, header)
    return None


def first_lines(text: str) -> list[str]:
    """The lines among which a header is looked for."""
    return text[:100_000].split("\n")[:LINES_ABOVE_HEADER]


def split(line: str, separator: str) -> list[str]:
    """One line's cells. A space as `separator` stands for any run of white space."""
    if separator == " ":
        return line.split()
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def rows_below(text: str, skipped: int, separator: str, header: list[str]) -> Iterator[Row]:
    """Leaves out empty rows, `# comments` and repeats of the header."""
    limits.check_rows(text.count("\n"))
    limits.check_cells(text.count("\n") * len(header))
    limits.check(max(map(len, io.StringIO(text))), limits.LINE_LENGTH, "characters on a line")
    text += "\n"  # so that a quote left open always ends its row in a line feed
    if separator == " ":
        text = text.replace("\t", " ")
    lines = islice(io.StringIO(text), skipped, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    width = len(header)
    try:
        for cells in reader:
            row = "".join(cells)
            if not row.strip() or _is_remark(cells, width, separator) or cells == header:
                continue
            number = skipped + reader.line_num
            if row.count("\n") > 20 or (row.endswith("\n") and number >= text.count("\n")):
                raise csv.Error
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    raise InputError(
                        f"line {number} has {len(cells)} values for {width} columns. "
                        f"Put quotes around any value that holds {separator!r}."
                    )
                cells = (cells + [""] * width)[:width]
            yield number, cells
    except csv.Error as error:
        raise InputError(
            f"a quotation mark is left open at or above line {skipped + reader.line_num}. Close it."
        ) from error


def _is_remark(cells: list[str], width: int, separator: str) -> bool:
    """A first cell such as "# 1" is a value if others follow it in the table's columns."""
    if separator == " " or cells[0].startswith("```"):
        return cells[0].startswith("```") or cells[0] == "#"
    in_columns = bool("".join(cells[1:]).strip()) and not "".join(cells[width:]).strip()
    return cells[0].startswith("# ") and not in_columns


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _value(key: str, cell: str) -> str:
    return cell.strip() if key in PATH_COLUMNS else tidy(cell)


def _key(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().casefold())

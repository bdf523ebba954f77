"""Pen samples as delimited text: one row a sample, under a header."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from operator import itemgetter

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.exhibit import PenPage
from core.read import limits, table
from core.read.axes import upright
from core.read.clock import SECONDS_IN, clock_times, in_seconds
from core.read.columns import UNITS_PER_MM, positions, unit, unknown_columns, usual_roles
from core.read.numbers import MISSING, parse_numbers, thousands_mark
from core.read.pen import Samples, held, pen_page, require_strokes

# Many devices report no pressure for a sample or two as the pen lands or lifts.
SHORTEST_HOVER = 5
ROWS_TO_TELL_LOCALE = 5000
NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d([eE][-+]?\d+)?\s*")


def read_delimited(text: str, columns: Mapping[str, str] | None = None) -> list[PenPage]:
    """`columns` maps roles to column names, where the usual names do not."""
    header, rows = _header_and_rows(text)
    where = positions(header, columns or usual_roles(header))
    pick = itemgetter(*where.values())
    lines, picked = [], []
    first = list(islice(rows, ROWS_TO_TELL_LOCALE))
    mark = thousands_mark(zip(*(row for _, row in first), strict=False))
    for line, row in chain(first, rows):
        if row[0].startswith("# ") and not NUMBER.fullmatch(row[where["x"]]):
            continue  # a remark that happens to hold separators
        lines.append(line)
        picked.append(pick(row))
    require_strokes(len(lines))
    cells = {role: [row[i] for row in picked] for i, role in enumerate(where)}
    del picked
    for role in cells.keys() - {"x", "y"}:
        if all(cell.strip().lower() in MISSING for cell in cells[role]):
            del cells[role]

    # Parsed together, so that one reading of "1,234" holds for both.
    xy = parse_numbers(cells["x"] + cells["y"], lines * 2, mark).reshape(2, -1).T
    across, downward = (UNITS_PER_MM.get(unit(header[where[axis]])) for axis in "xy")
    if across and downward:
        xy[:, 1] *= across / downward
    t = _seconds(cells["t"], lines, header[where["t"]]) if "t" in cells else None
    pressure = parse_numbers(cells["pressure"], lines) if "pressure" in cells else None
    down = np.ones(len(xy), bool)
    state = _pen_state(cells["down"], lines, header[where["down"]]) if "down" in cells else None
    if state is not None:
        down = state
    elif pressure is not None and (pressure > 0).any():
        down = ~(held(pressure) <= 0)
    if "stroke" in cells:
        labels = _labels(cells["stroke"])
        starts = _changes(labels)
        if state is None and not _records_hover(down, int(starts.sum()) + 1):
            down[:] = True
        down &= labels >= 0
    else:
        starts = _unmarked_starts(xy, t, np.array(lines), down)
        if not starts.any() and down.all() and state is None and pressure is None:
            raise unknown_columns("nothing shows where the pen was lifted", header)
    samples = Samples(xy, np.cumsum(starts | _changes(down)), t, pressure)

    page = _labels(cells["page"]) if "page" in cells else np.zeros(len(xy))
    numbers = np.unique(page[down])
    require_strokes(len(numbers))
    limits.check_pages(len(numbers))
    return [upright(pen_page(samples[down & (page == n)], across)) for n in numbers]


def _header_and_rows(text: str) -> tuple[list[str], Iterator[table.Row]]:
    found = table.find_header(text, lambda cells: {"x", "y"} <= usual_roles(cells).keys())
    if found:
        return found
    # Unusual names, or none: the header is whatever stands above the first row of numbers.
    lines = table.first_lines(text)
    for number, line in enumerate(lines):
        for separator in ";\t|, ":
            cells = table.split(line, separator)
            if sum(bool(NUMBER.fullmatch(cell)) for cell in cells) < max(2, len(cells) / 2):
                continue
            header = table.split(lines[number - 1], separator) if number else []
            if len(header) != len(cells) or len(set(header)) < len(header):
                header = [f"column {i + 1}" for i in range(len(cells))]
            return header, table.rows_below(text, number, separator, header)
    raise InputError(
        "it is neither a scan nor pen data. Use an image, a PDF, InkML, or a table with the "
        "columns x, y and stroke."
    )


def _seconds(cells: list[str], lines: list[int], name: str) -> Floats:
    if (t := clock_times(cells)) is not None:
        return t
    stated = SECONDS_IN.get(unit(name) or name.strip().casefold())
    return in_seconds(parse_numbers(cells, lines), [stated] if stated else [])


def _pen_state(cells: list[str], lines: list[int], name: str) -> Bools | None:
    """A browser's `buttons` has the tip as its lowest bit. Its `button` only says which one
    changed: 0 for the tip, and -1 for none."""
    values, name = held(parse_numbers(cells, lines)), name.strip().casefold()
    if name == "buttons":
        return values % 2 == 1
    if name == "button" and ((values < 0).any() or not (values == 1).any()):
        return None
    return values > 0


def _changes(values: Floats | Bools) -> Bools:
    return np.r_[False, values[1:] != values[:-1]]


def _labels(cells: list[str]) -> Floats:
    """Stroke or page labels as numbers. Names are numbered in order of appearance."""
    try:
        return np.nan_to_num(held(parse_numbers(cells, range(len(cells)))))
    except InputError:
        seen: dict[str, int] = {}
        return np.array([seen.setdefault(cell.strip(), len(seen)) for cell in cells], float)


def _records_hover(pressed: Bools, strokes: int) -> bool:
    """Whether numbered strokes include the pen's way through the air, or only light touches."""
    run_lengths = np.bincount(np.cumsum(_changes(pressed))[~pressed])
    return bool(np.count_nonzero(run_lengths >= SHORTEST_HOVER) > strokes / 4)


def _unmarked_starts(xy: Floats, t: Floats | None, lines: Ints, down: Bools) -> Bools:
    """Stroke starts in a table without stroke numbers, where only the ink may be recorded."""
    if not down.all():
        return np.zeros(len(xy), bool)
    if t is not None and (np.diff(t) > 0).any():
        pause = np.diff(t, prepend=t[0])
        return pause > max(0.04, 3 * float(np.median(pause[pause > 0])))
    skipped = np.diff(lines, prepend=lines[0] - 1)
    return (skipped > np.median(skipped)) | np.isnan(xy).all(axis=1)

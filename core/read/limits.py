"""How large an input may be. Each limit is checked before the memory for it is taken."""

from core.errors import InputError

FILE_BYTES = 1_000_000_000
TEXT_BYTES = 100_000_000  # pen data and tables, once unzipped
PAGE_PIXELS = 160_000_000  # A4 at 1200 dpi is 139 million
PAGES = 1_000
PEN_POINTS = 2_000_000
PEN_STROKES = 100_000
TABLE_ROWS = 2_000_000
TABLE_CELLS = 40_000_000
LINE_LENGTH = 100_000
XML_TAGS = 1_000_000
SPLIT = "Split it into smaller files"


def check(count: float, limit: int, what: str, remedy: str = SPLIT) -> None:
    """Refuse `count` of `what` if that is over `limit`. The checks below name their own limit."""
    if count > limit:
        raise InputError(f"it has more than the limit of {limit:,} {what}. {remedy}.")


def check_pixels(width: float, height: float) -> None:
    """Refuse a page of too many pixels."""
    check(width * height, PAGE_PIXELS, "pixels on a page", "Scan it at 300 to 600 dpi")


def check_pages(count: int) -> None:
    """Refuse a file of too many pages."""
    check(count, PAGES, "pages")


def check_points(count: int) -> None:
    """Refuse too many pen samples."""
    check(count, PEN_POINTS, "pen points")


def check_strokes(count: int) -> None:
    """Refuse too many pen strokes."""
    check(count, PEN_STROKES, "pen strokes")


def check_text(size: int) -> None:
    """Refuse text of too many bytes."""
    check(size, TEXT_BYTES, "bytes of text")


def check_rows(count: int) -> None:
    """Refuse a table of too many rows."""
    check(count, TABLE_ROWS, "rows")


def check_cells(count: int) -> None:
    """Refuse a table of too many cells."""
    check(count, TABLE_CELLS, "cells")

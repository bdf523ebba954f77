"""Who is enrolled, and with which takes."""

import sqlite3
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from core.errors import InputError
from core.exhibit import Stroke
from core.read import read_exhibit, read_file
from core.read.pages import naming
from core.read.text import tidy
from core.writers.alignment import split_spaced
from core.writers.enrolment import FEWEST_TAKES, Roster, is_enough
from core.writers.primitives import StrokeDistance, Take
from core.writers.variety import lacks_variety
from workbench.verification.store import add_takes, by_primitive, pack, transaction

ALPHABET = " ".join(string.ascii_lowercase)
WORDS = "quick brown jumps lazy dwarf sphinx glove maybe thank frozen eight policy"
TAKES = 4  # asked for on the pad
PAD_ROW = 18  # characters in one row of boxes, counting a space after each item
LATEST_TAKES = 6  # of a primitive are used, from enrolment and again from adaptation
MOST_WRITERS = 500
MOST_STROKES = 2_000  # in a file
MOST_POINTS = 200_000


def writer_name(name: str) -> str:
    name = tidy(name)
    if not name or not name.isprintable():
        raise InputError("Give the writer a name of printable characters.")
    return name


def pen_strokes(file: str | Path) -> list[Stroke]:
    path = Path(file)
    exhibit = read_exhibit(read_file(path), str(path))
    if exhibit.kind != "pen":
        raise InputError(f"{path}: this is a scan. Verification needs pen data, such as InkML.")
    strokes = [stroke for page in exhibit.pages for stroke in getattr(page, "strokes", ())]
    if len(strokes) > MOST_STROKES or sum(len(stroke.xy) for stroke in strokes) > MOST_POINTS:
        raise InputError(
            f"{path}: it has over {MOST_STROKES:,} strokes or {MOST_POINTS:,} points. "
            "Give a file that holds only the text asked for."
        )
    return strokes


def enrol(writer: str, files: Sequence[str | Path], text: str = ALPHABET) -> dict[str, int]:
    """Add one take from each file of every character or word in `text`, written well apart.

    Returns the number of takes that the writer now has of each.
    """
    primitives = unicodedata.normalize("NFC", text).split()
    if not primitives:
        raise InputError("The text is empty. List the characters or words that the files hold.")
    takes: list[tuple[str, Take]] = []
    for file in files:
        strokes = pen_strokes(file)
        with naming(str(file)):
            found = list(zip(primitives, split_spaced(strokes, len(primitives)), strict=True))
            require_writing(dict(found))
        takes += found
    enrol_takes(writer, takes)
    return take_counts().get(writer_name(writer), {})


def require_writing(takes: Mapping[str, Take]) -> None:
    """Anyone can repeat a row of dashes, so an enrolment of them would accept everyone."""
    if lacks_variety(takes):
        raise InputError(
            "These are lines, or one mark over again, and not the letters or words asked for. "
            "Write each one out."
        )


def enrol_takes(writer: str, takes: Iterable[tuple[str, Take]]) -> None:
    """All are stored, or none. A take given twice would make the writer seem never to vary."""
    writer, takes = writer_name(writer), list(takes)
    require_writing(dict(takes))
    with transaction() as db:
        query = "SELECT COUNT(DISTINCT writer) FROM takes WHERE writer != ?"
        if db.execute(query, (writer,)).fetchone()[0] >= MOST_WRITERS:
            raise InputError(f"{MOST_WRITERS} writers are enrolled, the limit. Remove one first.")
        for primitive, take in takes:
            query = "SELECT 1 FROM takes WHERE writer = ? AND primitive = ? AND ink = ?"
            if db.execute(query, (writer, primitive, pack(take))).fetchone():
                raise InputError(
                    f"This “{primitive}” is already enrolled for {writer}, so nothing was added. "
                    "Each take must be written afresh."
                )
            add_takes(db, writer, [(primitive, take)])


def take_counts() -> dict[str, dict[str, int]]:
    """For each writer, the enrolled takes of each primitive."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    with transaction() as db:
        query = "SELECT writer, primitive, COUNT(*) FROM takes WHERE enrolled GROUP BY 1, 2"
        for writer, primitive, count in db.execute(query):
            counts[writer][primitive] = count
    return dict(counts)


def is_ready(counts: dict[str, int]) -> bool:
    return is_enough([text for text, count in counts.items() if count >= FEWEST_TAKES])


def rows_to_write(text: str, counts: dict[str, int]) -> list[list[str]]:
    """The rows of boxes that are still to be filled on the pad, in order."""
    items = text.split()
    across = PAD_ROW // (len(items[0]) + 1)
    rows = [items[first : first + across] for first in range(0, len(items), across)]
    return [
        row
        for take in range(TAKES)
        for row in rows
        if min(counts.get(item, 0) for item in row) <= take
    ]


def remove_writer(writer: str) -> None:
    """Delete the writer's takes, challenges and responses."""
    writer = writer_name(writer)
    with transaction() as db:
        db.execute("DELETE FROM challenges WHERE writer = ?", (writer,))
        if not db.execute("DELETE FROM takes WHERE writer = ?", (writer,)).rowcount:
            raise InputError(f"No writer named {writer} is enrolled. Check the name.")


def load_roster(db: sqlite3.Connection, distance: StrokeDistance) -> Roster:
    rows = db.execute(
        """SELECT writer, primitive, ink FROM takes JOIN (
            SELECT id, ROW_NUMBER() OVER (
                PARTITION BY writer, primitive, challenge IS NULL ORDER BY id DESC) AS age
            FROM takes WHERE enrolled) USING (id)
        WHERE age <= ? ORDER BY writer, id""",
        (LATEST_TAKES,),
    )
    writers = groupby(rows, key=lambda row: row[0])
    return Roster({name: by_primitive(row[1:] for row in own) for name, own in writers}, distance)

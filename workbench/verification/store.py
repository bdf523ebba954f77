"""One SQLite file of enrolled takes, challenges and responses."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager

import numpy as np

from core.exhibit import Stroke
from core.writers.primitives import Take
from workbench.storage import database
from workbench.storage.home import data_folder

SCHEMA = (
    """CREATE TABLE challenges (
        id TEXT PRIMARY KEY, writer TEXT NOT NULL, text TEXT NOT NULL, cascade TEXT NOT NULL,
        distance TEXT NOT NULL, expires REAL NOT NULL, answered REAL, accepted INTEGER)""",
    # `challenge` is set on the takes of a response, which are enrolled only by adaptation.
    """CREATE TABLE takes (
        id INTEGER PRIMARY KEY, writer TEXT NOT NULL, primitive TEXT NOT NULL,
        challenge TEXT, enrolled INTEGER NOT NULL, ink BLOB NOT NULL)""",
    "CREATE INDEX takes_by_writer ON takes (writer, enrolled, primitive)",
    "CREATE INDEX takes_by_challenge ON takes (challenge)",
    "CREATE INDEX challenges_by_writer ON challenges (writer)",
)


def transaction() -> AbstractContextManager[sqlite3.Connection]:
    return database.transaction(data_folder() / "verification.sqlite", [SCHEMA], write=True)


def add_takes(
    db: sqlite3.Connection,
    writer: str,
    takes: Iterable[tuple[str, Take]],
    challenge: str | None = None,
) -> None:
    db.executemany(
        "INSERT INTO takes (writer, primitive, challenge, enrolled, ink) VALUES (?, ?, ?, ?, ?)",
        [(writer, text, challenge, challenge is None, pack(take)) for text, take in takes],
    )


def by_primitive(rows: Iterable[tuple[str, bytes]]) -> dict[str, list[Take]]:
    takes = defaultdict(list)
    for primitive, ink in rows:
        takes[primitive].append(unpack(ink))
    return dict(takes)


def pack(take: Take) -> bytes:
    """Little-endian 32-bit floats: the number of strokes, each one's number of points, and then
    x, y, seconds and pressure of every point. Place and time count from the take's first point,
    and what was not recorded is NaN.
    """
    points = np.concatenate(
        [
            np.column_stack(
                [s.xy, *(np.full(len(s.xy), np.nan) if v is None else v for v in (s.t, s.pressure))]
            )
            for s in take
        ]
    )
    points[:, :3] -= points[0, :3]
    counts = [len(take), *(len(stroke.xy) for stroke in take)]
    return np.concatenate([counts, points.ravel()]).astype("<f4").tobytes()


def unpack(ink: bytes) -> Take:
    values = np.frombuffer(ink, "<f4")
    start = int(values[0]) + 1
    strokes = []
    for count in values[1:start].tolist():
        rows = values[start : start + 4 * int(count)].reshape(-1, 4)
        t, pressure = (None if np.isnan(rows[0, i]) else rows[:, i] for i in (2, 3))
        strokes.append(Stroke(rows[:, :2], t, pressure))
        start += rows.size
    return tuple(strokes)

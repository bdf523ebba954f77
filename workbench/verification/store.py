"""One SQLite file of enrolled takes, challenges and responses."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import numpy as np

from core.errors import InputError
from core.exhibit import Stroke
from core.writers.primitives import Take
from workbench.home import data_folder

FORMAT = 1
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
    f"PRAGMA user_version = {FORMAT}",
)


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    path = data_folder() / "verification.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise InputError(f"{path} is from a newer version. Open it with that version.")
            for statement in SCHEMA if version == 0 else ():
                db.execute(statement)
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"{path} cannot be used ({error}), so this step was not saved. "
            "Check that the disk has room and that no other program holds the file."
        ) from error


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

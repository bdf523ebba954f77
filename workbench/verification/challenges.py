"""Issue a challenge, judge its one response, and adapt the enrolment from it."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from core.errors import InputError
from core.exhibit import Stroke
from core.writers import verification
from core.writers.challenge import THRESHOLDS, Challenge, Thresholds, generate
from core.writers.enrolment import ENOUGH, FEWEST_TAKES, PowerTable, is_enough, power_table, usable
from core.writers.primitives import StrokeDistance
from core.writers.variety import lacks_variety
from core.writers.verification import Verdict
from workbench.verification.enrolments import load_roster, pen_strokes, writer_name
from workbench.verification.store import add_takes, by_primitive, transaction

LIFETIME_S = 300
# Rejected responses are remembered only this far back, so that they cannot slow every check.
LATEST_REJECTED = 50

USED = "This challenge has been answered already. Ask for a new one."
EXPIRED = "This challenge has expired. Ask for a new one."

_CASCADE = TypeAdapter(Challenge)


@dataclass(frozen=True)
class Issued:
    id: str
    writer: str
    text: str
    expires: datetime
    by_letter: bool  # the writer enrolled letters, so must not join them


@dataclass(frozen=True)
class Accepted:
    id: str
    text: str
    answered: datetime
    adapted: bool


def discriminating_power(writer: str, distance: StrokeDistance = "dtw") -> PowerTable:
    with transaction() as db:
        roster = load_roster(db, distance)
    if not is_enough(usable(roster.enrolments.get(writer, {}))):
        raise InputError(
            f"{writer} is not enrolled, or not fully. Enrol at least {FEWEST_TAKES} takes each of "
            f"{ENOUGH}, under that name."
        )
    # Marks may have come one at a time, when no row could show that they were all alike.
    if lacks_variety({text: takes[-1] for text, takes in roster.enrolments[writer].items()}):
        raise InputError(
            f"The enrolment of {writer} holds lines, or one mark over again, and not letters or "
            "words. Remove the writer, and enrol them again."
        )
    return power_table(roster, writer)


def challenge(
    writer: str, distance: StrokeDistance = "dtw", thresholds: Thresholds = THRESHOLDS
) -> Issued:
    """A text that this writer has not been given before, good for one response."""
    writer = writer_name(writer)
    table = discriminating_power(writer, distance)
    with transaction() as db:
        used = {
            row[0] for row in db.execute("SELECT text FROM challenges WHERE writer = ?", (writer,))
        }
        made = generate(table, writer, np.random.default_rng(), used, thresholds)
        name, expires = secrets.token_hex(6), time.time() + LIFETIME_S
        db.execute(
            "INSERT INTO challenges VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)",
            (name, writer, made.text, _CASCADE.dump_json(made).decode(), distance, expires),
        )
    by_letter = any(len(word) > 1 for word in made.words)
    return Issued(name, writer, made.text, datetime.fromtimestamp(expires, UTC), by_letter)


def verify(challenge_id: str, file: str | Path) -> Verdict:
    """Judge a pen file as the response. A file that cannot be read leaves the challenge open."""
    return respond(challenge_id, pen_strokes(file))


def respond(challenge_id: str, strokes: Sequence[Stroke]) -> Verdict:
    # One transaction, so that of two responses sent at once only one is judged.
    with transaction() as db:
        query = "SELECT cascade, distance, expires, answered FROM challenges WHERE id = ?"
        row = db.execute(query, (challenge_id,)).fetchone()
        if row is None:
            raise InputError(f"There is no challenge {challenge_id}. Check it, or ask for another.")
        cascade, distance, expires, answered = row
        if answered is not None:
            return Verdict(USED)
        if time.time() > expires:
            return Verdict(EXPIRED)
        asked = _CASCADE.validate_json(cascade)
        earlier = db.execute(
            """SELECT primitive, ink FROM takes WHERE writer = :writer AND (
                challenge IS NULL
                OR challenge IN (SELECT id FROM challenges WHERE writer = :writer AND accepted)
                OR challenge IN (SELECT id FROM challenges WHERE writer = :writer AND NOT accepted
                                 ORDER BY answered DESC LIMIT :latest))""",
            {"writer": asked.writer, "latest": LATEST_REJECTED},
        ).fetchall()
        roster = load_roster(db, distance)
        verdict = verification.verify(asked, strokes, roster, by_primitive(earlier))
        add_takes(db, asked.writer, verdict.takes, challenge_id)
        db.execute(
            "UPDATE challenges SET answered = ?, accepted = ? WHERE id = ?",
            (time.time(), verdict.accepted, challenge_id),
        )
    return verdict


def adapt(challenge_id: str, undo: bool = False) -> None:
    """Add an accepted response to its writer's enrolment, or take it out again."""
    with transaction() as db:
        query = "SELECT 1 FROM challenges WHERE id = ? AND accepted"
        if not db.execute(query, (challenge_id,)).fetchone():
            raise InputError(f"Challenge {challenge_id} has no accepted response. Check the id.")
        db.execute("UPDATE takes SET enrolled = ? WHERE challenge = ?", (not undo, challenge_id))


def accepted_responses(writer: str) -> list[Accepted]:
    """The latest first."""
    with transaction() as db:
        rows = db.execute(
            """SELECT id, text, answered,
                EXISTS (SELECT 1 FROM takes WHERE challenge = challenges.id AND enrolled)
            FROM challenges WHERE writer = ? AND accepted ORDER BY answered DESC""",
            (writer,),
        ).fetchall()
    return [
        Accepted(name, text, datetime.fromtimestamp(answered, UTC), bool(adapted))
        for name, text, answered, adapted in rows
    ]

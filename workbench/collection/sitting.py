"""A sitting in which a writer copies prompts on the pen pad, and the lock that guards it.

Both are files in the data folder, so they hold in every tab and across a restart.
"""

import hashlib
import hmac
import os
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from core.errors import InputError
from core.exhibit import PenPage, sha256_of
from core.ink.inkml import to_inkml
from core.ink.strokes import bounds, moved
from core.words.edits import Transcript, page_transcript
from workbench.cases.file import CaseFile
from workbench.cases.records import Facts
from workbench.cases.store import open_case
from workbench.collection.pen_input import DEVICES, PadTake
from workbench.collection.prompts import prompt_lines
from workbench.storage.home import data_folder
from workbench.storage.output import write_file

SOURCE = "Pen pad"
SHORTEST_PIN = 4
FREE_TRIES = 5
WAIT_S = 30  # after each further wrong PIN

Stored = TypeVar("Stored", bound=BaseModel)
_one_at_a_time = threading.RLock()  # each tab is a thread


class Sitting(BaseModel, frozen=True):
    format: Literal[1] = 1
    case_id: str
    examiner: str
    writer: str
    dated: str
    lines: list[str]
    rounds: int

    @property
    def prompts(self) -> list[str]:
        return self.lines * self.rounds


class Lock(BaseModel):
    format: Literal[1] = 1
    salt: str
    pin_hash: str
    wrong_tries: int = 0
    last_try: float = 0


def lock_path() -> Path:
    return data_folder() / "collect-lock.json"


def _sitting_path() -> Path:
    return data_folder("collect") / "sitting.json"


def _take_path(number: int) -> Path:
    return data_folder("collect") / f"take-{number}.json"


def _load(kind: type[Stored], path: Path) -> Stored:
    try:
        return kind.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise InputError(
            f"{path} is damaged, or from a newer version. Move it out of the data folder."
        ) from error


def _hash(pin: str, salt: str) -> str:
    return hashlib.scrypt(pin.encode(), salt=salt.encode(), n=2**14, r=8, p=1).hex()


def is_locked() -> bool:
    return lock_path().exists()


def current_sitting() -> Sitting | None:
    """The sitting that is under way, or over but not yet in its case."""
    return _load(Sitting, _sitting_path()) if _sitting_path().exists() else None


def start(file: CaseFile, writer: str, text: str, rounds: int, pin: str) -> None:
    """Begin a sitting, and lock the app to it."""
    if not writer.strip():
        raise InputError("Name the writer.")
    if len(pin) < SHORTEST_PIN:
        raise InputError(f"Choose a PIN of at least {SHORTEST_PIN} characters.")
    sitting = Sitting(
        case_id=file.id,
        examiner=file.by,
        writer=writer,
        dated=time.strftime("%Y-%m-%d"),
        lines=prompt_lines(text),
        rounds=rounds,
    )
    salt = os.urandom(16).hex()
    with _one_at_a_time:
        if current_sitting():
            raise InputError("Another sitting is not yet saved. Finish it first.")
        discard()
        write_file(_sitting_path(), sitting.model_dump_json().encode())
        write_file(
            lock_path(), Lock(salt=salt, pin_hash=_hash(pin, salt)).model_dump_json().encode()
        )


def takes_done() -> int:
    return len(list(data_folder("collect").glob("take-*.json")))


def keep_take(number: int, take: PadTake) -> None:
    """Store the take of prompt `number`, from 0. One that is stored is never replaced."""
    with _one_at_a_time:
        if is_locked() and number == takes_done():
            write_file(_take_path(number), take.model_dump_json().encode())


def unlock(pin: str) -> None:
    """End the sitting. It is saved first, so that every tab unlocks onto the finished case."""
    with _one_at_a_time:
        if not is_locked():
            return
        lock = _load(Lock, lock_path())
        if lock.wrong_tries >= FREE_TRIES and 0 <= time.time() - lock.last_try < WAIT_S:
            raise InputError(f"Too many wrong PINs. Wait {WAIT_S} seconds.")
        if not hmac.compare_digest(_hash(pin, lock.salt), lock.pin_hash):
            lock.wrong_tries, lock.last_try = lock.wrong_tries + 1, time.time()
            write_file(lock_path(), lock.model_dump_json().encode())
            raise InputError("That is not the PIN.")
        try:
            with suppress(InputError):  # the sitting stays, and Collect offers to save it again
                save()
        finally:
            lock_path().unlink()


def save() -> None:
    """Put each round into the case as one reference, and end the sitting.

    It can be run again after a failure: a round that is already in the case is not added twice.
    """
    with _one_at_a_time:
        sitting = current_sitting()
        if sitting is None:
            return
        file = open_case(sitting.case_id, sitting.examiner)
        takes = [_load(PadTake, _take_path(number)) for number in range(takes_done())]
        size = len(sitting.lines)
        for first in range(0, len(takes), size):
            _save_round(file, sitting, first // size + 1, takes[first : first + size])
        discard()


def discard() -> None:
    _sitting_path().unlink(missing_ok=True)
    shutil.rmtree(data_folder("collect"))


def _save_round(file: CaseFile, sitting: Sitting, number: int, takes: list[PadTake]) -> None:
    text = "\n".join(sitting.lines[: len(takes)])
    devices = [DEVICES[take.pointer] for take in takes]
    data = _as_inkml(takes, {"prompts": text, "devices": " ".join(devices)})
    case = file.read()
    label = next((k for k, held in case.exhibits.items() if held.sha256 == sha256_of(data)), None)
    if label is None:
        source = f"{SOURCE}, with a {' and a '.join(dict.fromkeys(devices))}; round {number}"
        facts = Facts(sitting.writer, "original", source, sitting.dated, "requested")
        label = file.add_exhibit(data, f"round-{number}.inkml", "reference", facts).label
    if not page_transcript(file.read().edits(label), 0):
        file.edit(f"Named the words of {label} from its prompts", {label: [Transcript(0, text)]})


def _as_inkml(takes: list[PadTake], notes: dict[str, str]) -> bytes:
    """The takes as lines of one page, each just clear of the one above."""
    lines = [take.strokes(takes[0].started_ms) for take in takes]
    boxes = np.array([bounds(line) for line in lines])
    pitch = 1.2 * (boxes[:, 1, 1] - boxes[:, 0, 1]).max()
    strokes = [
        stroke
        for row, line in enumerate(lines)
        for stroke in moved(line, np.array([0, (row + 0.5) * pitch - boxes[row, :, 1].mean()]))
    ]
    stylus = all(take.pointer == "pen" for take in takes)
    tilts = [np.array(trace)[:, 4:] for take in takes for trace in take.traces] if stylus else []
    return to_inkml(PenPage(tuple(strokes)), notes, tilts)

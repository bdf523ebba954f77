"""A sitting in which a writer copies prompts on the pen pad.

It is a folder of files, so it holds in every tab and across a restart: a take for each finished
line, and a draft for each line that is on the pad or was left there.
"""

import shutil
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, groupby
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from core.errors import InputError
from workbench.cases.case import Case
from workbench.cases.file import CaseFile
from workbench.cases.records import Facts, WriterRenamed
from workbench.cases.store import open_case
from workbench.collection.lock import FREE_TRIES, Lock, is_locked, lock_path
from workbench.collection.pen_input import PadTake
from workbench.collection.prompts import SIGN, prompt_lines
from workbench.collection.rounds import WrittenLine, save_round
from workbench.storage.home import data_folder
from workbench.storage.output import write_file

_one_at_a_time = threading.RLock()  # each tab is a thread


class Sitting(BaseModel, frozen=True):
    format: Literal[1] = 1
    case_id: str
    examiner: str
    writer: str
    dated: str
    lines: list[str]
    rounds: int
    spare_lock: Lock | None = None  # stands in for a damaged one
    reopened: list[int] = []  # the lines that the writer went back to, in that order
    log_length: int | None = None  # of the case, when the sitting began
    signature: bool = False  # each round is one signature

    @property
    def prompts(self) -> list[str]:
        return self.lines * self.rounds


@dataclass(frozen=True)
class Saved:
    """What a sitting added to its case."""

    case_id: str
    labels: list[str]
    written: int  # lines
    unfinished: int  # of those
    asked: int


def _path(name: str) -> Path:
    return data_folder("collect") / f"{name}.json"


def _load[Stored: BaseModel](kind: type[Stored], path: Path) -> Stored:
    try:
        return kind.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise InputError(
            f"{path} is damaged, or from a newer version. Move it out of the data folder."
        ) from error


def _store(name: str, value: BaseModel) -> None:
    write_file(_path(name), value.model_dump_json().encode())


def current_sitting() -> Sitting | None:
    """The sitting that is under way, or over but not yet in its case."""
    return _load(Sitting, _path("sitting")) if _path("sitting").exists() else None


def start(
    file: CaseFile, writer: str, text: str, rounds: int, pin: str, signature: bool = False
) -> None:
    """Begin a sitting, and lock the app to it. For a `signature` there is no text."""
    if not writer.strip():
        raise InputError("Name the writer.")
    lock = Lock.of(pin)
    sitting = Sitting(
        case_id=file.id,
        examiner=file.by,
        writer=writer,
        dated=time.strftime("%Y-%m-%d"),
        lines=[SIGN] if signature else prompt_lines(text),
        signature=signature,
        rounds=rounds,
        spare_lock=lock,
        log_length=len(file.read().log),
    )
    with _one_at_a_time:
        if current_sitting():
            raise InputError("Another sitting is not yet saved. Finish it first.")
        discard()
        _store("sitting", sitting)
        lock.close()


def line_on_pad() -> int:
    """The first line that is not finished, from 0 and through all the rounds."""
    return next(number for number in count() if not _path(f"take-{number}").exists())


def draft_of(number: int) -> PadTake | None:
    with _one_at_a_time:
        path = _path(f"draft-{number}")
        return _load(PadTake, path) if path.exists() else None


def keep_draft(number: int, take: PadTake | None) -> None:
    """Store what is on the pad, which None says is nothing."""
    with _one_at_a_time:
        if is_locked() and number == line_on_pad():
            if take is None:
                _path(f"draft-{number}").unlink(missing_ok=True)
            else:
                _store(f"draft-{number}", take)


def keep_take(number: int, take: PadTake) -> None:
    """Finish the line on the pad. A tab that still shows an earlier line changes nothing."""
    with _one_at_a_time:
        if is_locked() and number == line_on_pad():
            _store(f"take-{number}", take)
            _path(f"draft-{number}").unlink(missing_ok=True)


def may_reopen(sitting: Sitting, number: int) -> bool:
    """Only the line that was finished last: a writer must not copy from their earlier ones."""
    return 0 <= number == line_on_pad() - 1 and number >= max(sitting.reopened, default=0)


def reopen(number: int) -> None:
    """Put a finished line back on the pad, to be completed or written again."""
    with _one_at_a_time:
        sitting = current_sitting()
        if is_locked() and sitting and may_reopen(sitting, number):
            _store(f"draft-{number}", _load(PadTake, _path(f"take-{number}")))
            reopened = [*sitting.reopened, number]
            _store("sitting", sitting.model_copy(update={"reopened": reopened}))
            _path(f"take-{number}").unlink()


def written_lines(sitting: Sitting) -> dict[int, WrittenLine]:
    """Every line that has ink, finished or not, by its number through all the rounds."""
    lines = {}
    for number, prompt in enumerate(sitting.prompts):
        finished = (path := _path(f"take-{number}")).exists()
        if take := _load(PadTake, path) if finished else draft_of(number):
            place = number % len(sitting.lines) + 1
            lines[number] = WrittenLine(place, prompt, take, finished, number in sitting.reopened)
    return lines


def unlock(pin: str) -> Saved | None:
    """End the sitting. It is saved first, so that every tab unlocks onto the finished case."""
    with _one_at_a_time:
        if not is_locked():
            return None
        _sound_lock().check(pin)
        try:
            with suppress(InputError):  # the sitting stays, and Collect offers to save it again
                return save()
            return None
        finally:
            lock_path().unlink()


def _sound_lock() -> Lock:
    """A damaged lock still asks for the same PIN, and gives no fresh tries."""
    try:
        return _load(Lock, lock_path())
    except InputError:
        sitting = current_sitting()
        if sitting is None or sitting.spare_lock is None:
            raise
        return sitting.spare_lock.model_copy(update={"wrong_tries": FREE_TRIES})


def save() -> Saved | None:
    """Put each round into the case as one reference, and end the sitting.

    It can be run again after a failure: a round that is already in the case is not added twice.
    """
    with _one_at_a_time:
        sitting = current_sitting()
        if sitting is None:
            return None
        file = open_case(sitting.case_id, sitting.examiner)
        facts = Facts(
            _present_name(sitting, file.read()), "original", "", sitting.dated, "requested"
        )
        facts = replace(facts, examined_as="signature" if sitting.signature else "")
        lines = written_lines(sitting)
        labels = [
            save_round(file, facts, round_number + 1, [lines[number] for number in numbers])
            for round_number, numbers in groupby(lines, lambda n: n // len(sitting.lines))
        ]
        discard()
    unfinished = sum(not line.finished for line in lines.values())
    return Saved(sitting.case_id, labels, len(lines), unfinished, len(sitting.prompts))


def _present_name(sitting: Sitting, case: Case) -> str:
    """A sitting can wait to be saved while its writer's name is corrected."""
    name = sitting.writer
    for entry in case.entries(WriterRenamed):
        if entry.number > (sitting.log_length or len(case.log)) and entry.record.writer == name:
            name = entry.record.name
    return name


def discard() -> None:
    _path("sitting").unlink(missing_ok=True)
    shutil.rmtree(data_folder("collect"))

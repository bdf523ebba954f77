"""Runs a batch in a process of its own, so that it outlives the browser tab and the app."""

import subprocess
import sys
import time
from pathlib import Path

from core.errors import InputError
from core.model import load_model
from workbench.screening.batch import Batch, Running, WordTests
from workbench.screening.run import run_batch

_children: dict[Path, subprocess.Popen[bytes]] = {}


class _Stopped(Exception):
    pass


def start(batch: Batch, miss_rate: float, word_tests: WordTests) -> None:
    if is_active(batch):
        return
    batch.note(miss_rate=miss_rate, word_tests=word_tests, error=None, progress=None)
    _stop_flag(batch).unlink(missing_ok=True)
    with (batch.folder / "errors.log").open("wb") as log:
        _children[batch.folder] = subprocess.Popen(
            [sys.executable, "-m", __name__, batch.folder, batch.model.path],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=Path(__file__).parents[2],
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def stop(batch: Batch) -> None:
    """The run ends at its next result. Nothing that it has done is lost."""
    _stop_flag(batch).touch()


def is_active(batch: Batch) -> bool:
    """Running, or started from here and not yet far enough to hold the lock."""
    child = _children.get(batch.folder)
    return (child is not None and child.poll() is None) or batch.is_running()


def _stop_flag(batch: Batch) -> Path:
    return batch.folder / "stop"


def _work(batch: Batch) -> None:
    shown_at = 0.0

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal shown_at
        if _stop_flag(batch).exists():
            raise _Stopped
        if time.monotonic() - shown_at > 0.5 or done in (0, total):
            batch.note(progress=[stage, done, total])
            shown_at = time.monotonic()

    try:
        run_batch(batch, batch.fact("miss_rate"), batch.fact("word_tests"), progress=progress)
    except (_Stopped, Running):
        pass
    except InputError as error:
        batch.note(error=str(error))


if __name__ == "__main__":
    _work(Batch(Path(sys.argv[1]), load_model(Path(sys.argv[2]))))

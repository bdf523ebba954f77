"""Runs a batch in a process of its own, so that it outlives the browser tab and the app."""

import subprocess
import sys
import threading
import time
from pathlib import Path

from core.errors import InputError
from core.model import load_model
from workbench.jobs.faults import log_fault
from workbench.screening.batch import Batch
from workbench.screening.lock import Running, is_running
from workbench.screening.run import run_batch
from workbench.storage.output import refusal, write_file

_children: dict[Path, subprocess.Popen[bytes]] = {}
_starting = threading.Lock()


class _Stopped(Exception):
    pass


def start(batch: Batch) -> None:
    """Do what is left to do at the batch's miss rate, with word tests on the referred pairs."""
    with _starting:
        if is_active(batch):
            return
        batch.note(error=None, progress=None)
        try:
            _stop_flag(batch).unlink(missing_ok=True)
            log = (batch.folder / "errors.log").open("wb")
        except OSError as error:
            raise refusal(batch.folder, error) from error
        with log:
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
    write_file(_stop_flag(batch), b"", durable=False)


def is_active(batch: Batch) -> bool:
    """Running, or started from here and not yet far enough to hold the lock."""
    child = _children.get(batch.folder)
    return (child is not None and child.poll() is None) or is_running(batch.folder)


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
        run_batch(batch, batch.state().miss_rate, "referred", progress=progress)
    except _Stopped, Running:
        pass
    except InputError as error:
        batch.note(error=str(error))
    except Exception as error:
        batch.note(error=log_fault(error))


if __name__ == "__main__":
    _work(Batch(Path(sys.argv[1]), load_model(Path(sys.argv[2]))))

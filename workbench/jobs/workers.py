"""Runs one function over many inputs: on this machine's cores, or on a Dask cluster.

A task gets the model and its own arguments, and needs nothing from the caller's disk.
"""

import itertools
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from core.errors import InputError
from core.model import Model, load_model
from workbench import __version__
from workbench.jobs.faults import Fault, fault_message, log_trace, trace_of
from workbench.jobs.threads import ONE_THREAD
from workbench.storage.method import code_version

FEWEST_FOR_PROCESSES = 6  # fewer tasks are over before the processes would have started

Task = Callable[..., Any]
Job = tuple[Any, tuple[Any, ...]]  # the caller's key, and the task's arguments

_installed: dict[str, Model] = {}


@dataclass(frozen=True)
class Failure:
    """Stands in for the result of a task that could not be done."""

    reason: str
    trace: str = ""  # where the fault is the workbench's own, and not the input's

    def about(self, name: str, known_as: str | None = None) -> str:
        """The reason, naming its file. Of several copies, only the one `known_as` was read."""
        tried = known_as or name
        named = self.reason if tried in self.reason else f"{tried}: {self.reason}"
        return named if tried == name else f"{name} is a copy of {tried}. {named}"

    def error(self, name: str | None = None) -> InputError | Fault:
        """What to raise where the work cannot go on without this result."""
        return (Fault if self.trace else InputError)(self.about(name) if name else self.reason)


CRASHED = Failure(
    "The process that was working on it stopped, perhaps for lack of memory.",
    trace="A worker process ended in the middle of a task.",
)


class Workers:
    """A context manager. Nothing is started until there is work."""

    def __init__(self, model: Model, cores: int | None = None, scheduler: str | None = None):
        self._model, self._cores, self._scheduler = model, cores, scheduler
        self._submit: Callable[..., Future[Any]] | None = None
        self._slots = 1
        self._running = ExitStack()
        _installed[model.version] = model

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._submit = None
        self._running.close()

    def map(self, task: Task, jobs: Iterable[Job]) -> Iterator[tuple[Any, Any]]:
        """Each job's key with `task(model, *arguments)` or a Failure, as they finish.

        Jobs start in order and are drawn only as needed, so memory does not grow with their number.
        """
        for key, result in self._map(task, iter(jobs)):
            if isinstance(result, Failure) and result.trace:
                log_trace(result.trace)
            yield key, result

    def _map(self, task: Task, jobs: Iterator[Job]) -> Iterator[tuple[Any, Any]]:
        first = list(itertools.islice(jobs, FEWEST_FOR_PROCESSES))
        if self._scheduler is None and (self._cores == 1 or len(first) < FEWEST_FOR_PROCESSES):
            with ThreadPoolExecutor(1) as here:
                yield from self._feed(task, itertools.chain(first, jobs), here.submit, 1)
        elif first:
            yield from self._feed(task, itertools.chain(first, jobs), self._started(), self._slots)

    def _feed(
        self, task: Task, jobs: Iterator[Job], submit: Callable[..., Future[Any]], slots: int
    ) -> Iterator[tuple[Any, Any]]:
        pending: dict[Future[Any], Job] = {}
        while True:
            for job in itertools.islice(jobs, 2 * slots - len(pending)):
                pending[self._start(submit, task, job)] = job
            if not pending:
                return
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                if not future.cancelled() and isinstance(future.exception(), BrokenExecutor):
                    yield from self._one_by_one(task, pending.values())
                    pending, submit = {}, self._started()
                    break
                yield pending.pop(future)[0], self._result(future)

    def _start(self, submit: Callable[..., Future[Any]], task: Task, job: Job) -> Future[Any]:
        try:
            return submit(_run, self._model.version, task, job[1])
        except BrokenExecutor as error:
            refused: Future[Any] = Future()
            refused.set_exception(error)
            return refused

    def _one_by_one(self, task: Task, jobs: Iterable[Job]) -> Iterator[tuple[Any, Any]]:
        """A dead process takes its whole pool along. Find the job to blame, and do the others."""
        self.__exit__()
        for job in jobs:
            future = self._start(self._started(), task, job)
            if isinstance(future.exception(), BrokenExecutor):
                self.__exit__()
                yield job[0], CRASHED
            else:
                yield job[0], future.result()

    def _result(self, future: Future[Any]) -> Any:
        if self._scheduler is None:
            return future.result()
        from workbench.jobs.dask import result_of

        return result_of(future, self._scheduler, CRASHED)

    def _started(self) -> Callable[..., Future[Any]]:
        if self._submit is None:
            if self._scheduler is None:
                executor, self._slots = self._processes()
            else:
                from workbench.jobs.dask import connect

                model_file = self._model.path.read_bytes()
                cluster = connect(self._scheduler, install, model_file, _software())
                executor, self._slots = self._running.enter_context(cluster)
            self._submit = executor.submit
        return self._submit

    def _processes(self) -> tuple[Any, int]:
        import loky  # unlike the standard pool, it does not run the caller's script again

        cores = self._cores or loky.cpu_count()
        lifeline, held = multiprocessing.Pipe(duplex=False)
        pool = loky.ProcessPoolExecutor(
            cores,
            initializer=_start_process,
            initargs=(lifeline, self._model.path, _software()),
            env=ONE_THREAD | {"OPENCV_FOR_THREADS_NUM": "1"},
        )
        self._running.enter_context(held)
        self._running.callback(pool.shutdown, kill_workers=True)
        return pool, cores


def install(model_file: bytes, callers_software: str) -> None:
    """Make a worker on another machine ready for tasks."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.npz")
        path.write_bytes(model_file)
        _install_from(path, callers_software)


def _install_from(model_path: Path, callers_software: str) -> None:
    if callers_software != _software():
        raise InputError(
            "A worker runs another version of the workbench, and could give other numbers. "
            "Install the same version on every machine, and start the workers again."
        )
    model = load_model(model_path)
    _ = model.weights, model.calibrator_json  # read while the file is still there
    _installed[model.version] = model


def _software() -> str:
    return f"{__version__} {code_version()}"


def _start_process(lifeline: Any, model_path: Path, callers_software: str) -> None:
    def end_with_the_caller() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the caller to handle
    threading.Thread(target=end_with_the_caller, daemon=True).start()
    _install_from(model_path, callers_software)


def _run(model_version: str, task: Task, arguments: tuple[Any, ...]) -> Any:
    model = _installed[model_version]
    try:
        return task(model, *arguments)
    except InputError as error:
        return Failure(str(error))
    except Exception as error:  # one odd file must not cost a batch its other thousands
        return Failure(fault_message(error), trace_of(error))

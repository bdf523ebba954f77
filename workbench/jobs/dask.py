"""A Dask distributed cluster as an executor. The only module that needs the `cluster` extra."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any

from core.errors import InputError

try:
    import distributed
except ImportError as error:
    raise InputError(
        "--scheduler needs Dask, which is not installed. Run: pip install 'dask[distributed]'"
    ) from error

WAIT_SECONDS = 20  # for the scheduler, and then for its first worker


class _SetUp(distributed.WorkerPlugin):
    """Runs on every worker, and on any that joins later."""

    def __init__(self, function: Callable[..., None], arguments: tuple[Any, ...]) -> None:
        self._function, self._arguments = function, arguments

    def setup(self, worker: object) -> None:
        self._function(*self._arguments)


@contextmanager
def connect(
    address: str, set_up: Callable[..., None], *arguments: Any
) -> Iterator[tuple[Executor, int]]:
    """The cluster's executor, and how many tasks it runs at once."""
    try:
        client = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{address}: no Dask scheduler answers there. Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError as error:
            raise InputError(
                f"{address}: the cluster has no workers. Start some with `dask worker {address}`."
            ) from error
        name = f"handwriting-workbench-{client.id}"
        try:
            client.register_plugin(_SetUp(set_up, arguments), name=name)
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        finally:
            if client.status == "running":
                client.unregister_worker_plugin(name)


def result_of(future: Future[Any], address: str, crashed: Any) -> Any:
    """Dask retries a lost worker's tasks. `crashed` stands for one that kills every worker."""
    try:
        return future.result()
    except distributed.KilledWorker:
        return crashed
    except (CancelledError, OSError) as error:
        raise InputError(
            f"{address}: the connection to the scheduler was lost. "
            "The work so far is saved: run the same command again."
        ) from error

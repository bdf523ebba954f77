"""CPU time, which unlike the clock hardly depends on what else the machine is doing."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from workbench.storage import cache


class Timing(NamedTuple):
    feature: str
    size: str
    cpu_seconds: float
    clock_seconds: float
    peak_megabytes: float | None = None


def call(feature: str, size: str, work: Callable[[], object]) -> Timing:
    cpu, clock = time.process_time(), time.perf_counter()
    work()
    return Timing(feature, size, time.process_time() - cpu, time.perf_counter() - clock)


def command(feature: str, size: str, *arguments: object) -> Timing:
    """The whole process, with its workers. The memory is that of the largest one."""
    clock = time.perf_counter()
    line = [sys.executable, "-m", "benchmarks.usage", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{feature} failed:\n{done.stderr}")
    cpu, megabytes = map(float, done.stdout.split())
    return Timing(feature, size, cpu, time.perf_counter() - clock, megabytes)


@contextmanager
def empty_home() -> Iterator[None]:
    """Nothing has been seen before, and the user's own data folder is left alone."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        cache.clear_memory()
        yield

"""Results that can be worked out again, kept in memory and in the data folder.

A key must name everything that its value depends on, apart from the release and the code behind a
comparison, which are part of every key. The cache only saves time: any entry may be damaged,
evicted or impossible to write.
"""

import contextlib
import os
import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.exhibit import sha256_of
from workbench import __version__
from workbench.storage import method
from workbench.storage.home import data_folder
from workbench.storage.output import write_file
from workbench.storage.packing import pack, unpack

MEMORY_BYTES = 128 * 2**20
DISK_BYTES = 4 * 2**30
# Entries are spread over sixteen times sixteen folders, each with an equal share of the space,
# so that making room never has to list the whole cache.
FOLDERS = 256


_memory: OrderedDict[str, tuple[Any, int]] = OrderedDict()
_held = 0  # bytes in `_memory`
_lock = threading.Lock()


def cached[Value](key: tuple[Any, ...], compute: Callable[[], Value]) -> Value:
    """The value of `compute()`, which must not be None. Keys are told apart by their `repr`."""
    value = recall(key)
    return keep(key, compute()) if value is None else value


def recall(key: tuple[Any, ...]) -> Any:
    """The value kept under `key`, or None."""
    name = _name(key)
    with _lock:
        if name in _memory:
            _memory.move_to_end(name)
            return _memory[name][0]
    try:
        path = _path(name)
        value = _hold(name, path.read_bytes())
    except OSError, InputError, ValueError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # eviction takes the least recently used
    return value


def keep[Value](key: tuple[Any, ...], value: Value) -> Value:
    """Returns the stored copy, so that a first run and a later one work on identical arrays."""
    name, packed = _name(key), pack(value)
    with contextlib.suppress(OSError, InputError):
        path = _path(name)
        _make_room(path.parent, len(packed))
        write_file(path, packed, durable=False)  # a torn entry fails its checksum
    return _hold(name, packed)


def clear_memory() -> None:
    global _held
    with _lock:
        _memory.clear()
        _held = 0


def _name(key: tuple[Any, ...]) -> str:
    return sha256_of(ascii((__version__, method.code_version(), key)).encode())


def _path(name: str) -> Path:
    return data_folder("cache", f"{int(name, 16) % FOLDERS:02x}") / name


def _hold(name: str, packed: bytes) -> Any:
    global _held
    value = unpack(packed)
    with _lock:
        _held += len(packed) - _memory.pop(name, (None, 0))[1]
        _memory[name] = value, len(packed)
        while _held > MEMORY_BYTES:
            _held -= _memory.popitem(last=False)[1][1]
    return value


def _make_room(folder: Path, needed: int) -> None:
    entries = []
    for entry in os.scandir(folder):
        with contextlib.suppress(FileNotFoundError):  # another process may be making room too
            entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    for _, size, path in sorted(entries, reverse=True):
        needed += size
        if needed > DISK_BYTES // FOLDERS:
            Path(path).unlink(missing_ok=True)

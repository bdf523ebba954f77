"""Pages that are decoded when asked for, and errors that name their file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import overload

from core.errors import InputError
from core.exhibit import ScanPage


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"Cannot read {name}: {error}",)
        raise


class LazyPages(Sequence[ScanPage]):
    """Holds no pixels, so a long file takes the memory of one page."""

    def __init__(self, count: int, decode: Callable[[int], ScanPage], name: str) -> None:
        self._numbers = range(count)
        self._decode = decode
        self._name = name

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> ScanPage: ...
    @overload
    def __getitem__(self, index: slice) -> list[ScanPage]: ...
    def __getitem__(self, index: int | slice) -> ScanPage | list[ScanPage]:
        if isinstance(index, slice):
            return [self[number] for number in self._numbers[index]]
        number = self._numbers[index]
        with naming(f"page {number + 1} of {self._name}"):
            return self._decode(number)

"""Reading a binary file from front to back."""

import struct
from dataclasses import dataclass
from typing import Any


class CutShort(ValueError):
    """The file does not hold what it announces."""


@dataclass
class Cursor:
    data: bytes
    at: int = 0

    def unpack(self, layout: str) -> tuple[Any, ...]:
        """The next little-endian values."""
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def take(self, count: int) -> bytes:
        """The next bytes."""
        self.at += count
        if self.at > len(self.data):
            raise CutShort
        return self.data[self.at - count : self.at]

    def big_endian(self, count: int) -> int:
        """The next bytes as an unsigned number."""
        return int.from_bytes(self.take(count))

    def varint(self) -> int:
        """The next number of seven bits a byte."""
        value = 0
        for shift in range(0, 70, 7):
            (byte,) = self.take(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise CutShort

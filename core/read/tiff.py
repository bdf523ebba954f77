"""What Pillow needs to read a TIFF rightly."""

import io

from PIL import ExifTags, TiffImagePlugin
from PIL.TiffImagePlugin import II, MM, OPEN_INFO, TiffImageFile

TAG = ExifTags.Base
BIG_TIFF = 43

# Its own decoder garbles uncompressed 16-bit planes.
TiffImagePlugin.READ_LIBTIFF = True
# It has no mode for 16-bit grey with alpha, so the two samples are read as one of 32 bits.
OPEN_INFO.update(
    {
        (order, 1, (1,), 1, (16, 16), (extra,)): ("I", "I;32N")
        for order in (II, MM)
        for extra in (0, 1, 2)
    }
)
OPEN_INFO[MM, 0, (1,), 1, (16,), ()] = "I;16B", "I;16B"


class WholeTiff(TiffImageFile):
    """Pillow takes a directory that is cut short for the last, and may give it a blank page."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        super().__init__(io.BytesIO(data))

    def seek(self, frame: int) -> None:
        """Go to a page, and raise OSError unless its directory and pixels are all in the file."""
        super().seek(frame)
        tags, data = self.tag_v2, self._data
        count_bytes, entry_bytes, link_bytes = (8, 20, 8) if BIG_TIFF in data[2:4] else (2, 12, 4)

        def number_at(offset: int, size: int) -> int:
            if offset + size > len(data):
                raise OSError("cut short")
            return int.from_bytes(
                data[offset : offset + size], "little" if data[:2] == II else "big"
            )

        start = tags.offset or 0
        link = start + count_bytes + entry_bytes * number_at(start, count_bytes)
        pixels = tags.get(TAG.StripOffsets) or tags.get(TAG.TileOffsets) or [len(data)]
        if number_at(link, link_bytes) != tags.next or max(pixels) >= len(data):
            raise OSError("cut short")

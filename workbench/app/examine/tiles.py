"""Clips as rows of pictures on the screen."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from workbench.app.offers import offer_picture
from workbench.cases.bench import Bench
from workbench.cases.search import Origins
from workbench.charts.chart import Clip
from workbench.charts.clips import MOST_COLUMNS, Origin, Room, clip_picture, lay_out, one_scale
from workbench.charts.svg import number, round_step

WITHDRAWN = "Withdrawn, and not printed"
_PIXELS_PER_MM = 5


@dataclass(frozen=True)
class Sheet:
    """Rows of clips in columns. A letter is drawn at most `most` times its usual size."""

    bench: Bench
    origins: Origins
    columns: Sequence[str]
    most: float

    def row(self, caption: str, clips: Sequence[Clip], texts: Sequence[str] = ()) -> dict[str, Any]:
        """What tiles.js draws. `texts` say what each clip is of."""
        placed = [(clip, origin) for clip in clips if (origin := self.origins.of(clip))]
        room, across = Room(200, 4, 64, self.most), min(max(len(self.columns), 1), MOST_COLUMNS)
        pictures, bar = {}, None
        if placed:
            true = one_scale([origin for _, origin in placed])
            layout = lay_out(placed, true, across, room)
            across, zoom = layout.across, layout.times * _PIXELS_PER_MM
            pictures = {
                clip: self._picture(clip, origin, each * _PIXELS_PER_MM)
                for (clip, origin), each in zip(placed, layout.zooms, strict=True)
            }
            length = round_step(80 / zoom)
            bar = {"text": f"{number(length)} mm", "width": length * zoom} if true else None
        gone = {"side": WITHDRAWN, "width": 60, "height": 30}
        tiles = [
            {"clip": asdict(clip), "source": clip.exhibit, "text": text} | pictures.get(clip, gone)
            for clip, text in zip(clips, texts or [""] * len(clips), strict=True)
        ]
        width = room.column(across) * _PIXELS_PER_MM
        return {"caption": caption, "tiles": tiles, "bar": bar, "columnWidth": width}

    def _picture(self, clip: Clip, origin: Origin, zoom: float) -> dict[str, Any]:
        width, height = (max(round(side * zoom), 1) for side in clip.size)
        case = self.bench.case
        key = case.id, case.whole_of(clip.exhibit).sha256, clip.page, clip.corners, width
        address = offer_picture(
            key, lambda: clip_picture(clip, origin, width).encode(), "image/svg+xml"
        )
        source = origin.source(clip)
        return {
            "side": origin.side,
            "source": source,
            "src": address,
            "width": width,
            "height": height,
        }

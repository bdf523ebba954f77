"""A few lines of a file's writing, to show beside its name."""

import numpy as np

from core.model import Model
from core.read import read_exhibit
from workbench.charts.specimen import Specimen, draw_region, extent
from workbench.charts.svg import Canvas
from workbench.documents.analysis import analysed_document
from workbench.documents.sources import Source
from workbench.storage import cache
from workbench.writers.search import Reader

SIZE = np.array([450, 130])
HEIGHTS_ACROSS = 30  # so that every hand is shown at one size of writing


def excerpt(source: Source, read: Reader, model: Model) -> str:
    """As SVG, from the start of the page with the most writing."""
    key = "excerpt", source.sha256, model.version
    return cache.cached(key, lambda: _draw(read(source), source.name, model))


def _draw(data: bytes, name: str, model: Model) -> str:
    document = analysed_document(data, name, model)
    number = int(np.argmax([page.description.amount.sum() for page in document.pages]))
    page = document.pages[number]
    words = [word for word in page.words if not word.excluded]
    canvas = Canvas()
    if words:
        lines = np.array([word.line for word in words])
        full = np.flatnonzero(np.bincount(lines) >= np.bincount(lines).max() / 2)[0]
        points = np.concatenate([word.points for word in words if word.line == full])
        corner, size = extent(page.ink.level[points], 0.5)
        zoom = SIZE[0] / HEIGHTS_ACROSS
        shown = (SIZE - 2) / zoom
        if page.right_to_left:
            corner[0] += size[0] - shown[0]
        specimen = Specimen("", read_exhibit(data, name), document)
        draw_region(canvas, specimen, number, (corner, shown), (1, 1), zoom)
    else:
        canvas.text(8, 24, "No handwriting was found.")
    return canvas.svg(*SIZE)

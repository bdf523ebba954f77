"""A few lines of a file's writing, to show beside its name."""

import numpy as np

from core.analysis.page import ANOTHER_PART
from core.evidence.hands import hand_documents
from core.model import Model
from core.read import read_exhibit
from workbench.charts.specimen import Specimen, draw_region, extent
from workbench.charts.svg import Canvas
from workbench.documents.analysis import analysed_document
from workbench.documents.sources import Reader
from workbench.storage import cache
from workbench.writers.features import FileHand

SIZE = np.array([450, 130])
HEIGHTS_ACROSS = 30  # so that every hand is shown at one size of writing


def excerpt(hand: FileHand, read: Reader, model: Model) -> str:
    """As SVG, from the start of the page with the most writing in this hand."""
    key = "excerpt", hand.source.sha256, hand.source.layer, hand.number, model.version
    return cache.cached(key, lambda: _draw(read(hand.source), hand, model))


def _draw(data: bytes, hand: FileHand, model: Model) -> str:
    name, columns = hand.source.name, hand.source.columns
    whole = analysed_document(data, name, model, columns=columns)
    _, document = hand_documents(whole, model)[hand.number]
    number = int(np.argmax([sum(not w.excluded for w in page.words) for page in document.pages]))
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
        others = [page.ink.level[w.points, 1] for w in page.words if w.excluded == ANOTHER_PART]
        below = [ys.min() - corner[1] for ys in others if ys.mean() > corner[1] + size[1]]
        shown[1] = min(shown[1], max(size[1], min(below, default=np.inf)))  # one hand alone
        if page.right_to_left:
            corner[0] += size[0] - shown[0]
        specimen = Specimen("", read_exhibit(data, name, columns), document)
        draw_region(canvas, specimen, number, (corner, shown), (1, 1), zoom)
    else:
        canvas.text(8, 24, "No handwriting was found.")
    return canvas.svg(*SIZE)

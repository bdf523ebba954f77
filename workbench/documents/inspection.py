"""What the workbench finds in one file, before any comparison."""

from os import PathLike
from pathlib import Path
from typing import Any

from core.arrays import Box
from core.document import PageAnalysis, WordAt
from core.evidence.hands import find_hands
from core.model import Model, load_model
from core.read import read_file
from core.read.layers import LAYER
from core.words.clusters import cluster_documents
from workbench.documents.analysis import analysed_document


def inspect(
    file: str | PathLike[str], model: Model | None = None, layer: str | None = None
) -> dict[str, Any]:
    """What `workbench inspect --json` prints. Words that are left out are listed apart."""
    model = model or load_model()
    document = analysed_document(
        read_file(Path(file)), str(file), model, columns={LAYER: layer} if layer else None
    )
    clusters = cluster_documents([document])
    hands = find_hands(document, model)
    return {
        "kind": document.kind,
        "sha256": document.sha256,
        "hands": [hands.place(hand) for hand in range(hands.count)],
        "pages": [
            {
                "strokes": page.strokes,
                "units_per_mm": page.units_per_mm,
                "right_to_left": page.right_to_left,
                "damage": list(page.damage),
                "words": [
                    {
                        "box": list(map(float, word.box)),
                        "text": (text := page.description.text[index] or None),
                        "confidence": text and float(page.description.confidence[index]),
                        "line": int(word.line),
                        "cluster": clusters.get(WordAt(0, number, index)),
                        "hand": hands.of_word[WordAt(0, number, index)],
                    }
                    for index, word in enumerate(page.words)
                    if not word.excluded
                ],
                "excluded": [
                    {"box": list(map(float, box)), "reason": reason}
                    for box, reason in _left_out(page)
                ],
            }
            for number, page in enumerate(document.pages)
        ],
    }


def _left_out(page: PageAnalysis) -> list[tuple[Box, str]]:
    """The marks that were never traced, then the words that were and are no handwriting."""
    marks = [(each.box, each.reason) for each in page.left_out]
    return marks + [(word.box, word.excluded) for word in page.words if word.excluded]

"""What the workbench finds in one file, before any comparison."""

from os import PathLike
from pathlib import Path
from typing import Any

from core.document import WordAt
from core.model import Model, load_model
from core.words.clusters import cluster_documents
from workbench.documents.analysis import analyse_file


def inspect(file: str | PathLike[str], model: Model | None = None) -> dict[str, Any]:
    """What `workbench inspect --json` prints. Words that are left out are listed apart."""
    model = model or load_model()
    document = analyse_file(Path(file), model)
    clusters = cluster_documents([document])
    return {
        "kind": document.kind,
        "sha256": document.sha256,
        "pages": [
            {
                "strokes": page.strokes,
                "units_per_mm": page.units_per_mm,
                "right_to_left": page.right_to_left,
                "words": [
                    {
                        "box": list(map(float, word.box)),
                        "line": int(word.line),
                        "cluster": clusters.get(WordAt(0, number, index)),
                    }
                    for index, word in enumerate(page.words)
                    if not word.excluded
                ],
                "excluded": [
                    {"box": list(map(float, word.box)), "reason": word.excluded}
                    for word in page.words
                    if word.excluded
                ],
            }
            for number, page in enumerate(document.pages)
        ],
    }

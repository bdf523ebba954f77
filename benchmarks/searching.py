"""The figures of docs/screening.md: searches and groups among writers that the model never saw.

python -m benchmarks.searching CORPUS
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.corpus import set_aside
from core.evaluation import identification
from core.evaluation.dataset import Row
from core.evidence.style import Profiles, style_scores
from core.model import load_model
from core.writers.identification import group
from workbench.cli.progress import Ticker
from workbench.validation.runs import mapping


def report(name: str, rows: Sequence[Row], words: int | None = None) -> None:
    model = load_model()
    with mapping(model, Ticker()) as map_:
        jobs = [(row, words) for row in identification.rows_to_use(rows)]
        sheets = map_("Analysing", identification.searched_file, jobs)
    print(name, identification.summarise(list(identification.trials(sheets, model))))
    profiles = Profiles.stack([sheet.whole.profile for sheet in sheets])
    writers, groups = np.array([sheet.writer for sheet in sheets]), group(profiles, model)
    a, b = np.triu_indices(len(sheets), 1)
    placed, right = (groups[a] == groups[b]) & (groups[a] >= 0), writers[a] == writers[b]
    print(f"  grouping: precision {right[placed].mean():.3f}, recall {placed[right].mean():.3f}")

    scores = style_scores(profiles, profiles)
    np.fill_diagonal(scores, -np.inf)
    hits = writers[np.argsort(-scores)[:, :-1]] == writers[:, None]
    hits = hits[hits.any(axis=1)]
    precision = (hits * hits.cumsum(axis=1) / np.arange(1, len(sheets))).sum(1) / hits.sum(1)
    print(f"  each page against all: top-1 {hits[:, 0].mean():.1%}, mAP {precision.mean():.1%}")


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    for folder in "icdar", "whiteboard", "arabic", "iam":
        report(folder, set_aside(corpus, folder))
    report("wordlists, ten words", set_aside(corpus, "wordlists"), 10)

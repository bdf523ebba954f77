"""The figures of docs/model-card.md that need the corpus. See model_card.py for the rest.

python -m benchmarks.accuracy CORPUS [dual] [persian] [words] [reading]
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.corpus import rows_of, set_aside
from core.analysis.page import analyse
from core.evaluation import metrics
from core.evaluation.dataset import true_lines, true_words
from core.evaluation.segmentation import score_words
from core.evaluation.summary import summary
from core.evaluation.variants import NATURAL
from core.evidence.compare import compare
from core.model import load_model
from workbench.validation.runs import validate_comparisons


def dual(corpus: Path) -> None:
    """Real paper against a real tablet. No part of the model was fitted on it."""
    model = load_model()
    sheets = [(row, analyse(row.exhibit(), model)) for row in rows_of(corpus, "dual")]
    results = [
        (a.writer == b.writer, compare(scan, [pen], model))
        for (a, scan), (b, pen) in product(sheets, repeat=2)
        if (scan.kind, pen.kind) == ("scan", "pen") and a.sheet != b.sheet
    ]
    same = np.array([one_writer for one_writer, _ in results])
    for name in "fused", "style", "ks", "kl":
        lines = [finding if name == "fused" else getattr(finding, name) for _, finding in results]
        lrs = np.array([line.log10_lr or 0 for line in lines])
        print(
            f"dual, {name}: EER {metrics.eer(lrs, same):.1%}, Cllr {metrics.cllr(lrs, same):.2f}; "
            f"one writer {lrs[same].min():.2f} to {lrs[same].max():.2f}, "
            f"two writers {lrs[~same].min():.2f} to {lrs[~same].max():.2f}"
        )
    print("dual, abstained:", sum(bool(finding.abstention) for _, finding in results))


def persian(corpus: Path) -> None:
    """A language that nothing was fitted on, in a script that was fitted on paper alone."""
    scored = validate_comparisons(rows_of(corpus, "persian"), load_model(), lambda *_: None).pairs
    print("persian", summary(scored[scored.form == NATURAL]))


def words(corpus: Path) -> None:
    model = load_model()
    for name in "vietnamese", "wordlists", "arabic_words", "washington":
        rows = set_aside(corpus, name) or rows_of(corpus, name)  # the last has no writers
        truths = [(row, true_words(row)) for row in rows]
        pages = [(row, analyse(row.exhibit(), model), truth) for row, truth in truths if truth]
        print(name, score_words(pages))


def reading(corpus: Path) -> None:
    """Edit distance of each page's letters and digits from its transcript, ignoring case."""
    model = load_model()
    for name in "iam", "whiteboard":
        wrong = total = 0
        for row in set_aside(corpus, name):
            if truth := "".join(filter(str.isalnum, "".join(true_lines(row)).lower())):
                page = analyse(row.exhibit(), model).pages[0]
                wrong += _edit_distance("".join(page.description.text).lower(), truth)
                total += len(truth)
        print(f"{name}: {wrong / total:.1%} of {total:,} letters misread")


def _edit_distance(read: str, truth: str) -> int:
    places = np.arange(len(truth) + 1)
    row, wanted = places, np.array(list(truth))
    for letter in read:
        row = np.append(row[0] + 1, np.minimum(row[1:] + 1, row[:-1] + (wanted != letter)))
        row = np.minimum.accumulate(row - places) + places
    return int(row[-1])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (dual, persian, words, reading)}
    for wanted in sys.argv[2:] or parts:
        parts[wanted](Path(sys.argv[1]))

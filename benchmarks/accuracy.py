"""The figures of docs/model-card.md that need the corpus. See model_card.py for the rest.

python -m benchmarks.accuracy CORPUS [dual] [persian] [words] [signatures]
"""

import sys
from dataclasses import replace
from itertools import combinations, groupby, product
from pathlib import Path

import numpy as np

from benchmarks.corpus import rows_of
from core.analysis.page import analyse, analyse_page, with_words
from core.document import PageSetup
from core.evaluation import metrics
from core.evaluation.dataset import UNSEEN_FOLD, true_words
from core.evaluation.segmentation import score_words
from core.evaluation.summary import summary
from core.evaluation.variants import NATURAL
from core.evidence.compare import compare
from core.evidence.word_distance import curves_of, distances
from core.model import load_model
from core.words.segment import make_word
from workbench.validation.runs import validate_comparisons

ENROLLED_SIGNATURES = 5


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
        rows = [row for row in rows_of(corpus, name) if row.fold == UNSEEN_FOLD]
        truths = [(row, true_words(row)) for row in rows]
        pages = [(row, analyse(row.exhibit(), model), truth) for row, truth in truths if truth]
        print(name, score_words(pages))


def signatures(corpus: Path) -> None:
    """A signature's mean word distance from five of its writer's, over theirs from each other."""
    model, scores, own = load_model(), {"shape": [], "shape, speed and pressure": []}, []
    rows = sorted(rows_of(corpus, "signatures"), key=lambda r: (r.writer, r.label))
    within = np.array(list(combinations(range(ENROLLED_SIGNATURES), 2)))
    for _, group in groupby(rows, key=lambda row: row.writer):
        stretches = []
        for row in (signed := list(group)):
            page = analyse_page(row.exhibit().pages[0], 0, model, PageSetup(rotation=0))
            whole = make_word(page.ink, np.arange(len(page.ink.xy)), 0)
            stretches.append(curves_of(with_words(page, [whole], model), 0))
        own += [row.label != "simulated" for row in signed[ENROLLED_SIGNATURES:]]
        asked = range(ENROLLED_SIGNATURES, len(signed))
        between = np.array(list(product(asked, range(ENROLLED_SIGNATURES))))
        static = [(replace(c, dynamics=c.dynamics * np.nan), kept) for c, kept in stretches]
        for values, each in zip(scores.values(), (static, stretches), strict=True):
            apart = distances(each, between).reshape(len(asked), -1).mean(axis=1)
            values.extend(-apart / distances(each, within).mean())
    for name, values in scores.items():
        print(f"signatures, {name}: EER {metrics.eer(np.array(values), np.array(own)):.1%}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (dual, persian, words, signatures)}
    for wanted in sys.argv[2:] or parts:
        parts[wanted](Path(sys.argv[1]))

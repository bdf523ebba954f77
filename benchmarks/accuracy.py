"""The figures of docs/model-card.md, all on writers that the shipped model was not fitted on.

python -m benchmarks.accuracy CORPUS [pairs] [dual] [persian] [words] [signatures]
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
from core.evaluation.pairs import LEFT_OUT, Pairs
from core.evaluation.segmentation import score_words
from core.evaluation.summary import sets, summary
from core.evaluation.variants import BOTH_SHORT, DISGUISED, NATURAL, SHORT, UNFORESEEN
from core.evidence.compare import compare
from core.evidence.word_distance import curves_of, distances
from core.model import load_model
from core.words.segment import make_word
from workbench.results.error_rates import rate_cells
from workbench.validation.runs import validate_comparisons

ENROLLED_SIGNATURES = 5


def pairs(_: Path) -> None:
    """Cross-validated when the model was fitted, and stored in it."""
    scored = Pairs.of_model(load_model())
    left_out = scored.collection_left_out
    pooled = {
        (name, "all", form): scored[rows]
        for name, among in (("all", ~left_out), (f"all{LEFT_OUT}", left_out))
        for form in (NATURAL, SHORT, BOTH_SHORT, DISGUISED, UNFORESEEN)
        if (rows := among & (scored.form == form)).any()
    }
    for key, part in (sets(scored) | pooled).items():
        print(_line(", ".join(key), part))


def _line(name: str, scored: Pairs) -> str:
    def span(interval: tuple[float, float] | None, form: str) -> str:
        return f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else "none"

    s = summary(scored)
    return (
        f"{name}: {'; '.join(f'{key} {text}' for key, text in rate_cells(s.rates).items())}; "
        f"intervals: EER {span(s.eer_interval, '.1%')}, Cllr {span(s.cllr_interval, '.2f')}; "
        f"style {s.style_eer:.1%}, KS {s.ks_eer:.1%}, KL {s.kl_eer:.1%}; wrong at probable "
        f"{s.badly_wrong_same:.2%} and {s.badly_wrong_different:.2%}; kept {s.kept:.1%}, "
        f"set aside {s.set_aside:.1%}"
    )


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
    print(_line("persian", scored[scored.form == NATURAL]))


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
    parts = {part.__name__: part for part in (pairs, dual, persian, words, signatures)}
    for wanted in sys.argv[2:] or parts:
        parts[wanted](Path(sys.argv[1]))

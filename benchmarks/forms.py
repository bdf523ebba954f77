"""Whether the forms that are named as the reason for a result are its reason.

    python -m benchmarks.forms CORPUS [--model MODEL] [--writers 12]

Their ink is erased from the questioned page, which is then read and scored afresh. Each writer is
set against another sheet of their own and against one of another's. They are those who were set
aside, or with MODEL those of the unseen fold, which it must have been fitted without.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks.corpus import rows_of, set_aside
from core.analysis.page import analyse, with_words
from core.arrays import Bools
from core.document import Document
from core.evaluation.dataset import UNSEEN_FOLD, Row
from core.evidence.compare import compare
from core.evidence.finding import Form
from core.evidence.style import profile, style_scores
from core.model import Model, load_model
from core.words.letters import piece_points
from workbench.report.forms import LEADING
from workbench.results.forms import by_direction

FOLDERS = "iam", "whiteboard", "arabic"
CONTROLS = "as many", "as much ink"
RARE = 0.01, 0.05


def two_sheets(rows: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """Of each writer. Where there are both, a rendered page and then pen data."""
    by_writer = defaultdict(list)
    for row in sorted(rows, key=lambda row: not row.rendered):
        by_writer[row.writer].append(row)
    for first, *rest in by_writer.values():
        if others := [row for row in rest if row.sheet != first.sheet]:
            yield first, others[-1]


def ink_of(form: Form, questioned: Document) -> Bools:
    (page,) = questioned.pages
    ink = np.zeros(len(page.ink.xy), bool)
    for _, _, word, piece in form.questioned:
        ink[piece_points(page, word, piece)] = True
    return ink


def without(ink: Bools, questioned: Document, model: Model) -> Document:
    (page,) = questioned.pages
    words = (replace(word, points=word.points[~ink[word.points]]) for word in page.words)
    left = [word for word in words if len(word.points)]
    return replace(questioned, pages=(with_words(page, left, model),))


def trial(
    questioned: Document, reference: Document, model: Model, rng: np.random.Generator
) -> dict[str, float] | None:
    """How far each erasure moves the style score against the result. None if there is none."""
    finding = compare(questioned, [reference], model, permutations=1, explained=True)
    leading = next(iter(by_direction(finding).values()))[:LEADING]
    if not leading:
        return None
    named = np.any([ink_of(form, questioned) for _, form in leading], axis=0)
    shuffled = rng.permutation([ink_of(form, questioned) for form in finding.forms])
    drawn = np.logical_or.accumulate(shuffled)
    erasures = named, drawn[len(leading) - 1], drawn[abs(drawn.sum(1) - named.sum()).argmin()]
    known = profile([reference], model)
    before, *after = (
        style_scores(profile([each], model), known).item()
        for each in (questioned, *(without(ink, questioned, model) for ink in erasures))
    )
    moves = (before - np.array(after)) * (1 if finding.log10_lr > 0 else -1)
    common = np.array([form.as_close / form.population for form in finding.forms])
    return (
        {"score": before, "ink named": named.mean()}
        | dict(zip(("named", *CONTROLS), moves, strict=True))
        | {f"beats {name}": moves[0] > move for name, move in zip(CONTROLS, moves[1:], strict=True)}
        | {f"as close in {share:.0%} or fewer": np.mean(common <= share) for share in RARE}
    )


def main(corpus: Path, model: Path | None = None, writers: int = 12) -> None:
    fitted, rng, trials = load_model(model), np.random.default_rng(0), []
    for folder in FOLDERS:
        fold = [r for r in rows_of(corpus, folder) if r.fold == UNSEEN_FOLD and not r.set_aside]
        sheets = list(two_sheets(fold if model else set_aside(corpus, folder)))[:writers]
        pages = [[analyse(row.exhibit(), fitted) for row in pair] for pair in sheets]
        for number, (questioned, own) in enumerate(pages):
            for truth, reference in ("one writer", own), ("two writers", pages[number - 1][1]):
                if moved := trial(questioned, reference, fitted, rng):
                    trials.append({"set": folder, "truth": truth} | moved)
    table = pd.DataFrame(trials)
    for by in ["set", "truth"], ["truth"]:
        groups = table.groupby(by)
        means = groups.mean(numeric_only=True).assign(pairs=groups.size())
        errors = groups[["named", *CONTROLS]].sem().add_prefix("standard error, ")
        print(means.join(errors).T.round(3).to_string(), end="\n\n")


if __name__ == "__main__":
    typer.run(main)

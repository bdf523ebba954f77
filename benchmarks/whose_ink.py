"""Wrong levels on pages with other ink, poor copies and several hands, all simulated.

    python -m benchmarks.whose_ink CORPUS FONTS [--writers 20] [--only NAME]...

The writers are those who were set aside. FONTS holds Latin fonts that no network was trained on.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Annotated, NamedTuple

import cv2
import numpy as np
import typer

from benchmarks.other_ink import OTHER_INK, POOR_COPIES, Props
from core.analysis.page import analyse
from core.arrays import Image
from core.document import Document
from core.evaluation.dataset import read_index
from core.evidence.compare import compare
from core.evidence.finding import Finding
from core.evidence.hands import hands_in
from core.exhibit import Exhibit, ScanPage, sha256_of
from core.model import Model, load_model

FOLDERS = "csafe", "iam", "icdar", "arabic"
HANDS = "hands"


class Trial(NamedTuple):
    page: Image
    own: Image  # another page by its writer
    other: Image  # two pages by a second writer
    others_own: Image
    stranger: Image


def _page(exhibit: Exhibit) -> Image:
    page = exhibit.pages[0]
    assert isinstance(page, ScanPage)
    grey = cv2.convertScaleAbs(page.grey, alpha=255 / np.median(page.grey))
    rows = np.flatnonzero((grey[:, 30:-30] < 190).sum(axis=1) > 12)
    return grey[max(0, rows[0] - 30) : rows[-1] + 30]


def trials(corpus: Path, folder: str) -> Iterator[Trial]:
    by_writer = defaultdict(list)
    for row in read_index(corpus / folder / "index.csv"):
        if row.set_aside and row.script != "greek" and "PHR" not in row.text:
            by_writer[row.writer].append(row)
    writers = [rows for rows in by_writer.values() if len(rows) > 1]
    for n, own in enumerate(writers if len(writers) > 2 else []):
        other, third = writers[n - 1], writers[n - 2]
        rows = own[0], own[-1], other[-1], other[0], third[0]
        yield Trial(*(_page(row.exhibit()) for row in rows))


def _analysed(grey: Image, model: Model) -> Document:
    return analyse(Exhibit("scan", sha256_of(grey.tobytes()), [ScanPage(grey)]), model)


def _level(finding: Finding) -> int:
    """Of the part that is most like the references, where the page has several hands."""
    return max((part.finding.level for part in finding.parts), default=finding.level)


def _stacked(top: Image, bottom: Image) -> Image:
    width = max(top.shape[1], bottom.shape[1])
    return np.vstack(
        [np.pad(p, ((0, 0), (0, width - p.shape[1])), "maximum") for p in (top, bottom)]
    )


def _lines(grey: Image, document: Document, lines: slice) -> Image:
    """These lines of a page alone, without the tails of their neighbours."""
    page = document.pages[0]
    wanted = sorted({word.line for word in page.words})[lines]
    points = np.concatenate([word.points for word in page.words if word.line in wanted])
    near = np.zeros_like(grey)
    for x, y in np.rint(page.ink.xy[points]).astype(int).tolist():
        cv2.circle(near, (x, y), 7, 255, -1)
    rows = np.flatnonzero(near.any(axis=1))
    return np.pad((grey | ~near)[rows[0] : rows[-1]], ((8, 8), (0, 0)), constant_values=255)


def hands_outcomes(trial: Trial, model: Model) -> Iterator[tuple[str, bool]]:
    page, own, other, others_own = (_analysed(grey, model) for grey in trial[:4])
    count = len({word.line for word in others_own.pages[0].words})
    half = max(2, len({word.line for word in page.pages[0].words}) // 2)
    top = _lines(trial.page, page, slice(half))
    for name, first, lines in (
        ("half a page", top, slice(-max(2, count // 2), None)),
        ("one added line", trial.page, slice(1, 2)),
    ):
        mixed = _analysed(_stacked(first, _lines(trial.others_own, others_own, lines)), model)
        finding = compare(mixed, [other], model, permutations=0)
        yield f"{name}: the second writer is found", bool(finding.parts)
        yield f"{name}: the second writer is wrongly at 'did not'", _level(finding) < 0
    for references in [own, other], [own, other, others_own]:
        finding = compare(page, references, model, permutations=0)
        yield "references of two writers are given a level", finding.level != 0
    for one_hand in page, other:
        yield "one hand on a page is taken for two", hands_in([one_hand], model.weights).count > 1
    yield (
        "one writer's references are taken for two",
        hands_in([page, own], model.weights).count > 1,
    )


def main(
    corpus: Path,
    fonts: Path,
    writers: int = 20,
    only: Annotated[list[str] | None, typer.Option()] = None,
) -> None:
    model = load_model()
    font_files = sorted(f for f in fonts.glob("*.[ot]tf") if "arabic" not in f.name.lower())
    forms = {"clean": lambda page, _: page} | OTHER_INK | POOR_COPIES
    forms = {name: form for name, form in forms.items() if name in (only or forms)}
    levels, outcomes = defaultdict(list), defaultdict(list)
    every = filter(None, chain(*zip_longest(*(trials(corpus, folder) for folder in FOLDERS))))
    for number, trial in enumerate(islice(every, writers)):
        own, other = (_analysed(grey, model) for grey in (trial.own, trial.other))
        for name, form in forms.items():
            seed = number, zlib.crc32(name.encode())
            page, alike = (
                _analysed(
                    form(grey, Props(font_files, trial.stranger, np.random.default_rng(seed))),
                    model,
                )
                for grey in (trial.page, trial.other)
            )
            findings = [compare(page, [k], model, permutations=0) for k in (own, other, alike)]
            levels[name].append([*map(_level, findings), bool(findings[0].parts)])
        for name, happened in hands_outcomes(trial, model) if HANDS in (only or [HANDS]) else ():
            outcomes[name].append(happened)

    print(f"Model {model.version}\n")
    true_writer = "True writer: wrong | at indications"
    print(f"| Simulated | Pages | {true_writer} | Another: wrong | both sides alike | Divided |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, rows in levels.items():
        own_level, other_level, alike_level, divided = np.array(rows).T
        counts = own_level < 0, own_level > 0, other_level > 0, alike_level > 0, divided
        print(f"| {name} | {len(rows)} | {' | '.join(str(c.sum()) for c in counts)} |")
    for name, happened in outcomes.items():
        print(f"{name}: {sum(happened)} of {len(happened)}")


if __name__ == "__main__":
    typer.run(main)

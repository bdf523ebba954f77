"""How far the result moves when the questioned scan arrives in another form.

    python -m benchmarks.robustness INDEX.csv... [--pages 20] [--form NAME]...
                                    [--model MODEL --fold N]

Each page is compared with another page by its writer and with one by someone else: first as it
is, then in each simulated form. Prints a Markdown table of the change in log10 LR.
"""

import hashlib
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.page_forms import FORMS
from core.analysis.page import analyse
from core.document import Document
from core.evaluation.dataset import read_index
from core.evidence.compare import compare
from core.exhibit import Exhibit, ScanPage
from core.model import Model, load_model
from core.read import read_exhibit, read_file
from core.read.table import read_table

ALLOWED = 0.5
USUAL_DPI = 300  # for drawing rules and holes on a page that states no resolution
Trial = tuple[Path, Path, Path]  # questioned, same writer, different writer


def trials(index: Path, fold: int | None) -> Iterator[Trial]:
    """One for each writer with two real scans. The next writer supplies the other reference."""
    by_writer: dict[str, list[Path]] = {}
    wanted = {row.path for row in read_index(index) if fold in (None, row.fold)}
    for row in read_table(read_file(index), str(index), ("file", "kind", "writer")):
        if row["kind"] == "scan" and row["writer"] and index.parent / row["file"] in wanted:
            by_writer.setdefault(row["writer"], []).append(index.parent / row["file"])
    writers = [files for files in by_writer.values() if len(files) > 1]
    for files, others in zip(writers, writers[1:] + writers[:1], strict=True):
        yield files[0], files[1], others[1]


def drifts(trial: Trial, forms: list[str], model: Model) -> np.ndarray:
    """(forms, references, 2): the change in log10 LR as reported, and before bounding."""
    clean, *known = (read_exhibit(read_file(path), path.name) for path in trial)
    references = [analyse(exhibit, model) for exhibit in known]
    page = clean.pages[0]
    assert isinstance(page, ScanPage)
    by_pixels: dict[bytes, np.ndarray] = {}

    def results(exhibit: Exhibit) -> np.ndarray:
        """Analysis is deterministic, so a form that reads as pixels already seen is not rerun."""
        read = exhibit.pages[0]
        assert isinstance(read, ScanPage)
        key = hashlib.sha256(read.grey.tobytes() + repr(read.dpi).encode()).digest()
        if key not in by_pixels:
            document = analyse(exhibit, model)
            by_pixels[key] = np.array([_ratios(document, other, model) for other in references])
        return by_pixels[key]

    files = (FORMS[form](page.grey, page.dpi or USUAL_DPI) for form in forms)
    return np.array([results(read_exhibit(data, "form")) for data in files]) - results(clean)


def _ratios(questioned: Document, reference: Document, model: Model) -> tuple[float, float]:
    finding = compare(questioned, [reference], model)
    return finding.log10_lr, finding.unbounded_log10_lr or 0.0


def main(
    indexes: list[Path],
    pages: int = 20,
    form: Annotated[list[str] | None, typer.Option()] = None,
    model_file: Annotated[Path | None, typer.Option("--model")] = None,
    fold: int | None = None,
) -> None:
    model, forms = load_model(model_file), form or list(FORMS)
    each = (trials(index, fold) for index in indexes)
    chosen = islice(filter(None, chain(*zip_longest(*each))), pages)
    moved = np.abs([drifts(trial, forms, model) for trial in chosen])
    print(f"{len(moved)} pages, {2 * len(moved)} comparisons a form, model {model.version}\n")
    print(f"| Form | Largest | Over {ALLOWED} | Unbounded: median | largest | over {ALLOWED} |")
    print("|---|---|---|---|---|---|")
    for name, values in zip(forms, moved.swapaxes(0, 1), strict=True):
        bounded, free = values.reshape(-1, 2).T
        print(
            f"| {name} | {bounded.max():.2f} | {np.sum(bounded > ALLOWED)} "
            f"| {np.median(free):.2f} | {free.max():.2f} | {np.sum(free > ALLOWED)} |"
        )


if __name__ == "__main__":
    typer.run(main)

"""The corpus's collections under their makers' names, and the fit of the shipped model.

python -m benchmarks.corpus CORPUS --out core/model.npz [--model MODEL] [--train FONTS]
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from core.evaluation.dataset import UNSEEN_FOLD, Row, read_index
from core.model import load_model
from workbench.cli.progress import Ticker
from workbench.validation import runs

# By folder. Its index states neither the name nor, mostly, the script.
COLLECTIONS = {
    "arabic": ("ICFHR 2012 writer identification contest", "arabic"),
    "arabic_words": ("AHAWP", "arabic"),
    "capitals": ("EMOTHAW", "latin"),
    "cedar_and": ("CEDAR letter collection", "latin"),
    "characters": ("DigiLeTs", "latin"),
    "csafe": ("CSAFE Handwriting Database", "latin"),
    "dual": ("Szeged handwriting-speed samples", "latin"),
    "iam": ("IAM Handwriting Database", "latin"),
    "icdar": ("ICDAR 2013 writer identification contest", "latin"),
    "khatt": ("KHATT", "arabic"),
    "letters": ("CSAFE pilot collection", "latin"),
    "persian": ("POH-Db", "arabic"),
    "quwi": ("QUWI", "latin"),
    "ruled": ("a university course set", "latin"),
    "signatures": ("SVC2004", "latin"),
    "vietnamese": ("HANDS-VNOnDB", "latin"),
    "washington": ("George Washington papers", "latin"),
    "whiteboard": ("IAM-OnDB", "latin"),
    "wordlists": ("IBM-UB-1", "latin"),
}
FITTED_ON = (
    "arabic arabic_words capitals cedar_and characters csafe iam icdar khatt letters quwi ruled "
    "vietnamese whiteboard wordlists"
)
UNSEEN_WHOLE = COLLECTIONS["ruled"][0]  # calibration then has a collection that is new to all else


def fitting_set(corpus: Path) -> list[Row]:
    """The rows that the shipped model is fitted on."""
    rows = [row for row in rows_of(corpus, *FITTED_ON.split()) if not row.set_aside]
    return [replace(r, fold=UNSEEN_FOLD) if r.collection == UNSEEN_WHOLE else r for r in rows]


def set_aside(corpus: Path, *folders: str) -> list[Row]:
    """The fifth of the writers that is kept for the last test."""
    return [row for row in rows_of(corpus, *(folders or FITTED_ON.split())) if row.set_aside]


def rows_of(corpus: Path, *folders: str) -> list[Row]:
    return [row for f in folders for row in read_index(corpus / f / "index.csv", *COLLECTIONS[f])]


def main(
    corpus: Path,
    out: Annotated[Path, typer.Option(help="Write the model here.")],
    model: Path | None = None,
    train: Path | None = None,
) -> None:
    """As `workbench fit`. MODEL gives the networks that read pages, unless --train makes them."""
    runs.fit(fitting_set(corpus), out, load_model(model), Ticker(), train)


if __name__ == "__main__":
    typer.run(main)

"""`workbench fit`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.options import JsonOption, ModelOption
from workbench.cli.progress import Ticker
from workbench.storage.output import check_outputs


def fit(
    indexes: Annotated[
        list[Path], typer.Argument(metavar="INDEX.csv...", help="Lists of files and their writers.")
    ],
    out: Annotated[Path, typer.Option(help="Write the model here.")],
    train: Annotated[
        Path | None,
        typer.Option(
            metavar="FONTS",
            help="Train the word networks anew too, with this folder of fonts as examples of "
            "print. Needs true words, and PyTorch.",
        ),
    ] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit a model to labelled writing, and print its error rates, cross-validated by writer."""
    from core.evaluation.dataset import read_indexes
    from core.model import load_model
    from workbench.cli.validate import print_rates
    from workbench.validation import runs, scored, views

    check_outputs([out], indexes)
    runs.fit(read_indexes(indexes), out, load_model(model), Ticker(), train)
    fitted = load_model(out)
    print_rates(scored.of_model(fitted), as_json, views.quoted_by(fitted))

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
    from core.evaluation.pairs import Pairs
    from core.model import load_model
    from workbench.cli.validate import print_rates
    from workbench.validation import runs as fitting

    check_outputs([out], indexes)
    fitting.fit(indexes, out, load_model(model), Ticker(), train)
    print_rates(Pairs.of_model(load_model(out)), as_json)

"""`workbench fit`."""

from pathlib import Path

import click

from core.errors import InputError
from workbench.cli.options import (
    PATH,
    json_option,
    model_option,
    signature_option,
)
from workbench.cli.progress import Ticker
from workbench.storage.output import check_outputs


@click.command()
@click.argument(
    "indexes",
    type=PATH,
    nargs=-1,
    required=True,
    metavar="INDEX.csv...",
    help="Lists of files and their writers.",
)
@click.option("--out", type=PATH, required=True, help="Write the model here.")
@click.option(
    "--train",
    type=PATH,
    metavar="FONTS",
    help="Train the word networks anew too, with this folder of fonts as examples of "
    "print. Needs true words, and PyTorch.",
)
@signature_option
@model_option
@json_option
def fit(
    indexes: tuple[Path, ...],
    out: Path,
    train: Path | None,
    signature: bool,
    model: Path | None,
    as_json: bool,
) -> None:
    """Fit a model to labelled writing, and print its error rates, cross-validated by writer."""
    from core.evaluation.dataset import read_indexes
    from core.model import load_model
    from workbench.cli.validate import print_rates
    from workbench.validation import runs, scored, views

    check_outputs([out], indexes)
    if signature:
        from workbench.cli.signatures import print_signature_rates
        from workbench.validation.signatures import fit_signatures

        if train:
            raise InputError("--train is for running text. Leave it out with --signature.")
        held_out = fit_signatures(read_indexes(indexes), out, load_model(model), Ticker())
        print_signature_rates(held_out, as_json)
        return
    runs.fit(read_indexes(indexes), out, load_model(model), Ticker(), train)
    fitted = load_model(out)
    print_rates(scored.of_model(fitted), as_json, views.quoted_by(fitted))

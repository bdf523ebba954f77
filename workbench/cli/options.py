"""Options that several commands share."""

from pathlib import Path

import click

from core.evidence.miss_rate import DEFAULT_MISS_RATE

PATH = click.Path(path_type=Path, readable=False)  # the commands give their own messages
POSITIVE = click.IntRange(min=1)

model_option = click.option(
    "--model", type=PATH, help="A model from `workbench fit`, in place of the shipped one."
)
layer_option = click.option(
    "--layer", help="For a PDF with both a picture and pen strokes: picture, ink or both."
)
signature_option = click.option(
    "--signature", is_flag=True, help="Each file holds a signature, and not running text."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
miss_rate_option = click.option(
    "--miss-rate",
    default=DEFAULT_MISS_RATE,
    show_default=True,
    help="The share of same-writer pairs that may be set aside.",
)

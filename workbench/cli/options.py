"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelOption = Annotated[
    Path | None,
    typer.Option("--model", help="A model from `workbench fit`, in place of the shipped one."),
]
LayerOption = Annotated[
    str | None,
    typer.Option(help="For a PDF with both a picture and pen strokes: picture, ink or both."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
MissRateOption = Annotated[
    float, typer.Option(help="The share of same-writer pairs that may be set aside.")
]

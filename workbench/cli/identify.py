"""`workbench identify`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.options import JsonOption, ModelOption
from workbench.cli.progress import Ticker
from workbench.storage.output import json_text

LISTED = 10


def identify(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Writing by unknown hands.")
    ],
    gallery: Annotated[
        Path | None,
        typer.Option(
            metavar="INDEX.csv",
            help="Known writing, in the columns file and writer. Default: the writer library.",
        ),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(min=1, help=f"List this many writers. Default: {LISTED}, or all with --json."),
    ] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rank known writers for each file."""
    import workbench

    most = top or (None if as_json else LISTED)
    searches = workbench.identify(
        files, gallery, model=workbench.load_model(model), most=most, progress=Ticker()
    )
    if as_json:
        print(json_text([search.as_dict() for search in searches]))
        return
    for search in searches:
        print(f"{search.file}, among {search.ranking.searched:,} writers\n{search.sentence}")
        print("Rank   Score  Fits  Writer")
        for place, lead in enumerate(search.leads, 1):
            each, part = lead.candidate, f"  (against {lead.asked.place})" * bool(lead.asked.place)
            fits = "yes" if each.fits else "no"
            print(f"{place:4}  {each.score:6.2f}  {fits:4}  {each.writer}{part}")
        print()

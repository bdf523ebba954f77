"""`workbench identify`."""

from pathlib import Path

import click

from workbench.cli.options import (
    PATH,
    POSITIVE,
    json_option,
    model_option,
)
from workbench.cli.progress import Ticker
from workbench.storage.output import json_text

LISTED = 10


@click.command()
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", help="Writing by unknown hands."
)
@click.option(
    "--gallery",
    type=PATH,
    metavar="INDEX.csv",
    help="Known writing, in the columns file and writer. Default: the writer library.",
)
@click.option(
    "--top", type=POSITIVE, help=f"List this many writers. Default: {LISTED}, or all with --json."
)
@model_option
@json_option
def identify(
    files: tuple[str, ...], gallery: Path | None, top: int | None, model: Path | None, as_json: bool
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

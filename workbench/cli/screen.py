"""`workbench screen`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.errors import InputError
from core.evidence.miss_rate import check_miss_rate
from workbench.cli.options import (
    PATH,
    POSITIVE,
    json_option,
    miss_rate_option,
    model_option,
    signature_option,
)
from workbench.cli.progress import Ticker
from workbench.storage.output import check_outputs, json_text, write_file

if TYPE_CHECKING:
    from workbench.screening.queue import Queue


@click.command()
@click.argument(
    "pairs",
    type=PATH,
    metavar="PAIRS.csv|QUESTIONED",
    help="A list with the columns questioned and reference, or a folder.",
)
@click.argument(
    "references", type=PATH, required=False, help="A second folder, screened against the first."
)
@click.option("--out", type=PATH, required=True, help="Write the results, as CSV, here.")
@click.option("--name", default="", help="The name in the summary and in the app.")
@signature_option
@miss_rate_option
@click.option(
    "--full", is_flag=True, help="Run the word tests on every pair, not only the referred."
)
@click.option("--style-only", is_flag=True, help="Build the queue, and run no word tests.")
@click.option("--summary", type=PATH, help="Write a summary, as PDF, here.")
@click.option("--cores", type=POSITIVE, help="Use this many cores, not all.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@model_option
@json_option
def screen(
    pairs: Path,
    references: Path | None,
    out: Path,
    name: str,
    signature: bool,
    miss_rate: float,
    full: bool,
    style_only: bool,
    summary: Path | None,
    cores: int | None,
    scheduler: str | None,
    model: Path | None,
    as_json: bool,
) -> None:
    """Screen many pairs into a ranked review queue. Run it again to resume."""
    from core.model import load_model
    from workbench.screening import export
    from workbench.screening.run import batch_of_paths, run_batch

    if full and style_only:
        raise InputError("--full and --style-only ask for opposite things. Give one of them.")
    check_miss_rate(miss_rate)
    check_outputs([out, summary], [pairs])
    for output in filter(None, (out, summary)):
        if references and any(
            output.resolve().is_relative_to(f.resolve()) for f in (pairs, references)
        ):
            raise InputError(f"{output}: it lies in a folder to be screened. Choose another place.")
    if signature:
        from workbench.cli.signatures import screen_to

        if name or full or style_only or summary or scheduler:
            raise InputError(
                "--name, --full, --style-only, --summary and --scheduler are for running text. "
                "Leave them out with --signature."
            )
        screen_to(out, pairs, references, load_model(model), miss_rate, cores, as_json)
        return
    batch = batch_of_paths(pairs, references, load_model(model))
    check_outputs(
        [out, summary], [Path(s.path) for s in batch.request.sources if os.path.lexists(s.path)]
    )

    if name:
        batch.rename(name)

    def write_early(queue: Queue) -> None:
        write_file(out, export.csv_chunks(queue))
        print(
            f"The queue is in {out}, from style evidence. The word tests will update it.",
            file=sys.stderr,
        )

    queue = run_batch(
        batch,
        miss_rate,
        "all" if full else "none" if style_only else "referred",
        cores=cores,
        scheduler=scheduler,
        progress=Ticker(),
        on_queue=write_early,
    )
    write_file(out, export.csv_chunks(queue))
    if summary:
        write_file(summary, export.summary_pdf(batch, queue))
    for problem in queue.problems.values():
        print(f"Referred unread: {problem}", file=sys.stderr)
    for sentence in export.duplicates(queue):
        print(f"Duplicates: {sentence}", file=sys.stderr)
    tally = export.tally(queue)
    print(json_text(tally._asdict()) if as_json else tally.sentence)

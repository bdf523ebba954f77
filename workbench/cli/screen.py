"""`workbench screen`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InputError
from core.evidence.miss_rate import DEFAULT_MISS_RATE, check_miss_rate
from workbench.cli.options import JsonOption, MissRateOption, ModelOption
from workbench.cli.progress import Ticker
from workbench.storage.output import check_outputs, json_text, write_file

if TYPE_CHECKING:
    from workbench.screening.queue import Queue


def screen(
    pairs: Annotated[
        Path,
        typer.Argument(
            metavar="PAIRS.csv|QUESTIONED",
            help="A list with the columns questioned and reference, or a folder.",
        ),
    ],
    out: Annotated[Path, typer.Option(help="Write the results, as CSV, here.")],
    references: Annotated[
        Path | None,
        typer.Argument(metavar="[REFERENCES]", help="A second folder, screened against the first."),
    ] = None,
    name: Annotated[str, typer.Option(help="The name in the summary and in the app.")] = "",
    miss_rate: MissRateOption = DEFAULT_MISS_RATE,
    full: Annotated[
        bool,
        typer.Option("--full", help="Run the word tests on every pair, not only the referred."),
    ] = False,
    style_only: Annotated[
        bool, typer.Option("--style-only", help="Build the queue, and run no word tests.")
    ] = False,
    summary: Annotated[Path | None, typer.Option(help="Write a summary, as PDF, here.")] = None,
    cores: Annotated[int | None, typer.Option(min=1, help="Use this many cores, not all.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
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
    batch = batch_of_paths(pairs, references, load_model(model))
    check_outputs(
        [out, summary], [Path(s.path) for s in batch.request.sources if os.path.lexists(s.path)]
    )

    if name:
        batch.rename(name)

    def write_early(queue: "Queue") -> None:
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

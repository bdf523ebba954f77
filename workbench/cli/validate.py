"""`workbench validate`."""

import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InputError
from workbench.cli.options import JsonOption, ModelOption
from workbench.cli.progress import Ticker
from workbench.storage.output import check_outputs, csv_bytes, json_text, text_table, write_file

if TYPE_CHECKING:
    from core.evaluation.pairs import Pairs


class Measured(StrEnum):
    COMPARE = "compare"
    WORDS = "words"
    IDENTIFY = "identify"
    CHALLENGE = "challenge"


def validate(
    index: Annotated[Path, typer.Argument(metavar="INDEX.csv", help="Files and their writers.")],
    task: Annotated[Measured, typer.Option(help="What to measure.")] = Measured.COMPARE,
    out: Annotated[
        Path | None,
        typer.Option(help="For `compare`: write the pairs here, for the Validation screen."),
    ] = None,
    words: Annotated[
        int | None, typer.Option(min=1, help="For `identify`: search with only the first so many.")
    ] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure error rates on labelled writing."""
    from core.model import load_model
    from workbench.validation import runs as fitting

    if out and task != Measured.COMPARE:
        raise InputError(f"{out}: only --task compare writes pairs. Leave out --out.")
    if words and task != Measured.IDENTIFY:
        raise InputError("Only --task identify takes --words. Leave it out.")
    check_outputs([out], [index])
    ticker = Ticker()
    result: Any
    if task == Measured.COMPARE:
        pairs, seen = fitting.validate_comparisons(index, load_model(model), ticker)
        _warn_if_seen(seen)
        if out:
            columns = pairs.columns()
            write_file(out, csv_bytes(list(columns), zip(*columns.values(), strict=True)))
        print_rates(pairs, as_json, files_seen_in_fitting=seen)
        return
    if task == Measured.WORDS:
        result = fitting.validate_words(index, load_model(model), ticker)
    elif task == Measured.IDENTIFY:
        result, seen = fitting.validate_identification(index, load_model(model), ticker, words)
        _warn_if_seen(seen)
    else:
        from core.evaluation.challenges import validate_challenges
        from core.evaluation.takes import read_takes

        result = validate_challenges(
            read_takes(index), progress=lambda *n: ticker("Challenges", *n)
        )
    figures = asdict(result)
    lines = (f"{name}: {_cell(value)}" for name, value in figures.items())
    print(json_text(figures) if as_json else "\n".join(lines))


def print_rates(pairs: "Pairs", as_json: bool, **more: object) -> None:
    from core.evaluation.summary import summarise

    rows = [asdict(rates) for rates in summarise(pairs)]
    if as_json:
        print(json_text({"sets": rows, **more}))
        return
    shown = [
        "data",
        "comparison",
        "form",
        "writers",
        "eer",
        "cllr",
        "abstained",
        "kept",
        "set_aside",
    ]
    print(text_table([shown, *([_cell(row[name]) for name in shown] for row in rows)]))


def _warn_if_seen(files: int) -> None:
    if files:
        print(
            f"The model was fitted on {files:,} of these files, so these figures flatter it. "
            "Validate on other writers.",
            file=sys.stderr,
        )


def _cell(value: object) -> str:
    if isinstance(value, list):
        return " to ".join(map(_cell, value))
    return f"{value:.3f}" if isinstance(value, float) else "-" if value is None else str(value)

"""`workbench validate`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from core.errors import InputError
from workbench.cli.options import (
    PATH,
    POSITIVE,
    json_option,
    model_option,
)
from workbench.cli.progress import Ticker
from workbench.storage.output import check_outputs, json_text, text_table, write_file

if TYPE_CHECKING:
    from core.evidence.error_rates import ErrorRates
    from workbench.validation.scored import Scored

TASKS = "compare", "words", "identify", "challenge", "signature"


@click.command()
@click.argument("index", type=PATH, metavar="INDEX.csv", help="Files and their writers.")
@click.option(
    "--task", type=click.Choice(TASKS), default=TASKS[0], show_default=True, help="What to measure."
)
@click.option(
    "--out", type=PATH, help="For `compare`: write the pairs here, for the Validation screen."
)
@click.option("--words", type=POSITIVE, help="For `identify`: search with only the first so many.")
@model_option
@json_option
def validate(
    index: Path, task: str, out: Path | None, words: int | None, model: Path | None, as_json: bool
) -> None:
    """Measure error rates on labelled writing."""
    from core.evaluation.dataset import read_index
    from core.model import load_model
    from workbench.validation import runs
    from workbench.validation.scored import scored_csv

    if out and task != "compare":
        raise InputError(f"{out}: only --task compare writes pairs. Leave out --out.")
    if words and task != "identify":
        raise InputError("Only --task identify takes --words. Leave it out.")
    check_outputs([out], [index])
    ticker = Ticker()
    result: Any
    if task == "compare":
        scored = runs.validate_comparisons(read_index(index), load_model(model), ticker)
        _warn_if_seen(scored.files_seen)
        if out:
            write_file(out, scored_csv(scored))
        print_rates(scored, as_json)
        return
    if task == "signature":
        from workbench.cli.signatures import print_signature_rates
        from workbench.validation.signatures import validate_signatures

        print_signature_rates(
            validate_signatures(read_index(index), load_model(model), ticker), as_json
        )
        return
    if task == "words":
        result = runs.validate_words(index, load_model(model), ticker)
    elif task == "identify":
        result, seen = runs.validate_identification(index, load_model(model), ticker, words)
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


def print_rates(scored: Scored, as_json: bool, quoted: Sequence[ErrorRates] = ()) -> None:
    """A row for each set. `quoted` are the rates that a new model's reports will give."""
    from core.evaluation.summary import sets, summary
    from workbench.results.error_rates import STAND_INS, rate_cells, share_text
    from workbench.validation.views import form_name, quoted_table

    summaries = {key: summary(part) for key, part in sets(scored.pairs).items()}
    if as_json:
        rows = [
            {"data": data, "comparison": comparison, "form": form} | figures.pop("rates") | figures
            for (data, comparison, form), each in summaries.items()
            for figures in [asdict(each)]
        ]
        result = {"sets": rows, "files_seen_in_fitting": scored.files_seen}
        if quoted:
            result["quoted"] = [asdict(rates) for rates in quoted]
        print(json_text(result))
        return
    _print_table(
        [
            {"Data": data, "Comparison": comparison, "Questioned writing": form_name(form)}
            | rate_cells(each.rates)
            | {"Kept": share_text(each.kept), "Set aside": share_text(each.set_aside)}
            for (data, comparison, form), each in summaries.items()
        ]
    )
    if quoted:
        print("Reports will quote these:")
        _print_table(quoted_table(quoted))
    print(STAND_INS)


def _print_table(rows: list[dict[str, str]]) -> None:
    if rows:
        print(text_table([list(rows[0]), *(list(row.values()) for row in rows)]), end="\n\n")


def _warn_if_seen(files: int | None) -> None:
    from workbench.validation.scored import seen_warning

    if warning := seen_warning(files):
        print(warning, file=sys.stderr)


def _cell(value: object) -> str:
    if isinstance(value, list):
        return " to ".join(map(_cell, value))
    return f"{value:.3f}" if isinstance(value, float) else "-" if value is None else str(value)

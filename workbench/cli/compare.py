"""`workbench compare`."""

import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli.options import (
    PATH,
    json_option,
    layer_option,
    miss_rate_option,
    model_option,
    signature_option,
)
from workbench.cli.progress import Ticker
from workbench.storage.output import check_outputs, json_text, text_table, write_file

if TYPE_CHECKING:
    from workbench.comparison.files import Comparison


@click.command()
@click.argument("questioned", type=PATH, help="The disputed writing.")
@click.argument(
    "references",
    type=PATH,
    nargs=-1,
    required=True,
    metavar="REFERENCE...",
    help="One person's known writing.",
)
@click.option("--report", type=PATH, help="Write the report, as PDF, here.")
@click.option("--csv", type=PATH, help="Write the result, as CSV, here.")
@click.option("--laboratory", default="", help="The laboratory, for the report.")
@click.option("--customer", default="", help="The customer, for the report.")
@signature_option
@miss_rate_option
@layer_option
@model_option
@json_option
def compare(
    questioned: Path,
    references: tuple[Path, ...],
    report: Path | None,
    csv: Path | None,
    laboratory: str,
    customer: str,
    signature: bool,
    miss_rate: float,
    layer: str | None,
    model: Path | None,
    as_json: bool,
) -> None:
    """Compare questioned writing with one writer's references."""
    import workbench
    from core.signatures.offer import OFFER

    check_outputs([report, csv], [questioned, *references])
    ticker = Ticker()

    def progress(name: str, done: int, pages: int) -> None:
        if pages > 1:
            ticker(f"Pages of {name}", done, pages)

    comparison = workbench.compare(
        questioned, references, workbench.load_model(model), miss_rate, progress, layer, signature
    )
    if report:
        write_file(report, comparison.as_pdf(laboratory, customer))
    if csv:
        write_file(csv, comparison.as_csv())
    print(json_text(comparison.as_dict()) if as_json else _summary(comparison))
    if OFFER in comparison.finding.limitations:
        print("If this is a signature, compare it with --signature.", file=sys.stderr)


def _summary(comparison: Comparison) -> str:
    from workbench.results.finding import evidence_rows, level_text, part_rows, with_labels
    from workbench.results.statement import held_sentence, scope, sentence, unrelated_sentence

    finding, labels = comparison.finding, [each.label for each in comparison.specimens]

    def named(text: str) -> str:
        return with_labels(text, labels) if finding.signature else text

    rows = part_rows(finding) if finding.abstention else evidence_rows(finding)
    said = (
        sentence(finding),
        held_sentence(finding),
        unrelated_sentence(finding),
        scope(finding, "unrelated"),
    )
    lines = [
        f"Suggested level: {level_text(finding.level)}",
        textwrap.fill(named(" ".join(filter(None, said))), 88),
        "",
        *([text_table([list(rows[0]), *(list(row.values()) for row in rows)]), ""] if rows else []),
        "On this result: refer to an examiner."
        if finding.decision == "refer"
        else "On this result: set aside. This is not an elimination.",
    ]
    notes = {"Observations": finding.observations, "Limitations": finding.limitations}
    for title, sentences in notes.items():
        if sentences:
            lines += ["", f"{title}:"]
            lines += [
                textwrap.fill(f"- {named(each)}", 88, subsequent_indent="  ") for each in sentences
            ]
    # Plain signs, which every console and every code page of a redirected file can hold.
    return "\n".join(lines).translate(str.maketrans("−–₁₀“”", '--10""'))

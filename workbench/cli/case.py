"""`workbench case`: cases without the browser."""

import sys
from pathlib import Path

import click

from core.errors import InputError
from workbench.cli.options import (
    PATH,
    json_option,
    model_option,
)
from workbench.storage.output import check_writable, json_text, text_table, write_file

BY = "Command line"  # the name in the log

commands = click.Group("case", help="List, check, report, export and import cases.")
id_argument = click.argument("case_id", metavar="ID", help="As `workbench case list` gives it.")


@commands.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the cases in the data folder, the most recently changed first."""
    from workbench.cases.store import list_cases

    rows: list[dict[str, object]] = []
    for file in list_cases():
        try:
            case = file.read()
        except InputError as error:
            print(f"Not listed: {error}", file=sys.stderr)
            continue
        rows.append(
            {
                "id": case.id,
                "number": case.details.reference,
                "title": case.details.title,
                "changed": case.log[-1].at.isoformat(),
                "log_length": len(case.log),
                "log_head": case.head,
            }
        )
    if as_json:
        print(json_text(rows))
    elif rows:
        shown = "id", "changed", "number", "title"
        cells = ([_printable(str(row[name])) for name in shown] for row in rows)
        print(text_table([[name.capitalize() for name in shown], *cells]))
    else:
        print("There are no cases in the data folder.")


@commands.command()
@id_argument
@click.option("--head", help="A log head, as a report printed it.")
@json_option
def check(case_id: str, head: str | None, as_json: bool) -> None:
    """Check the log and every stored file. Exits 0 only for a whole case that had this head."""
    from workbench.cases.store import open_case
    from workbench.cases.wording import false_undo_notices

    case = open_case(case_id).read()
    length = None if head is None else case.length_at(head)
    if head is not None and length is None:
        raise InputError(f"{case_id}: its log never had that head. Check all 64 characters.")
    notices = false_undo_notices(case)
    if as_json:
        log = {"log_length": len(case.log), "log_head": case.head, "length_at_head": length}
        print(json_text({"id": case.id, **log, "notices": notices}))
        return
    print(f"{case.id}: every log entry and every stored file matches its hash.")
    print(f"Length {len(case.log)}\nHead {case.head}")
    if length:
        print(f"The given head is this log's at length {length}.")
    for notice in notices:
        print(_printable(notice))


@commands.command()
@id_argument
@click.option("--out", type=PATH, required=True, metavar="OUT.pdf", help="Write the draft here.")
@model_option
def report(case_id: str, out: Path, model: Path | None) -> None:
    """Make a draft report. Comparisons that have gone stale are run again, and logged."""
    from core.model import load_model
    from workbench.cases.bench import Bench
    from workbench.cases.linking import run_linking, stale_linking
    from workbench.cases.store import open_case
    from workbench.report.case import issue_report
    from workbench.writers.population import run_pair

    file, loaded = open_case(case_id, BY), load_model(model)
    check_writable(out, [file.path])
    bench = Bench.of(file, loaded)
    for pair in [] if bench.case.reviewer else bench.case.pairs:
        if (runs := bench.case.runs(*pair)) and (stale := bench.stale(runs[-1].record)):
            print(_printable(f"Comparing {' with '.join(pair)} again. {stale}"), file=sys.stderr)
            run_pair(bench, *pair)
    if not bench.case.reviewer and (stale := stale_linking(bench)):
        print(f"Comparing each with each again. {stale}", file=sys.stderr)
        run_linking(bench)
    made = issue_report(Bench.of(file, loaded), draft=True)
    write_file(out, file.attachment(made.sha256))
    print(_printable(f"Draft {made.report_id} is in the case, and in {out}."))


@commands.command()
@id_argument
@click.option("--out", type=PATH, required=True, metavar="OUT.zip", help="Write the archive here.")
def export(case_id: str, out: Path) -> None:
    """Write the whole case as one archive."""
    from workbench.cases.archive import export_case
    from workbench.cases.store import open_case

    file = open_case(case_id)
    check_writable(out, [file.path])
    write_file(out, export_case(file))
    print(f"{case_id} is in {out}.")


@commands.command("import")
@click.argument("archive", type=PATH, metavar="FILE", help="An exported case.")
@json_option
def import_(archive: Path, as_json: bool) -> None:
    """Check an archive and add its case. Nothing held here is overwritten."""
    from workbench.cases.archive import import_case

    try:
        source = archive.open("rb")
    except OSError as error:
        raise InputError(f"{archive}: it cannot be read ({error.strerror}).") from error
    with source:
        file, outcome = import_case(source, str(archive))
    print(json_text({"id": file.id, "outcome": outcome}) if as_json else f"{file.id}: {outcome}")


def _printable(text: str) -> str:
    """An imported case's text must not steer the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)

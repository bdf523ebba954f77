"""The command line. Each command imports what it needs when it runs, so start-up stays short."""

import errno
import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from workbench import __version__
from workbench.cli import case, compare, fit, identify, inspect, screen, validate, verification
from workbench.cli.options import ModelOption
from workbench.jobs.faults import log_fault, start_logging
from workbench.jobs.threads import use_one_thread
from workbench.storage.output import refusal

app = typer.Typer(
    name="workbench",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def open_app(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The app's port on this machine.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in the browser.")] = True,
    model: ModelOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Compare scanned and pen-tablet handwriting. With no command, open the app."""
    if version:
        print(f"Handwriting Workbench {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from workbench.app.launch import launch

        launch(port, browser, model)
    else:
        # `workbench --model M compare ...` means the same as `workbench compare --model M ...`.
        chosen = {"model": model}
        context.default_map = {context.invoked_subcommand: chosen, "case": {"report": chosen}}


app.command()(inspect.inspect)
app.command()(compare.compare)
app.add_typer(case.commands, name="case")
app.command()(screen.screen)
app.command()(identify.identify)
app.command()(validate.validate)
app.command()(fit.fit)
app.command()(verification.enrol)
app.command()(verification.challenge)
app.command()(verification.verify)
app.command()(verification.adapt)
app.command()(verification.unenrol)


def _run() -> None:
    try:
        try:
            app(prog_name="workbench")
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
            raise
        sys.stdout = None  # or Python would try the flush again as it exits
        raise refusal(Path(error.filename or "Standard output"), error) from error


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file name that the console cannot show must not end the run.
            stream.reconfigure(errors="backslashreplace")
    use_one_thread()
    start_logging()
    try:
        _run()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        print(f"Error: {log_fault(error)}", file=sys.stderr)
        sys.exit(1)

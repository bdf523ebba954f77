"""The command line. Each command imports what it needs when it runs, so start-up stays short."""

import errno
import io
import sys
from pathlib import Path

import click

from core.errors import InputError
from workbench import __version__
from workbench.cli import case, compare, fit, identify, inspect, screen, validate, verification
from workbench.cli.options import model_option
from workbench.jobs.faults import log_fault
from workbench.jobs.threads import use_one_thread
from workbench.storage.output import refusal


@click.group(
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--port", type=click.IntRange(1, 65535), help="The app's port on this machine.")
@click.option("--browser/--no-browser", default=True, help="Open the app in the browser.")
@model_option
@click.version_option(
    __version__, message="Handwriting Workbench %(version)s", help="Print the version."
)
@click.pass_context
def app(context: click.Context, port: int | None, browser: bool, model: Path | None) -> None:
    """Compare scanned and pen-tablet handwriting. With no command, open the app."""
    if context.invoked_subcommand is None:
        from workbench.app.launch import launch

        launch(port, browser, model)
    elif model:
        # `workbench --model M compare ...` means the same as `workbench compare --model M ...`.
        chosen = {"model": model}
        context.default_map = {context.invoked_subcommand: chosen, "case": {"report": chosen}}


app.add_command(inspect.inspect)
app.add_command(compare.compare)
app.add_command(case.commands)
app.add_command(screen.screen)
app.add_command(identify.identify)
app.add_command(validate.validate)
app.add_command(fit.fit)
app.add_command(verification.enrol)
app.add_command(verification.challenge)
app.add_command(verification.verify)
app.add_command(verification.adapt)
app.add_command(verification.unenrol)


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
    try:
        _run()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        print(f"Error: {log_fault(error)}", file=sys.stderr)
        sys.exit(1)

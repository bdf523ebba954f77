"""The command line. Each command imports what it needs when it runs, so start-up stays short."""

import io
import os
import sys

import typer

from core.errors import InputError

app = typer.Typer(
    name="workbench",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def open_app(context: typer.Context) -> None:
    """Compare scanned and pen-tablet handwriting. With no command, open the app."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file name that the console cannot show must not end the run.
            stream.reconfigure(errors="backslashreplace")
    # The matrices are small: more threads only spin, and change the last digits of a sum.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    try:
        app(prog_name="workbench")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)

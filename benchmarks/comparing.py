"""Reading, inspecting, comparing and reporting."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

import workbench
from benchmarks.inputs import TEXT, Inputs
from benchmarks.timing import Timing, call, command
from workbench.storage import cache


def time_compare(inputs: Inputs) -> Iterator[Timing]:
    yield command("`workbench --version`", "", "--version")
    workbench.compare(*inputs.letters(2))  # so that the Python timings leave out the imports
    for pages in 2, 20:
        yield from _letters(inputs, inputs.letters(pages), f"{pages} pages")
    for repeats in 1, 10:
        _forget()
        text = " ".join([TEXT] * repeats)
        size = f"{len(text.split())} words"
        yield command("`workbench inspect`, pen data", size, "inspect", inputs.pen_file(text))


def _letters(inputs: Inputs, files: list[Path], size: str) -> Iterator[Timing]:
    yield call("Decoding the PNGs with Pillow", size, lambda: [Image.open(f).load() for f in files])
    _forget()
    yield command("`workbench compare`, unseen", size, "compare", *files, "--json")
    yield command("`workbench compare`, seen before", size, "compare", *files, "--json")
    report = inputs.folder / "report.pdf"
    yield command(
        "`workbench compare --report`, seen before", size, "compare", *files, "--report", report
    )
    _forget()
    for state in "unseen", "seen before":
        yield call(
            f"Python `compare`, {state}", size, lambda: workbench.compare(files[0], files[1:])
        )


def _forget() -> None:
    cache.clear_memory()
    shutil.rmtree(Path(os.environ["WORKBENCH_HOME"], "cache"), ignore_errors=True)

"""Reading, inspecting, comparing and reporting."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import morphology

import workbench
from benchmarks.inputs import TEXT, Inputs
from benchmarks.timing import Timing, call, command
from core.ink.thin import thin
from sample_cases import make_signature
from workbench.storage import cache


def time_compare(inputs: Inputs) -> Iterator[Timing]:
    yield command("`workbench --version`", "", "--version")
    workbench.compare(*inputs.letters(2))  # so that the Python timings leave out the imports
    for pages in 2, 20:
        yield from _letters(inputs, inputs.letters(pages), f"{pages} pages")
    yield from _signatures()
    yield from _thinning(inputs.letters(1)[0])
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


def _signatures() -> Iterator[Timing]:
    folder = Path(make_signature.__file__).with_name(make_signature.FOLDER)
    files = folder / "will.png", *sorted(folder.glob("known-*"))
    _forget()
    for state in "unseen", "seen before":
        name = f"`workbench compare --signature`, {state}"
        yield command(name, "12 knowns", "compare", *files, "--signature", "--json")


def _thinning(file: Path) -> Iterator[Timing]:
    """Why tracing a page does without scikit-image."""
    mask = np.pad(np.asarray(Image.open(file).convert("L").reduce(2)) < 200, 1)
    own = mask.astype(np.uint8)
    yield call("Thinning, `core.ink.thin`", "1 page", lambda: thin(own, np.flatnonzero(own)))
    yield call("Thinning, scikit-image", "1 page", lambda: morphology.thin(mask))


def _forget() -> None:
    cache.clear_memory()
    shutil.rmtree(Path(os.environ["WORKBENCH_HOME"], "cache"), ignore_errors=True)

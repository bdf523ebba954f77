import hashlib

import numpy as np
import pytest

from core.analysis.page import analyse
from core.exhibit import Exhibit, ScanPage
from core.model import load_model
from core.simulation.synthesis import write_text

PROSE = (
    "the garden gate was left open and the dog ran down the lane to the river where the boys were "
    "fishing for trout under the old stone bridge while the light faded over the quiet fields"
)


@pytest.fixture(scope="session")
def hand():
    """Synthetic pen writing: a writer's number, which of their takes, and the text."""

    def write(writer, take=0, text=PROSE):
        return write_text(text, writer, np.random.default_rng([writer, take]), 150 + 13 * take)

    return write


@pytest.fixture(scope="session")
def analysed():
    def document(page):
        scan = isinstance(page, ScanPage)
        content = page.grey if scan else np.concatenate([stroke.xy for stroke in page.strokes])
        sha256 = hashlib.sha256(content.tobytes()).hexdigest()
        return analyse(Exhibit("scan" if scan else "pen", sha256, [page]), load_model())

    return document

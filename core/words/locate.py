"""From a page to its ink and words, the right way up and at the right size."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.document import Ink, PageSetup
from core.exhibit import Page
from core.ink.centre_lines import STEP
from core.ink.normalise import normalised_words
from core.ink.trace import trace_page
from core.network import ORIENTATIONS, Weights
from core.words.lines import Lines
from core.words.segment import find_words

USUAL_SIZE, SIZE_TOLERANCE = 0.8, 1.3  # of the words found, against the size they were traced at
INK_TO_TURN = 40  # heights of the writing: about four words
ODDS_TO_TURN = 1.5  # log odds for another orientation, averaged over the ink


@dataclass(frozen=True, eq=False)
class Located:
    ink: Ink
    lines: Lines
    lie: Floats  # mean log-probability of each of ORIENTATIONS

    @property
    def looks_upright(self) -> bool:
        """Also true where there is too little ink to say."""
        return len(self.ink.xy) * STEP < INK_TO_TURN or self.lie.max() - self.lie[0] < ODDS_TO_TURN

    def size_error(self) -> float:
        words = [word for line in self.lines for word in line]
        return float(np.log(normalised_words(self.ink, words)[0].size / USUAL_SIZE))


def locate(page: Page, setup: PageSetup, weights: Weights) -> Located:
    def attempt(setup: PageSetup, enlarge: float = 1.0) -> Located:
        ink = trace_page(page, setup, enlarge)
        if not len(ink.xy):
            return Located(ink, [], np.zeros(len(ORIENTATIONS)))
        return Located(ink, *find_words(ink.level, ink.path, weights))

    found = attempt(setup)
    if setup.rotation is None:
        # Sideways writing is first traced at the wrong size, so the first guess may need a second.
        tried, turned = found, setup
        for _ in range(2):
            if not tried.looks_upright:
                turned = _turned(turned, *ORIENTATIONS[int(tried.lie.argmax())])
                tried = attempt(turned)
        if tried.lines and tried.lie[0] > max(found.lie[0], np.log(0.5)):
            found, setup = tried, turned
    if found.lines and abs(error := found.size_error()) > np.log(SIZE_TOLERANCE):
        resized = attempt(setup, float(np.clip(np.exp(-error), 0.5, 2)))
        if resized.lines and abs(resized.size_error()) < abs(error):
            return resized
    return found


def _turned(setup: PageSetup, mirrored: bool, degrees: float) -> PageSetup:
    so_far = setup.rotation or 0
    rotation = (degrees + (-so_far if mirrored else so_far)) % 360
    return replace(setup, rotation=rotation, mirrored=setup.mirrored != mirrored)

"""From a page to its ink and words, the right way up and at the right size."""

from dataclasses import dataclass, field, replace

import numpy as np

from core.analysis.orientation import FLIPS, flip_scores
from core.arrays import Floats
from core.document import Ink, PageSetup
from core.exhibit import PenPage
from core.ink.centre_lines import STEP
from core.ink.normalise import normalised_words
from core.ink.survey import Survey
from core.ink.trace import traced
from core.network import ORIENTATIONS, Weights
from core.words.lines import TextLines
from core.words.segment import find_words

USUAL_SIZE, SIZE_TOLERANCE = 0.8, 1.3  # of the words found, against the size they were traced at
INK_TO_TURN = 40  # heights of the writing: about four words
SURELY_LEVEL = -4.0  # log odds of lying sideways, averaged over the ink
# A flip score. Between 0 and this, the page is left as it came, for the examiner to confirm.
CLEARLY_FLIPPED = 0.3
SIDEWAYS = np.array([degrees % 180 == 90 for _, degrees in ORIENTATIONS])


@dataclass(frozen=True, eq=False)
class Located:
    ink: Ink
    lines: TextLines
    setup: PageSetup  # with the turn that was found
    size: float = USUAL_SIZE
    sideways: float = -np.inf  # log odds
    flips: Floats = field(default_factory=lambda: np.array([0, -np.inf, -np.inf, -np.inf]))

    @property
    def looks_upright(self) -> bool:
        """Also true where there is too little ink to say, or the examiner set the page upright."""
        return bool(self.sideways < 0 and self.flips[1:].max() < 0)


def locate(page: Survey | PenPage | None, setup: PageSetup, weights: Weights) -> Located:
    """Trace a page and find its words, turning and rescaling it where the writing asks for it."""
    judged = setup.rotation is None

    def attempt(setup: PageSetup, enlarge: float = 1.0) -> Located:
        ink = traced(page, setup, enlarge)
        lines, lie = find_words(ink.level, ink.path, weights) if len(ink.xy) else ([], np.zeros(0))
        if not lines:
            return Located(ink, [], setup)
        even, _, word = normalised_words(ink, [word for line in lines for word in line])
        if not judged or len(ink.xy) * STEP < INK_TO_TURN:
            return Located(ink, lines, setup, even.size)
        sideways = float(lie[SIDEWAYS].max() - lie[~SIDEWAYS].max())
        return Located(ink, lines, setup, even.size, sideways, flip_scores(even, word, weights))

    found, needed = attempt(setup), CLEARLY_FLIPPED
    # Sideways writing is traced at the wrong size, and then looks doubtful more than sideways.
    if found.sideways > SURELY_LEVEL:
        turned = attempt(_turned(setup, False, 90))
        if -np.inf < turned.sideways < min(found.sideways, 0) + SURELY_LEVEL:
            # The turn was as likely wrong as right, so the best flip needs no margin.
            found, setup, needed = turned, _turned(setup, False, 90), 0
    if found.sideways < 0 and found.flips.max() > needed:
        flipped = attempt(_turned(setup, *FLIPS[int(found.flips.argmax())]))
        # A page of drawings looks wrong every way up, and is left as it came.
        if flipped.looks_upright or not needed:
            found, setup = flipped, flipped.setup
    if abs(np.log(found.size / USUAL_SIZE)) > np.log(SIZE_TOLERANCE):
        found = attempt(setup, float(np.clip(USUAL_SIZE / found.size, 0.5, 2)))
    return found


def _turned(setup: PageSetup, mirrored: bool, degrees: float) -> PageSetup:
    so_far = setup.rotation or 0
    rotation = (degrees + (-so_far if mirrored else so_far)) % 360
    return replace(setup, rotation=rotation, mirrored=setup.mirrored != mirrored)

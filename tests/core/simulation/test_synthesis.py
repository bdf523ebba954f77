import json
import string

import numpy as np

from core.ink.strokes import bounds
from core.simulation.synthesis import LETTERS_FILE, UNITS_PER_MM, write_text, write_words

EVERY_CHARACTER = " ".join(string.ascii_letters + string.digits + ".,'-")


def points(text, writer, seed):
    page = write_text(text, writer, np.random.default_rng(seed))
    return np.concatenate([stroke.xy for stroke in page.strokes])


def test_seeds_fix_the_writing_and_each_occurrence_differs():
    assert np.array_equal(points("again", 1, 1), points("again", 1, 1))
    assert not np.array_equal(points("again", 1, 1), points("again", 1, 2))
    assert not np.array_equal(points("again", 1, 1), points("again", 2, 1))


def test_every_hand_writes_every_character_with_time_and_pressure():
    for writer in range(8):
        strokes = write_text(EVERY_CHARACTER, writer, np.random.default_rng(0)).strokes
        assert np.isfinite(np.concatenate([stroke.xy for stroke in strokes])).all()
        assert (np.diff(np.concatenate([stroke.t for stroke in strokes])) > 0).all()
        assert all(((stroke.pressure > 0) & (stroke.pressure <= 1)).all() for stroke in strokes)


def test_lines_wrap_at_the_width():
    words = write_words("wrap " * 20, 3, np.random.default_rng(0), width_mm=80)
    assert len(words) == 20
    assert max(bounds(word)[1][0] for word in words) <= 80 * UNITS_PER_MM + 1
    assert bounds(words[-1])[0][1] > bounds(words[0])[1][1]


def test_no_letter_shape_is_one_persons():
    letters = json.loads(LETTERS_FILE.read_text(encoding="utf-8"))
    assert min(form["writers"] for forms in letters.values() for form in forms) >= 4

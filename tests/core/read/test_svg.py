from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.read import read_exhibit
from core.read.layers import UnknownLayer

LOOPS = np.c_[20 + np.arange(30) + 6 * np.cos(np.arange(30)), 40 + 9 * np.sin(np.arange(30))].round(
    2
)
PEN = 'fill="none" stroke="black" stroke-linecap="round"'


def svg(body, size=""):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{body}</svg>'


def listed(xy):
    return " ".join(f"{x:.4f},{y:.4f}" for x, y in xy)


def read(text, layer=None):
    return read_exhibit(text.encode(), "pen", layer and {"layer": layer}).pages[0]


LINE = f'<path d="M{listed(LOOPS)}" {PEN}/>'
OTHER = LINE.replace("<path", '<path transform="translate(0 50)"')
SAME_WRITING = {
    "a path": svg(LINE),
    "relative moves": svg(f'<path d="m{listed(np.diff(LOOPS, axis=0, prepend=0))}" {PEN}/>'),
    "a polyline in a group": svg(
        f'<g transform="scale(2 -1)" {PEN}><polyline points="{listed(LOOPS / (2, -1))}"/></g>'
    ),
    "a view box": svg(
        f'<path d="M{listed(LOOPS * 10)}" {PEN}/>', 'width="99" height="99" viewBox="0 0 990 990"'
    ),
    "a style sheet": svg(
        f'<style>.ink {{fill: none; stroke: navy}}</style><path class="ink" d="M{listed(LOOPS)}"/>'
    ),
    "a path for each segment": svg(
        "".join(f'<path d="M{listed(pair)}" {PEN}/>' for pair in pairwise(LOOPS))
    ),
    "a definition in use": svg(f'<defs><g id="a">{LINE}</g>{OTHER}</defs><use href="#a"/>'),
    "on a form": svg(
        f'<rect width="99" height="99" fill="white" stroke="black"/><text>Name</text>{LINE}'
        '<line x1="0" y1="50" x2="99" y2="50" stroke="black"/>'
    ),
    "beside what is hidden or highlighted": svg(
        f'<g display="none">{OTHER}</g><g visibility="hidden">{OTHER}</g>{LINE}'
        + OTHER.replace("black", "white")
        + OTHER.replace('"black"', '"blue" stroke-opacity="0.3" stroke-width="15"')
    ),
}


@pytest.mark.parametrize("form", SAME_WRITING)
def test_every_form_gives_the_same_stroke(form):
    page = read(SAME_WRITING[form])
    (stroke,) = page.strokes
    assert stroke.xy == pytest.approx(LOOPS, abs=0.001)
    assert page.units_per_mm is None


def test_curves_and_dots_as_a_signature_pad_writes_them():
    curves = ("M0,0 C0,30 30,30 30,0", "M30,0 Q45,-30 60,0", "M60,0 A15,15 0 0 0 90,0")
    body = "".join(f'<path d="{d}" {PEN}/>' for d in curves) + '<circle cx="5" cy="9" r="1.5"/>'
    line, dot = read(svg(body)).strokes
    for point in ((15, 22.5), (45, -15), (75, 15)):
        assert np.hypot(*(line.xy - point).T).min() < 0.01
    assert dot.xy == pytest.approx(np.array([[5, 9]]))


def test_a_width_in_real_units_gives_the_scale():
    page = read(svg(LINE, 'width="100mm" height="100mm" viewBox="0 0 100 100"'))
    assert page.strokes[0].xy / page.units_per_mm == pytest.approx(LOOPS, abs=0.001)


def test_a_picture_is_never_passed_over_in_silence():
    both = svg(f'<image href="scan.png" width="9" height="9"/>{LINE}')
    with pytest.raises(UnknownLayer):
        read(both)
    assert len(read(both, "ink").strokes) == 1
    with pytest.raises(InputError, match="picture inside an SVG"):
        read(both, "picture")


BAD = {
    "filled outlines": svg(f'<path d="M{listed(LOOPS)}z"/>'),
    "no pen strokes": svg("<text>Name</text>"),
    "damaged path": svg(LINE.replace('" fill', ' L5" fill')),
    "reuse others": svg(f'<g id="a"><use href="#a"/>{LINE}</g>'),
}


@pytest.mark.parametrize("cause", BAD)
def test_what_is_not_strokes_is_refused(cause):
    with pytest.raises(InputError, match=cause):
        read(BAD[cause])


@settings(max_examples=200)
@given(
    st.sampled_from(sorted(SAME_WRITING.values())),
    st.lists(st.tuples(st.integers(40, 999), st.sampled_from(["", *"0 e-,zAC%"])), max_size=3),
)
def test_a_damaged_drawing_is_read_soundly_or_refused(text, edits):
    characters = list(text)
    for at, replacement in edits:
        characters[at % len(text)] = replacement
    try:
        page = read("".join(characters))
    except InputError as error:
        assert str(error).startswith("Cannot read pen: ")
    else:
        assert all(len(s.xy) and np.isfinite(s.xy).all() for s in page.strokes)

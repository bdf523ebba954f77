import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.read import read_exhibit


def ink(*parts):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{"".join(parts)}</ink>'


def read(text):
    return read_exhibit(text.encode(), "pen").pages[0]


def points(page):
    return [stroke.xy.round(6).tolist() for stroke in page.strokes]


def layout(*more, xy='units="mm"'):
    axes = f'<channel name="X" {xy}/><channel name="Y" {xy}/>'
    return f"<traceFormat>{axes}{''.join(more)}</traceFormat>"


def source(form, *more, unit="1/cm", **resolutions):
    stated = "".join(
        f'<channelProperty channel="{name}" name="resolution" value="{value}" units="{unit}"/>'
        for name, value in resolutions.items()
    )
    inside = f"{form}{''.join(more)}<channelProperties>{stated}</channelProperties>"
    return f"<context><inkSource>{inside}</inkSource></context>"


def brush(name, base="", **values):
    stated = "".join(f'<brushProperty name="{k}" value="{v}"/>' for k, v in values.items())
    return f'<brush xml:id="{name}" brushRef="{base}">{stated}</brush>'


def transformed(mapping):
    canvas = f"<canvas>{layout()}</canvas>"
    return f"<context>{canvas}<canvasTransform>{mapping}</canvasTransform></context>"


def affine(matrix, binds=""):
    return f'<mapping type="affine">{binds}<affine>{matrix}</affine></mapping>'


TWO = [[[1, 2], [3, 4]], [[5, 6], [7, 9]]]
PLAIN = "<trace>1 2, 3 4</trace><trace>5 6, 7 9</trace>"
STRETCHED = "<trace>10 4, 30 8</trace><trace>50 12, 70 18</trace>"
SWITCH = '<intermittentChannels><channel name="S" default="T"/></intermittentChannels>'
OFFICE = layout(xy='type="integer" max="3840" units="cm"')
SAME_WRITING = {
    "a canvas transform": ink(transformed(affine("0.1 0 0, 0 0.5 0")), STRETCHED),
    "its inverse": ink(
        transformed('<mapping type="unknown"/>' + affine("10 0 0, 0 2 0,")), STRETCHED
    ),
    "a product of bound mappings": ink(
        transformed(
            '<mapping type="product">'
            + affine("0.1 0", '<bind source="X"/><bind target="X"/>')
            + affine("0.5 0", '<bind source="Y"/><bind target="Y"/>')
            + "</mapping>"
        ),
        STRETCHED,
    ),
    "a transform for each trace": ink(
        transformed(affine("0 1 0, 1 0 0")),
        "<trace>2 1, 4 3</trace>",
        transformed(affine("1 0 5, 0 1 6")),
        "<trace>0 0, 2 3</trace>",
    ),
    "unequal resolution": ink(
        source(layout(), X=10, Y=20), "<trace>1 4, 3 8</trace><trace>5 12, 7 18</trace>"
    ),
    "office": ink(
        f"<definitions>{brush('b', width=1)}</definitions>",
        source(OFFICE, X=56.72083, Y=28.34646),
        f'<traceGroup brushRef="#b">{PLAIN}</traceGroup>',
    ),
    "highlighters": ink(
        f"<definitions>{brush('h', rasterOp='maskPen')}{brush('g', '#h', color='#00FF00')}"
        f"{brush('t', tip='rectangle', transparency=127)}</definitions>{PLAIN}"
        '<trace brushRef="#h">0 0, 9 0</trace><trace brushRef="#g">0 0, 9 0</trace>'
        '<context brushRef="#t"/><trace>0 0, 9 0</trace>'
    ),
    "views": ink(
        '<definitions><traceGroup xml:id="g"><trace>9 9</trace><trace>9 9, 1 2, 3 4</trace>'
        '<trace xml:id="t">5 6, 7 9, 9 9</trace></traceGroup><trace>8 8</trace></definitions>'
        '<traceView traceDataRef="#g" from="2:2" to="3:1"/><traceView traceDataRef="#t" to="2"/>'
    ),
    "views that only label": ink(
        '<trace id="a">1 2, 3 4</trace><trace>5 6, 7 9</trace>'
        '<traceGroup><traceView traceDataRef="a" to="1"/></traceGroup>'
    ),
    "an indeterminate trace": ink(
        layout('<channel name="F"/>'),
        '<trace type="indeterminate">1 2 5, 3 4 6, 9 9 0, 5 6 5, 7 9 4, 8 8 0</trace>',
    ),
    "an intermittent switch": ink(
        layout(SWITCH), "<trace>1 2, 3 4, 9 9 F, 8 8, 5 6 T, 7 9</trace>"
    ),
    "a continuation that comes later": ink(
        '<trace xml:id="a" continuation="begin">1 2</trace><trace>5 6, 7 9</trace>'
        '<trace continuation="end" priorRef="#a">3 4</trace>'
    ),
    "the default context": ink(
        '<definitions><context xml:id="c"><traceFormat><channel name="Y"/><channel name="X"/>'
        '</traceFormat></context></definitions><trace contextRef="#c">2 1, 4 3</trace>'
        "<trace>5 6, 7 9</trace>"
    ),
    "a return to the default context": ink(
        '<traceFormat><channel name="Y"/><channel name="X"/></traceFormat><trace>2 1, 4 3</trace>'
        '<context contextRef="#DefaultContext"/><trace>5 6, 7 9</trace>'
    ),
    "a format that nothing refers to": ink(
        '<definitions><traceFormat><channel name="T"/><channel name="X"/><channel name="Y"/>'
        "</traceFormat></definitions><trace>0 1 2, 8 3 4</trace><trace>20 5 6, 28 7 9</trace>"
    ),
}


@pytest.mark.parametrize("form", SAME_WRITING)
def test_every_form_gives_the_same_strokes(form):
    assert points(read(SAME_WRITING[form])) == TWO


def test_only_office_s_own_files_are_in_hundredths_of_a_millimetre():
    assert read(SAME_WRITING["office"]).units_per_mm == 100
    assert read(ink(source(OFFICE, X=40, Y=20), "<trace>5000 1</trace>")).units_per_mm == 100
    smoothed = f"<definitions>{brush('b', fitToCurve=1)}</definitions>"
    assert read(ink(smoothed, layout(), '<trace brushRef="#b">1 2</trace>')).units_per_mm == 1


def test_a_resolution_does_not_rescale_values_that_are_in_their_unit():
    page = read(ink(source(layout(), X=1000, Y=500), "<trace>1.25 2.5</trace>"))
    assert (points(page), page.units_per_mm) == ([[[1.25, 2.5]]], 1)


@pytest.mark.parametrize(
    ("unit", "resolution", "step", "seconds"),
    [("s", 1e7, 40_000, 0.004), ("ms", 100, 10, 0.01), ("s", 0, 0.5, 0.5), ("us", 0, 1e5, 0.1)],
)
def test_time_is_in_its_declared_unit(unit, resolution, step, seconds):
    form = layout(f'<channel name="T" units="{unit}"/>')
    trace = f"<trace>{','.join(f'{i} {i} {i * step}' for i in range(4))}</trace>"
    page = read(ink(source(form, unit="1/s", T=resolution), trace))
    assert np.diff(page.strokes[0].t) == pytest.approx(seconds)


def test_an_even_sample_rate_gives_times():
    traces = '<trace timeOffset="0">1 2, 3 4</trace><trace timeOffset="300">5 6, 7 9</trace>'
    even, uneven = (
        read(ink(source(layout(), f'<sampleRate uniform="{uniform}" value="50"/>'), traces))
        for uniform in ("true", "false")
    )
    assert even.strokes[1].t == pytest.approx([0.3, 0.32])
    assert uneven.strokes[1].t is None


def test_each_ink_in_a_file_is_a_page():
    text = f"<doc>{ink(PLAIN)}{ink()}<p>{ink('<trace>8 8</trace>')}</p></doc>"
    assert [*map(points, read_exhibit(text.encode(), "pen").pages)] == [TWO, [[[8, 8]]]]


BAD = {
    "only affine": ink(transformed('<mapping type="mathml"/>'), PLAIN),
    "flattens": ink(transformed(affine("1 0 0, 0 0 0")), PLAIN),
    "circle": ink('<context xml:id="c" contextRef="#c"/>', PLAIN),
    "nested too deep": ink(
        '<definitions><trace/></definitions><traceView xml:id="v" traceDataRef="#v"/>'
    ),
    "damaged range": SAME_WRITING["views"].replace("2:2", "0"),
}


@pytest.mark.parametrize("cause", BAD)
def test_what_cannot_be_followed_is_refused(cause):
    with pytest.raises(InputError, match=cause):
        read(BAD[cause])


@settings(max_examples=500)
@given(
    st.sampled_from(sorted(SAME_WRITING.values())),
    st.lists(st.tuples(st.integers(0, 999), st.sampled_from(["", *"0 9-,?*T"])), max_size=3),
)
def test_a_changed_value_is_read_soundly_or_refused(text, edits):
    places = [at for at, character in enumerate(text) if character.isdigit() and at > 45]
    characters = list(text)
    for place, replacement in edits:
        characters[places[place % len(places)]] = replacement
    try:
        page = read("".join(characters))
    except InputError as error:
        assert str(error).startswith("Cannot read pen: ")
    else:
        assert all(len(s.xy) and np.isfinite(s.xy).all() for s in page.strokes)

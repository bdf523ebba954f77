import gzip
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.read import limits, read_exhibit
from core.read.axes import is_clearly_upright, upright
from core.read.columns import UnknownColumns
from core.simulation.synthesis import write_text

TWO_STROKES = [[[900, 20], [1100, 22]], [[1300, 25], [1400, 21]]]


def read(text, columns=None):
    data = text.encode() if isinstance(text, str) else text
    return read_exhibit(data, "pen", columns).pages[0]


def points(page):
    return [stroke.xy.tolist() for stroke in page.strokes]


def ink(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'


CSV = "x,y,stroke\n900,20,0\n1100,22,0\n1300,25,1\n1400,21,1\n"
SAME_WRITING = {
    "gzip": gzip.compress(CSV.encode()),
    "utf-16": CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "title in a code page": "Müller, page 1\n\n".encode("cp1252") + CSV.encode(),
    "spaces": CSV.replace(",", "  "),
    "decimal commas": "X;Y;Stroke ID\n900,0;20,0;1\n1100,0;22,0;1\n1300,0;25,0;2\n1400,0;21,0;2",
    "thousands": "x;y;stroke\n900;20;a\n1.100;22;a\n1.300;25;b\n1.400;21;b",
    "hover": "x,y,p\n1,1,0\n900,20,5\n1100,22,6\n7,7,0\n1300,25,5\n1400,21,NaN\n9,9,0",
    "pen state": "x,y,pen_down\n900,20,TRUE\n1100,22,TRUE\n7,7,FALSE\n1300,25,TRUE\n1400,21,TRUE",
    "pauses": "x,y,t\n900,20,0\n1100,22,10\n1300,25,300\n1400,21,310",
    "empty lines": "x,y\n900,20\n1100,22\n\n1300,25\n1400,21",
    "lost sample": CSV.replace("1100", "NaN,NaN,0\n1100"),
    "inkml": ink("<trace>900 20, 1100 22</trace><trace>1300 25,'100'-4</trace>"),
    "unipen": ".COORD X Y\n.PEN_DOWN\n900 -20\n1100 -22\n.PEN_UP\n5 5\n"
    ".PEN_DOWN\n1300 -25\n1400 -21",
    "svc": "5\n900 -20 0 1\n1100 -22 8 1\n7 7 16 0\n1300 -25 24 1\n1400 -21 32 1",
    "svc2004": "4\n900 -20 0 0\n1100 -22 10 1\n1300 -25 90 0\n1400 -21 100 1",
    "xournal": "<xournal><page/><page><stroke>900 20 1100 22</stroke><stroke tool='highlighter'>"
    "1 1 2 2</stroke><stroke>1300 25 1400 21</stroke></page></xournal>",
    "iam": "<WhiteboardCaptureSession><Stroke><Point x='900' y='20'/><Point x='1100' y='22'/>"
    "</Stroke><Stroke><Point x='1300' y='25'/><Point x='1400' y='21'/></Stroke>"
    "</WhiteboardCaptureSession>",
    "digimemo": b"ACECAD_DIGIMEMO_HANDWRITING_____\x01\0\0\x64\0\0\0\0"
    + bytes([0x81, 4, 7, 80, 0, 0x80, 76, 8, 78, 0, 0x88, 9])
    + bytes([0x81, 20, 10, 75, 0, 0x80, 120, 10, 79, 0]),
}


@pytest.mark.parametrize("form", SAME_WRITING)
def test_every_form_gives_the_same_strokes(form):
    assert points(read(SAME_WRITING[form])) == TWO_STROKES


@given(
    st.lists(st.lists(st.tuples(*[st.integers(-9999, 9999)] * 2), min_size=1, max_size=5),
             min_size=1, max_size=4),
    st.sampled_from(",;\t| "),
)  # fmt: skip
def test_any_strokes_survive_a_table_and_difference_encoding(strokes, separator):
    expected = [[list(point) for point in stroke] for stroke in strokes]
    rows = [("x", "y", "stroke")] + [(*p, i) for i, stroke in enumerate(strokes) for p in stroke]
    assert points(read("\n".join(separator.join(map(str, row)) for row in rows))) == expected

    def encoded(stroke):
        steps = np.diff(stroke, axis=0)
        first = [f"'{x}'{y}" for x, y in steps[:1]]
        second = [f'"{x}"{y}' for x, y in np.diff(steps, axis=0)]
        return ",".join(["{} {}".format(*stroke[0]), *first, *second])

    assert points(read(ink("".join(f"<trace>{encoded(s)}</trace>" for s in strokes)))) == expected


def test_inkml_contexts_units_and_pen_up_traces():
    page = read(
        ink("""<definitions><context xml:id="c"><inkSource><traceFormat>
          <channel name="T"/><channel name="X" units="cm"/><channel name="Y" units="cm"/>
          <channel name="F"/></traceFormat><channelProperties>
          <channelProperty channel="X" name="resolution" value="100" units="1/cm"/>
          <channelProperty channel="Y" name="resolution" value="200" units="1/cm"/>
          </channelProperties></inkSource></context><traceFormat xml:id="unused"/></definitions>
          <traceGroup contextRef="#c"><trace timeOffset="500">0 1 2 5, 10 3 * ?, 20 4 8 7</trace>
          <trace type="penUp">0 9 9 0</trace></traceGroup>""")
    )
    assert (points(page), page.units_per_mm) == ([[[1, 1], [3, 1], [4, 4]]], 10)
    assert page.strokes[0].t == pytest.approx([0.5, 0.51, 0.52])
    assert page.strokes[0].pressure.tolist() == [5, 6, 7]


@pytest.mark.parametrize("tick", [0.01, 10, 10_000])
def test_time_is_in_seconds_and_rises(tick):
    rows = [f"{i},{i},0,{stamp * tick}" for i, stamp in enumerate([0, 0, 1, 1, 2, 2])]
    t = read("x,y,stroke,t\n" + "\n".join(rows)).strokes[0].t
    assert t == pytest.approx(np.arange(6) * 0.005)


def test_a_spike_goes_and_a_dot_stays():
    rows = [f"{x},{5000 if x == 20 else 0},0" for x in range(40)] + ["300,9,1"]
    line, dot = read("x,y,stroke\n" + "\n".join(rows)).strokes
    assert (len(line.xy), line.xy[:, 1].max(), dot.xy.tolist()) == (39, 0, [[300, 9]])


def test_a_fast_flourish_is_no_spike():
    rows = [f"{x},0,0" for x in [*range(100), 102, 106, 116, 130, 150]]
    assert len(read("x,y,stroke\n" + "\n".join(rows)).strokes[0].xy) == len(rows)


def test_unusual_columns_are_offered_for_mapping():
    text = CSV.replace("x,y,stroke", "links,oben,strich")
    with pytest.raises(UnknownColumns) as caught:
        read(text)
    assert caught.value.columns == ("links", "oben", "strich")
    assert points(read(text, {"x": "links", "y": "oben", "stroke": "strich"})) == TWO_STROKES


def test_a_page_column_makes_pages():
    assert len(read_exhibit(b"x,y,stroke,page\n1,1,0,1\n2,2,0,2", "pen").pages) == 2


@pytest.mark.parametrize("axes", [[[1, 0], [0, -1]], [[0, 1], [1, 0]], [[0, -1], [1, 0]]])
def test_a_page_of_writing_comes_out_upright(axes):
    page = write_text("Pack my box with five dozen liquor jugs. " * 8, 1, np.random.default_rng(0))
    turned = replace(page, strokes=tuple(replace(s, xy=s.xy @ axes) for s in page.strokes))
    assert not is_clearly_upright(turned)
    assert points(upright(turned)) == points(page)
    assert is_clearly_upright(page)
    assert not is_clearly_upright(replace(page, strokes=page.strokes[:5]))


def test_words_written_in_one_box_are_laid_out():
    word = '.SEGMENT WORD {} OK "w"\n.PEN_DOWN\n0 0\n50 10\n'
    first, second = read(".VERSION 1.0\n" + word.format(0) + word.format(1)).strokes
    assert first.xy[:, 0].max() < second.xy[:, 0].min()


BAD = {
    "empty": b"",
    "not a kind of file": b"PK\x03\x04\0\0word/document.xml",
    "neither a scan nor pen data": "Dear Sir,\nplease find enclosed",
    "not InkML": "<svg/>",
    "entities": '<!DOCTYPE ink [<!ENTITY a "1 1,">]><ink><trace>&a;</trace></ink>',
    "XML is damaged": SAME_WRITING["inkml"][:-9],
    "gzip file is damaged": SAME_WRITING["gzip"][:-9],
    "announces 50 samples": SAME_WRITING["svc"].replace("5", "50", 1),
    "no pen strokes": "x,y,stroke\n",
    "line 3 has '11o0'": CSV.replace("1100", "11o0"),
    "line 2 has 4 values": CSV.replace("900", "900,5"),
    "where the pen was lifted": "x,y\n1,1\n2,2",
    "limit of 2,000,000 rows": CSV + "1,1,1\n" * limits.TABLE_ROWS,
    "limit of 2,000,000 pen points": ink(f"<trace>{'1 1,' * limits.PEN_POINTS}1 1</trace>"),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_input_names_the_file_and_the_cause(cause):
    with pytest.raises(InputError, match=f"Cannot read pen: .*{cause}"):
        read(BAD[cause])


@given(
    st.sampled_from(sorted(SAME_WRITING)),
    st.lists(st.tuples(st.integers(0, 300), st.integers(0, 9), st.binary(max_size=3)), max_size=4),
)
def test_a_damaged_file_is_read_soundly_or_refused(form, edits):
    source = SAME_WRITING[form]
    data = bytearray(source.encode() if isinstance(source, str) else source)
    for at, length, replacement in edits:
        data[at % len(source) : at % len(source) + length] = replacement
    try:
        page = read(bytes(data))
    except InputError as error:
        assert str(error).startswith("Cannot read pen: ")
    else:
        assert all(len(s.xy) and np.isfinite(s.xy).all() for s in page.strokes)


STROKES = {
    "office.inkml": 13, "onenote.xml": 6, "journal.xml": 116, "browser.inkml": 125,
    "ibm.inkml": 113, "whiteboard.xml": 151, "words.unp": 1163, "markwrite.txyp": 3,
    "wacom.svc": 5, "wacom.csv": 60, "pandas.csv": 5, "notes.xoj": 10, "pad.dhw": 104,
    "svc2004.txt": 6,
}  # fmt: skip


@pytest.mark.parametrize("name", STROKES)
def test_files_from_real_devices(corpus, name):
    page = read((corpus / "pen_files" / name).read_bytes())
    assert len(page.strokes) == STROKES[name]
    if name in ("ibm.inkml", "wacom.csv", "words.unp", "pad.dhw"):
        assert is_clearly_upright(page)


@pytest.mark.parametrize(("tilts", "x"), [(("930", "1,270"), 30121), (("9,3", "12,7"), 30.121)])
def test_another_column_settles_whether_a_comma_marks_thousands(tilts, x):
    text = "x;y;stroke;tilt\n30,121;1,603;0;{}\n30,250;1,622;0;{}".format(*tilts)
    assert read_exhibit(text.encode(), "take.csv").pages[0].strokes[0].xy[0, 0] == x

import gzip
import io
import json
import struct
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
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


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def remarkable_5(strokes):
    """Each stroke is its tool, its width and its points."""
    data = b"reMarkable .lines file, version=5".ljust(43) + struct.pack("<II", 1, len(strokes))
    for tool, width, xy in strokes:
        data += struct.pack("<II12xI", tool, 0, len(xy))
        data += b"".join(struct.pack("<2f8x2f", x, y, width, 0.5) for x, y in xy)
    return data


def remarkable_6(*layers):
    """Each layer is whether it is visible, and its strokes."""

    def sub(index, content):
        return bytes([index << 4 | 0xC]) + struct.pack("<I", len(content)) + content

    def block(kind, content):
        return struct.pack("<I4B", len(content), 0, 2, 2, kind) + content

    def item(kind, parent, value):
        return block(kind, bytes([0x1F, 0, parent, 0x2F, 1, 9]) + sub(6, value))

    data = b"reMarkable .lines file, version=6".ljust(43)
    for layer, (visible, strokes) in enumerate(layers, 11):
        data += block(2, bytes([0x1F, 0, layer]) + sub(3, bytes([0x1F, 0, 0, 0x21, visible])))
        data += item(4, 1, bytes([2, 0x2F, 0, layer]))
        for xy in strokes:
            rows = b"".join(struct.pack("<2f2H2B", x, y, 0, 8, 0, 10 + y) for x, y in xy)
            data += item(5, layer, struct.pack("<BBIBI", 3, 0x14, 15, 0x24, 0) + sub(5, rows))
    return data


def iso_samples(layout, touching):
    rows = [(*TWO_STROKES[0][0], 5), (*TWO_STROKES[0][1], 6), (7, 7, 0)]
    rows += [(*xy, 7) for xy in TWO_STROKES[1]]
    return b"\0\0\5" + b"".join(
        struct.pack(layout, 2**15 + x, 2**15 - y, *touching(row, force))
        for row, (x, y, force) in enumerate(rows)
    )


# X and Y at 39,296 to the metre, a constant DT at 100 to the second, and F with its range.
ISO_2007 = b"SDI\0 10\0" + bytes.fromhex("c0c0 80f998 80f998 84b480 6000000300 00 00")
ISO_2007 += iso_samples(">3H", lambda _, force: [force])
# X and Y at 8 to the millimetre, T without a scale, and the tip switch.
ISO_SIGNING = bytes(18) + b"\1" + bytes(5) + bytes.fromhex("c120 809800 809800 00 00")
ISO_SIGNING += iso_samples(">3HB", lambda row, force: [(65_530 + 5 * row) % 2**16, force > 0])
ISO_2014 = b"SDI\x00020\0" + bytes(4) + b"\0\2\0" + 2 * (ISO_SIGNING + b"\0\1x")
PAD_POINTS = [[{"x": x, "y": y, "time": 1.7e12 + x} for x, y in xy] for xy in TWO_STROKES]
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
    "xournal zip": zipped(
        {
            "content.xml": "<xournal><page><stroke>900 20 1100 22</stroke>"
            "<stroke>1300 25 1400 21</stroke></page></xournal>"
        }
    ),
    "xournal whiteout": "<xournal><page><stroke>900 20 1100 22 1200 99 1300 25</stroke>"
    "<stroke tool='eraser' width='9'>1100 124 1400 49</stroke><stroke color='white' width='9'>"
    "1300 0 1300 50</stroke><stroke>1300 25 1400 21</stroke></page></xournal>",
    "iso 2007": ISO_2007,
    "iso 2014": ISO_2014,
    "signature_pad": json.dumps([{"penColor": "black", "points": xy} for xy in PAD_POINTS]),
    "signature_pad 2": json.dumps(PAD_POINTS),
    "remarkable 5": remarkable_5(
        [
            (15, 2, TWO_STROKES[0]),
            (18, 30, [[1, 1]]),
            (15, 2, [[7, 7]]),
            (6, 9, [[5, 5]]),
            (15, 2, TWO_STROKES[1]),
        ]
    ),
    "remarkable 6": remarkable_6((True, TWO_STROKES), (False, [[[1, 1]]])),
    "rmdoc": zipped(
        {
            "n.content": '{"cPages": {"pages": [{"id": "gone", "deleted": {"value": 1}}, '
            '{"id": "blank"}, {"id": "b"}, {"id": "a"}]}}',
            "n/a.rm": remarkable_6((True, [[[1, 1]]])),
            "n/gone.rm": remarkable_6((True, [[[1, 1]]])),
            "n/b.rm": remarkable_6((True, TWO_STROKES)),
        }
    ),
    "empty stroke column": "x,y,t,stroke\n900,20,0,\n1100,22,10,\n1300,25,300,\n1400,21,310,",
    "browser buttons": "clientX,clientY,button,buttons\n900,20,0,1\n1100,22,-1,3\n7,7,0,2\n"
    "1300,25,0,1\n1400,21,-1,1",
    "browser button": "x,y,t,button\n900,20,0,0\n1100,22,10,-1\n1300,25,300,0\n1400,21,310,-1",
    "two units": "x (mm),y (m),stroke\n900,0.02,0\n1100,0.022,0\n1300,0.025,1\n1400,0.021,1",
    "full-width digits": CSV.replace("900", "９００．０"),
    "remarks": CSV.replace("1300", "# then, a pause, and\n# more\n1300"),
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
def test_any_strokes_survive_each_encoding(strokes, separator):
    expected = [[list(point) for point in stroke] for stroke in strokes]
    rows = [("x", "y", "stroke")] + [(*p, i) for i, stroke in enumerate(strokes) for p in stroke]
    assert points(read("\n".join(separator.join(map(str, row)) for row in rows))) == expected

    as_json = [{"points": [{"x": x, "y": y} for x, y in stroke]} for stroke in strokes]
    assert points(read(json.dumps(as_json))) == expected
    assert points(read(remarkable_5([(15, 2, stroke) for stroke in strokes]))) == expected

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


@pytest.mark.parametrize("tick", [0.01, 10, 10_000, 100_000, 10_000_000])
def test_time_is_in_seconds_and_rises(tick):
    rows = [f"{i},{i},0,{stamp * tick}" for i, stamp in enumerate([0, 0, 1, 1, 2, 2])]
    t = read("x,y,stroke,t\n" + "\n".join(rows)).strokes[0].t
    assert t == pytest.approx(np.arange(6) * 0.005)


def timed(stamps, name="t"):
    rows = [f"{i};{i};0;{stamp}" for i, stamp in enumerate(stamps)]
    return read(f"x;y;stroke;{name}\n" + "\n".join(rows)).strokes[0].t


@pytest.mark.parametrize(
    ("name", "start", "step", "seconds"),
    [
        ("t (us)", 0, 100_000, 0.1),
        ("ticks", 0, 40_000, 0.004),
        ("t", 1_700_000_000_000_000, 40_000, 0.04),
        ("t", 638_000_000_000_000_000, 40_000, 0.004),
        ("t (s)", 0, 8, 0.008),  # no pen is that slow
    ],
)
def test_a_stated_unit_or_a_date_settles_the_unit_of_time(name, start, step, seconds):
    t = timed([start + step * i for i in range(9)], name)
    assert np.diff(t) == pytest.approx(seconds, rel=0.01)


def test_times_whose_unit_is_in_doubt_are_not_used():
    assert timed(range(0, 400_000, 40_000)) is None


@pytest.mark.parametrize("form", ["{m:02}:{s:04.1f}", "{h}:{m:02}:{s:04.1f}", "{m}:{s:05.2f}"])
@pytest.mark.parametrize("mark", ".,")
def test_a_spreadsheet_s_clock_is_minutes_and_seconds(form, mark):
    hundredths = 359_963 + np.arange(90)  # across the hour
    shown = hundredths if form.endswith("2f}") else hundredths // 10 * 10
    stamps = [form.format(h=c // 360_000, m=c // 6000 % 60, s=c % 6000 / 100) for c in shown]
    assert np.diff(timed([stamp.replace(".", mark) for stamp in stamps])) == pytest.approx(0.01)


@pytest.mark.parametrize("rest", ["", " 0 0 90"])
def test_a_dot_in_svc2004_costs_no_stroke_its_start(rest):
    rows = ["1 1 0 0", "2 2 10 1", "5 5 90 0", "7 7 200 0", "8 8 210 1"]
    page = read("5\n" + "\n".join(row + rest for row in rows))
    assert [len(stroke.xy) for stroke in page.strokes] == [2, 1, 2]


def test_each_unipen_writer_has_a_page_and_each_stroke_its_resolution():
    stroke = ".X_POINTS_PER_MM {0}\n.Y_POINTS_PER_MM {1}\n.PEN_DOWN\n0 0\n{0} -{1}\n"
    text = ".COORD X Y\n.WRITER_ID a\n" + stroke.format(50, 50) + stroke.format(10, 20)
    first, second = read_exhibit((text + ".WRITER_ID b\n" + stroke.format(8, 4)).encode(), "").pages
    assert (points(first), first.units_per_mm) == ([[[0, 0], [50, 50]]] * 2, 50)
    assert (points(second), second.units_per_mm) == ([[[0, 0], [8, 8]]], 8)


def test_xournal_pressure_does_not_depend_on_the_pen_s_width():
    strokes = "".join(f"<stroke width='{w} {w / 4} {w / 2}'>1 1 2 2 3 1</stroke>" for w in (1, 3))
    page = read(f"<xournal><page>{strokes}</page></xournal>")
    assert [stroke.pressure.tolist() for stroke in page.strokes] == [[0.25, 0.5, 0.5]] * 2


def test_tablets_keep_what_they_record():
    assert read(SAME_WRITING["signature_pad"]).strokes[0].t - 1.7e9 == pytest.approx([0.9, 1.1])
    page = read(SAME_WRITING["remarkable 6"])
    assert page.strokes[0].pressure * 255 == pytest.approx([30, 32])
    assert page.units_per_mm == pytest.approx(226 / 25.4)


def test_iso_signature_data_keeps_its_scale_time_and_force():
    first, (second, _) = read(ISO_2007), read_exhibit(ISO_2014, "pen").pages
    assert (first.units_per_mm, second.units_per_mm) == (39.296, 8)
    assert [np.ptp(page.strokes[0].t) for page in (first, second)] == pytest.approx([0.01, 0.005])
    assert first.strokes[0].pressure.tolist() == [5, 6]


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
    "not a kind of file": b"\xd0\xcf\x11\xe0\0\0WordDocument",
    "zip file or an office document": zipped({"word/document.xml": ""}),
    "zip file is damaged": SAME_WRITING["xournal zip"][:-30],
    "lengths do not add up": SAME_WRITING["iso 2007"] + b"\0",
    "19794-7 in a form that cannot be read": "<SignatureSignTimeSeries/>",
    "JSON is damaged": SAME_WRITING["signature_pad"][:-9],
    "not a list of strokes": '{"name": 1}',
    "version '7'": b"reMarkable .lines file, version=7".ljust(50),
    "reMarkable page is damaged": SAME_WRITING["remarkable 6"][:-9],
    "in another file, a/head.doc": ".VERSION 1.0\n.INCLUDE a/head.doc\n.PEN_DOWN\n1 2 3\n4 5 6",
    "does not match .COORD": ".VERSION 1.0\n.PEN_DOWN\n1 2 3\n4 5 6",
    "neither a scan nor pen data": "Dear Sir,\nplease find enclosed",
    "not InkML": "<html/>",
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


@settings(max_examples=600)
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

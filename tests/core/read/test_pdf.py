import io
import json
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import workbench
from core.errors import InputError
from core.read import read_exhibit
from core.read.layers import UnknownLayer

WIDTH, HEIGHT = 216, 144  # points: 900 by 600 pixels at 300 dpi


def writing():
    page = Image.new("L", (900, 600), 255)
    ImageDraw.Draw(page).line([(50, 60), (400, 90), (300, 300), (800, 200)], fill=0, width=8)
    return page


SCAN = writing()
GREY = np.asarray(SCAN)
FULL_PAGE = f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm /I5 Do Q "
TEXT = "BT /F 14 Tf 20 120 Td (Name of applicant) Tj ET "
RULES = "0.5 w 10 100 m 200 100 l S 10 10 190 125 re S 10 80 190 0.6 re f "
LOOPS = np.c_[20 + np.arange(60) + 6 * np.cos(np.arange(60)), 40 + 9 * np.sin(np.arange(60))]
STROKES = [LOOPS.round(2), (LOOPS + np.array([90, 5])).round(2)]


def path(xy):
    return " ".join(f"{x} {y} {'l' if i else 'm'}" for i, (x, y) in enumerate(xy)) + " S "


INK = "1 J 1 j " + "".join(map(path, STROKES))


def stream(entries, data):
    data = data.encode() if isinstance(data, str) else data
    return f"<<{entries}/Length {len(data)}>>stream\n".encode() + data + b"\nendstream"


def image(picture, entries="/ColorSpace/DeviceGray/BitsPerComponent 8", data=None):
    size = f"/Subtype/Image/Width {picture.width}/Height {picture.height}"
    data = data or zlib.compress(picture.tobytes())
    return stream(size + entries + ("" if "/Filter" in entries else "/Filter/FlateDecode"), data)


def stencil(picture):
    return image(picture.convert("1"), "/ImageMask true/BitsPerComponent 1")


def appearance(content):
    return stream(f"/Subtype/Form/BBox[0 0 {WIDTH} {HEIGHT}]", content)


def annotation(entries, appearance_at):
    return f"/Annots[<</Rect[0 0 {WIDTH} {HEIGHT}]{entries}/AP<</N {appearance_at} 0 R>>>>]"


def pdf(content, *others, page="", catalog=""):
    """`others` are objects 5 and up. The page inherits its size and its resources."""
    named = "".join(f"/I{number} {number} 0 R" for number in range(5, 5 + len(others)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 {WIDTH} {HEIGHT}]/Resources<<"
        f"/XObject<<{named}>>/Properties<<{named}>>"
        "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Type/Page/Parent 2 0 R/Contents 4 0 R{page}>>",
        stream("", content),
        *others,
    ]
    data, table = b"%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        body = body.encode() if isinstance(body, str) else body
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    table += f"trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF\n"
    return data + table.encode()


def read(data, layer=None, **options):
    return read_exhibit(data, "note", layer and {"layer": layer}, **options).pages[0]


def assert_strokes(page):
    assert len(page.strokes) == len(STROKES)
    for stroke, xy in zip(page.strokes, STROKES, strict=True):
        assert stroke.xy == pytest.approx(xy * (1, -1) + (0, HEIGHT), abs=0.01)
    assert page.units_per_mm == pytest.approx(72 / 25.4)


def test_typeset_text_and_rules_are_shown_but_not_analysed():
    page = read(pdf(FULL_PAGE + TEXT + RULES, image(SCAN)), colour=True)
    assert np.array_equal(page.grey, GREY)
    (((left, top, right, bottom), reason),) = page.left_out
    assert reason == "print"
    assert (left, top, right, bottom) == pytest.approx((85, 57, 550, 112), abs=10)
    assert (page.shown[top:bottom, 450:right] < 128).any()
    assert (page.shown[180:187, 600] < 200).any()
    assert np.array_equal(page.colour[..., 0], page.shown)


def test_what_was_left_out_can_be_put_back():
    page = read(pdf(FULL_PAGE + TEXT + RULES, image(SCAN)))
    kept = page.keeping([(0, 0, 900, 150)])
    assert np.array_equal(kept.grey, np.r_[page.shown[:150], GREY[150:]])
    assert kept.left_out == ()


def test_text_inside_a_form_set_letter_by_letter_is_one_line_of_print():
    letters = "".join(f"BT /F 14 Tf {20 + 9 * i} 20 Td (N) Tj ET " for i in range(8))
    page = read(pdf(FULL_PAGE + "1 0 0 1 50 0 cm /I6 Do", image(SCAN), appearance(letters)))
    assert np.array_equal(page.grey, GREY)
    assert [box[0] for box, _ in page.left_out] == pytest.approx([295], abs=5)


@pytest.mark.parametrize("content", [FULL_PAGE + "3 Tr " + TEXT, TEXT + FULL_PAGE])
def test_text_that_ocr_hid_is_no_print(content):
    page = read(pdf(content, image(SCAN)))
    assert np.array_equal(page.shown, GREY)
    assert page.left_out == ()


@pytest.mark.parametrize(
    ("kind", "reason"),
    [("Stamp", "other marks"), ("Highlight", "other marks"), ("FreeText", "print")],
)
def test_the_scan_under_an_annotation_stays_whole(kind, reason):
    over = appearance("0.5 g 10 100 100 40 re f " + INK)
    page = read(pdf(FULL_PAGE, image(SCAN), over, page=annotation(f"/Subtype/{kind}", 6)))
    assert np.array_equal(page.grey, GREY)
    assert [found for _, found in page.left_out] == [reason]
    assert page.shown[40, 200] == pytest.approx(128, abs=2)


PAPER = Image.new("L", (300, 200), 255)
STRIPS = [SCAN.crop((0, top, 900, top + 100)) for top in range(0, 600, 100)]
LAYERED = {
    "a mask": pdf(
        FULL_PAGE + FULL_PAGE.replace("I5", "I6"),
        image(PAPER),
        image(Image.new("L", (225, 150)), "/ColorSpace/DeviceGray/BitsPerComponent 8/Mask 7 0 R"),
        stencil(SCAN),
    ),
    "a soft mask": pdf(
        FULL_PAGE,
        image(Image.new("L", (2, 2)), "/ColorSpace/DeviceGray/BitsPerComponent 8/SMask 6 0 R"),
        image(Image.fromarray(255 - GREY)),
    ),
    "stencils": pdf(
        FULL_PAGE + "".join(f"q 216 0 0 24 0 {120 - 24 * i} cm /I{6 + i} Do Q " for i in range(4)),
        image(PAPER),
        *map(stencil, STRIPS[:4]),
    ),
    "strips": pdf(
        "".join(f"q 216 0 0 24 0 {120 - 24 * i} cm /I{5 + i} Do Q " for i in range(6)),
        *map(image, STRIPS),
    ),
    "padding": pdf(FULL_PAGE, image(SCAN)) + b" \xff" * 3000,
}


@pytest.mark.parametrize("form", LAYERED)
def test_a_scan_is_read_at_the_resolution_of_its_finest_layer(form):
    page = read(LAYERED[form])
    assert (page.dpi, page.grey.shape) == (300, GREY.shape)
    assert np.abs(page.grey.astype(int) - GREY).mean() < 0.3


def test_fine_strips_keep_their_resolution():
    strips = [strip.resize((1800, 200)) for strip in STRIPS]
    content = "".join(f"q 216 0 0 24 0 {120 - 24 * i} cm /I{5 + i} Do Q " for i in range(6))
    assert read(pdf(content, *map(image, strips))).dpi == 600


def test_the_user_unit_sets_the_size():
    assert read(pdf(FULL_PAGE, image(SCAN), page="/UserUnit 2")).dpi == 150
    assert read(pdf(INK, page="/UserUnit 2")).units_per_mm == pytest.approx(36 / 25.4)


def jpeg():
    SCAN.save(out := io.BytesIO(), "JPEG")
    return out.getvalue()


@pytest.mark.parametrize(
    ("method", "data"), [("DCTDecode", jpeg()), ("FlateDecode", zlib.compress(SCAN.tobytes()))]
)
def test_a_cut_image_is_refused(method, data):
    entries = f"/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/{method}"
    assert read(pdf(FULL_PAGE, image(SCAN, entries, data))).grey.shape == GREY.shape
    with pytest.raises(InputError, match="an image in the PDF is damaged or cut short"):
        read(pdf(FULL_PAGE, image(SCAN, entries, data[: len(data) // 2])))


def test_a_portfolio_is_refused_but_an_attachment_is_not():
    files = "/Names<</EmbeddedFiles<</Names[(a.pdf)<</F(a.pdf)/EF<</F 6 0 R>>>>]>>>>"
    parts = FULL_PAGE, image(SCAN), stream("", "%PDF-")
    assert np.array_equal(read(pdf(*parts, catalog=files)).grey, GREY)
    with pytest.raises(InputError, match=r"portfolio.*a\.pdf"):
        read(pdf(*parts, catalog=files + "/Collection<<>>"))


INK_LIST = "/InkList[{}]".format("".join(f"[{' '.join(map(str, s.ravel()))}]" for s in STROKES))
PIECES = "".join(f"{1 + i % 3 / 9} w " + path(s[i : i + 2]) for s in STROKES for i in range(59))
OTHER = path(LOOPS + np.array([0, 60]))
VECTOR_INK = {
    "paths": pdf(INK),
    "a segment for each width": pdf(PIECES),
    "on a printed form": pdf(TEXT + RULES + INK),
    "on a blank template": pdf(FULL_PAGE + INK, image(PAPER)),
    "highlighted": pdf(f"q 1 1 0 RG 12 w {OTHER} Q {INK}"),
    "beside white strokes": pdf(f"q 1 G {OTHER} Q {INK}"),
    "beside a hidden layer": pdf(
        f"/OC /I5 BDC {OTHER} EMC {INK}",
        "<</Type/OCG/Name(hidden)>>",
        catalog="/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>",
    ),
    "a signature field": pdf(
        TEXT, appearance(INK), page=annotation("/Subtype/Widget/FT/Sig/T(s)", 5)
    ),
    "an annotation": pdf("", appearance(INK), page=annotation("/Subtype/Ink", 5)),
    "an annotation without an appearance": pdf(
        "", page=f"/Annots[<</Subtype/Ink/Rect[0 0 216 144]/C[0 0 0]{INK_LIST}>>]"
    ),
    "an annotation drawn as an outline": pdf(
        "", appearance(INK.replace(" S ", " B ")), page=annotation("/Subtype/Ink" + INK_LIST, 5)
    ),
}


@pytest.mark.parametrize("form", VECTOR_INK)
def test_vector_ink_is_pen_data(form):
    assert_strokes(read(VECTOR_INK[form]))


def outline(xy, width=1.0):
    """A stroke as the filled band around it."""
    along = np.gradient(xy, axis=0)
    side = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None] * width / 2
    return path(np.r_[xy + side, (xy - side)[::-1]].round(3)).replace(" S ", " f ")


WAVES = [np.c_[x + np.arange(200) / 3, 40 + x / 9 * np.sin(np.arange(200) / 9)] for x in (120, 20)]


def test_outlined_strokes_are_read_along_their_middle():
    data = pdf(TEXT + RULES + "".join(map(outline, WAVES)))
    # A square end may fork.
    first, second = (s for s in read(data).strokes if np.ptp(s.xy, axis=0).max() > 1)
    for stroke, wave in ((first, WAVES[0]), (second, WAVES[1])):
        x, y = stroke.xy.T
        assert (x.min(), x.max()) == pytest.approx((wave[0, 0], wave[-1, 0]), abs=1)
        assert np.abs(HEIGHT - y - np.interp(x, *wave.T)).mean() < 0.3
    with pytest.raises(UnknownLayer):
        read(pdf(FULL_PAGE + outline(WAVES[0]), image(SCAN)))


def test_letters_that_were_turned_into_outlines_are_print():
    letter = np.c_[3 * np.cos(np.arange(20) / 4), 3 * np.sin(np.arange(20) / 4)]
    letters = "".join(outline(letter + np.array([20 + 7 * place, 20])) for place in range(12))
    page = read(pdf(FULL_PAGE + letters, image(SCAN)))
    assert np.array_equal(page.grey, GREY)
    assert [reason for _, reason in page.left_out] == ["print"]


def test_dots_and_dashes_of_the_pen_are_kept():
    page = read(pdf(RULES + INK + path([(50, 60), (50, 60)]) + path([(60, 60), (70, 60)])))
    assert len(page.strokes) == 4


def test_strokes_turn_with_their_page():
    stroke = read(pdf(INK, page="/Rotate 90")).strokes[0]
    assert stroke.xy == pytest.approx(STROKES[0][:, ::-1], abs=0.01)


def test_a_picture_in_a_signature_field_is_read():
    field = stream(
        f"/Subtype/Form/BBox[0 0 {WIDTH} {HEIGHT}]/Resources<</XObject<</I5 5 0 R>>>>", FULL_PAGE
    )
    page = read(pdf("", image(SCAN), field, page=annotation("/Subtype/Widget/FT/Sig/T(s)", 6)))
    assert np.array_equal(page.grey, GREY)


@pytest.mark.parametrize(
    "data",
    [
        pdf(FULL_PAGE + INK, image(SCAN)),
        pdf(FULL_PAGE, image(SCAN), appearance(INK), page=annotation("/Subtype/Ink", 6)),
    ],
    ids=["content", "annotation"],
)
def test_the_examiner_chooses_between_a_picture_and_ink(data):
    with pytest.raises(UnknownLayer, match="both a picture"):
        read(data)
    assert_strokes(read(data, "ink"))
    picture, both = read(data, "picture"), read(data, "both")
    assert np.array_equal(picture.grey, GREY)
    assert {reason for _, reason in picture.left_out} == {"pen strokes"}
    assert (both.grey[380:480] < 128).any()
    assert np.array_equal(picture.shown, both.grey)
    with pytest.raises(InputError, match="no layer 'top'"):
        read(data, "top")


def test_a_choice_of_layer_leaves_other_files_as_they_are():
    assert_strokes(read(pdf(INK), "picture"))
    assert np.array_equal(read(pdf(FULL_PAGE, image(SCAN)), "ink").grey, GREY)


def test_a_page_gives_the_same_result_in_every_vector_form(sample, tmp_path):
    questioned, reference, *_ = sample("1")
    strokes = [stroke.xy for stroke in read(reference.read_bytes()).strokes]
    zoom = 140 / np.concatenate(strokes).max()
    strokes = [(xy * zoom).round(3) for xy in strokes]
    rows = [f"{x},{y},{number}" for number, xy in enumerate(strokes) for x, y in xy]
    paths = [f'<path d="M{" ".join(map(str, np.r_[xy[:1], xy].ravel()))}"/>' for xy in strokes]
    forms = {
        "csv": "\n".join(["x,y,stroke", *rows]).encode(),
        "json": json.dumps([[{"x": x, "y": y} for x, y in xy] for xy in strokes]).encode(),
        "svg": f'<svg fill="none" stroke="black">{"".join(paths)}</svg>'.encode(),
        "pdf": pdf("1 J 0.4 w " + "".join(path(xy * (1, -1) + (0, HEIGHT)) for xy in strokes)),
    }
    results = []
    for form, data in forms.items():
        (file := tmp_path / f"reference.{form}").write_bytes(data)
        result = workbench.compare(questioned, [file]).as_dict()
        assert result["exhibits"][1]["kind"] == "pen"
        results.append(result["log10_lr"])
    assert min(results) > 0.5
    assert np.ptp(results) < 0.1


@settings(max_examples=150)
@given(
    st.sampled_from([*VECTOR_INK.values(), LAYERED["a mask"], LAYERED["a soft mask"]]),
    st.lists(st.tuples(st.integers(9, 4000), st.sampled_from(b"0 9-[/<R")), max_size=4),
)
def test_a_damaged_pdf_is_read_soundly_or_refused(source, edits):
    data = bytearray(source)
    for at, byte in edits:
        data[at % len(data)] = byte
    try:
        exhibit = read_exhibit(bytes(data), "note")
    except InputError as error:
        assert str(error).startswith("Cannot read note: ")
    else:
        page = exhibit.pages[0]
        assert page.grey.size if exhibit.kind == "scan" else np.isfinite(page.strokes[0].xy).all()

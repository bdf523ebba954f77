import io
import struct
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageDraw, PngImagePlugin

from core.errors import InputError
from core.read import read_exhibit, read_file


def clean_page():
    page = Image.new("L", (900, 600), 255)
    ImageDraw.Draw(page).line([(50, 60), (400, 90), (300, 300), (800, 200)], fill=0, width=8)
    return page


PAGE = clean_page()
GREY = np.asarray(PAGE)


def saved(image, kind, **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def read(data):
    return read_exhibit(data, "note").pages[0]


def in_alpha(colour):
    image = Image.new("RGBA", PAGE.size, colour)
    image.putalpha(Image.fromarray(255 - GREY))
    return image


def sixteen_bit(white):
    return Image.fromarray((GREY * (white / 255)).round().astype(np.uint16))


DEEP = GREY.astype(np.uint16) * 257


def tiff(samples, **options):
    tifffile.imwrite(out := io.BytesIO(), samples, **options)
    return out.getvalue()


def png_with_text(key, text):
    (chunks := PngImagePlugin.PngInfo()).add_text(key, text, zip=True)
    return saved(PAGE, "PNG", pnginfo=chunks)


def grey_in_alpha(**options):
    samples = np.dstack([0 * DEEP, 65535 - DEEP])
    return tiff(samples, photometric="minisblack", extrasamples=[2], **options)


FORMS = {
    "bigtiff": lambda: tiff(GREY, bigtiff=True, tile=(64, 64)),
    "48 bits in planes": lambda: tiff(np.stack([DEEP] * 3), photometric="rgb", planarconfig=2),
    "16-bit grey and alpha": grey_in_alpha,
    "the same, big-endian": lambda: grey_in_alpha(byteorder=">", compression="zlib"),
    "16-bit, white is zero": lambda: tiff(65535 - DEEP, photometric="miniswhite", byteorder=">"),
    "png with a text named resolution": lambda: png_with_text("resolution", "300 dpi"),
    "png with a text named dpi": lambda: png_with_text("dpi", "high"),
    "png with a long history": lambda: png_with_text("history", "edited " * 300_000),
    "png": lambda: saved(PAGE, "PNG"),
    "bmp": lambda: saved(PAGE, "BMP"),
    "webp": lambda: saved(PAGE, "WEBP", lossless=True),
    "pdf": lambda: saved(PAGE.convert("1"), "PDF", resolution=300),
    "pdf at 200 dpi": lambda: saved(PAGE.convert("1"), "PDF", resolution=200),
    "16-bit png": lambda: saved(sixteen_bit(65535), "PNG"),
    "12 bits in 16": lambda: saved(sixteen_bit(4095), "TIFF"),
    "float": lambda: saved(Image.fromarray(GREY / np.float32(255)), "TIFF"),
    "black ink in alpha": lambda: saved(in_alpha("black"), "PNG"),
    "white ink in alpha": lambda: saved(in_alpha("white"), "PNG"),
    "cmyk": lambda: saved(PAGE.convert("CMYK"), "TIFF"),
    "palette": lambda: saved(PAGE.convert("RGB").quantize(4), "PNG"),
    "fax": lambda: saved(PAGE.convert("1"), "TIFF", compression="group4"),
    "fax, white is zero": lambda: saved(PAGE.convert("1"), "TIFF", tiffinfo={262: 0}),
    "negative fax": lambda: saved(Image.fromarray(GREY == 0), "TIFF", compression="group4"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_lossless_form_gives_the_same_pixels(form):
    assert np.array_equal(read(FORMS[form]()).grey, GREY)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize(("tag", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_exif_rotation_is_applied_once(kind, tag, turns):
    exif = Image.Exif()
    exif[274] = tag
    page = read(saved(Image.fromarray(np.rot90(GREY, turns)), kind, exif=exif))
    assert np.abs(page.grey.astype(int) - GREY).mean() < 1


def test_colour_is_read_only_on_request_and_lies_as_the_grey_does():
    red = Image.merge("RGB", [Image.new("L", PAGE.size, 255), PAGE, PAGE])
    exif = Image.Exif()
    exif[274] = 6
    data = saved(red.rotate(90, expand=True), "PNG", exif=exif)
    page = read_exhibit(data, "note", colour=True).pages[0]
    assert np.array_equal(page.colour, np.asarray(red))
    assert np.array_equal(page.grey, read(data).grey)
    assert read(data).colour is None


def test_heic_is_read_upright():
    """The file holds `clean_page()` on its side. Our HEIC library cannot write one."""
    data = Path(__file__).with_name("turned.heic").read_bytes()
    assert np.abs(read(data).grey.astype(int) - GREY).mean() < 1
    with pytest.raises(InputError, match="cut short"):
        read(data[:-200])


def test_unequal_resolution_gives_square_pixels():
    page = read(saved(PAGE.resize((900, 300)).convert("1"), "TIFF", dpi=(200, 100)))
    assert (page.grey.shape, page.dpi) == (GREY.shape, 200)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "BMP", "PDF"])
@pytest.mark.parametrize(("stated", "dpi"), [(300, 300), (72, None), (96, None), (9600, None)])
def test_only_a_plausible_resolution_is_believed(kind, stated, dpi):
    assert read(saved(PAGE, kind, dpi=(stated, stated))).dpi == dpi


def exif_resolution(across, down, unit=2):
    exif = Image.Exif()
    exif.update({282: across, 283: down, 296: unit})
    return exif


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG"])
@pytest.mark.parametrize("own", [{}, {"dpi": (72, 72)}])
def test_exif_resolution_counts_in_both_directions(kind, own):
    page = read(saved(PAGE.resize((900, 300)), kind, exif=exif_resolution(300, 150), **own))
    assert (page.grey.shape, page.dpi) == (GREY.shape, 300)
    assert read(saved(PAGE, kind, exif=exif_resolution(100, 100, unit=3), **own)).dpi == 254


def test_two_resolutions_that_disagree_give_no_scale():
    assert read(saved(PAGE, "JPEG", dpi=(150, 150), exif=exif_resolution(300, 300))).dpi is None


def test_a_bare_ratio_of_resolutions_gives_square_pixels():
    squashed = PAGE.resize((900, 300))
    jpeg = bytearray(saved(squashed, "JPEG"))
    jpeg[13:18] = struct.pack(">BHH", 0, 2, 1)
    png, chunk = saved(squashed, "PNG"), b"pHYs" + struct.pack(">IIB", 2, 1, 0)
    png = png[:33] + struct.pack(">I", 9) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[33:]
    for page in map(read, (bytes(jpeg), png)):
        assert (page.grey.shape, page.dpi) == (GREY.shape, None)


def test_a_tiff_page_has_only_its_own_resolution():
    with tifffile.TiffWriter(out := io.BytesIO()) as writer:
        writer.write(GREY, resolution=(300, 300), resolutionunit="inch")
        writer.write(GREY)
    assert [page.dpi for page in read_exhibit(out.getvalue(), "file").pages] == [300, None]


def test_a_sound_tiff_that_cannot_be_read_is_not_called_damaged():
    for data in (
        tiff(GREY / 255),
        tiff(np.stack([DEEP] * 2), photometric="minisblack", extrasamples=[2], planarconfig=2),
    ):
        with pytest.raises(InputError, match="unusual form"):
            read(data)


def test_a_camera_s_resolution_tag_says_nothing_of_the_paper():
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x920A] = 4.2
    assert read(saved(PAGE, "JPEG", dpi=(300, 300), exif=exif)).dpi is None


def test_a_small_note_on_a_black_lid_is_no_negative():
    lid = np.zeros((2400, 1800), np.uint8)
    lid[:600, :900] = GREY
    assert np.array_equal(read(saved(Image.fromarray(lid), "PNG")).grey, lid)


def many_pages(kind, count):
    pages = [PAGE.crop((0, 0, 600 + number, 600)).convert("1") for number in range(count)]
    return saved(pages[0], kind, save_all=True, append_images=pages[1:])


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_every_page_is_read_in_order(kind):
    pages = read_exhibit(many_pages(kind, 12), "file").pages
    assert [page.grey.shape[1] for page in pages] == list(range(600, 612))


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
@pytest.mark.parametrize("share", [0.2, 0.5, 0.66, 0.9])
def test_a_cut_file_never_passes_as_a_shorter_one(kind, share):
    data = many_pages(kind, 3)
    with pytest.raises(InputError, match="cut short"):
        list(read_exhibit(data[: int(len(data) * share)], "file").pages)


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_a_tiff_cut_anywhere_is_whole_or_refused(compression):
    page = Image.fromarray(np.random.default_rng(0).integers(100, 255, (6, 9), np.uint8))
    options = {"compression": compression, "dpi": (300, 300)}
    data = saved(page, "TIFF", save_all=True, append_images=[page], **options)
    for size in range(8, len(data)):
        with suppress(InputError):
            pages = read_exhibit(data[:size], "file").pages
            assert [found.grey.tolist() for found in pages] == [np.asarray(page).tolist()] * 2


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP", "WEBP", "TIFF"])
def test_a_cut_image_is_refused(kind):
    data = saved(PAGE, kind)
    with pytest.raises(InputError, match=r"note: .* cut short"):
        read(data[: len(data) * 2 // 3])


def test_a_locked_pdf_is_refused():
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >>"
    with pytest.raises(InputError, match="password"):
        read(saved(PAGE, "PDF").replace(b"/Root", lock.encode() + b" /Root"))


def test_a_huge_image_is_refused_before_it_is_decoded():
    data = saved(PAGE, "PNG")
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + data[24:29]
    with pytest.raises(InputError, match="limit of 160,000,000 pixels"):
        read(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_paths(tmp_path):
    path = tmp_path / "رسالة 1.PNG"
    with pytest.raises(InputError, match=r"رسالة 1\.PNG: no such file"):
        read_file(path)
    with pytest.raises(InputError, match="not a file"):
        read_file(tmp_path)
    path.write_bytes(b"content")
    assert read_file(path) == b"content"


@pytest.mark.parametrize("kind", ["PNG", "PDF"])
def test_a_reduced_colour_picture_comes_with_a_page_that_has_colour(kind):
    large = PAGE.resize((2700, 1800))
    blue = Image.merge("RGB", [large, large, Image.new("L", large.size, 255)])
    tint = read(saved(blue, kind, dpi=(300, 300))).tint
    assert tint.shape == (900, 1350, 3)
    assert tint[112, 337].tolist() == pytest.approx([0, 0, 255], abs=30)
    assert read(saved(PAGE.convert("RGB"), kind, dpi=(300, 300))).tint is None

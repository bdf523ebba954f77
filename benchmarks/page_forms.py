"""One clean scan, simulated in the other forms in which exhibits arrive."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
import PIL.Image

from core.arrays import Floats, Image
from core.exhibit import MM_PER_INCH
from core.simulation.pages import cloud

Form = Callable[[Image, float], bytes]  # grey page and its dpi -> a file


def saved(image: Image | PIL.Image.Image, kind: str, dpi: Any = None, **options: Any) -> bytes:
    if isinstance(image, np.ndarray):
        image = PIL.Image.fromarray(image)
    if dpi is not None:
        options["dpi"] = dpi if isinstance(dpi, tuple) else (dpi, dpi)
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def tiff(change: Callable[[Image, float], Image]) -> Form:
    return lambda grey, dpi: saved(change(grey, dpi), "TIFF", dpi)


def _paper(grey: Image) -> float:
    return float(np.median(grey[::4, ::4]))


def _resized(grey: Image, across: float, down: float) -> Image:
    method = cv2.INTER_AREA if across < 1 else cv2.INTER_CUBIC
    return cv2.resize(grey, None, fx=across, fy=down, interpolation=method)


def at_resolution(new_dpi: float, grey: Image, dpi: float) -> bytes:
    return saved(_resized(grey, new_dpi / dpi, new_dpi / dpi), "TIFF", new_dpi)


def fax(resolution: tuple[int, int], negative: bool, grey: Image, dpi: float) -> bytes:
    coarse = _resized(grey, resolution[0] / dpi, resolution[1] / dpi)
    white = cv2.threshold(coarse, 0, 1, cv2.THRESH_OTSU)[1].view(bool)
    return saved(white ^ negative, "TIFF", resolution, compression="group4")


def exif_rotated(grey: Image, dpi: float) -> bytes:
    exif = PIL.Image.Exif()
    exif[PIL.Image.ExifTags.Base.Orientation] = 6
    return saved(np.rot90(grey), "TIFF", dpi, exif=exif)


def in_alpha(grey: Image, dpi: float) -> bytes:
    return saved(np.dstack([np.zeros_like(grey), ~grey]), "PNG", dpi, compress_level=1)


def skewed(degrees: float, grey: Image, dpi: float) -> Image:
    page = PIL.Image.fromarray(grey)
    bicubic = PIL.Image.Resampling.BICUBIC
    return np.asarray(page.rotate(degrees, bicubic, expand=True, fillcolor=int(_paper(grey))))


def _printed(grey: Image, lines: list[Floats], shade: int, width: int) -> Image:
    layer = np.full_like(grey, 255)
    points = [np.rint(line * 16).astype(np.int32) for line in lines]
    cv2.polylines(layer, points, False, shade, width, cv2.LINE_AA, 4)
    return cv2.multiply(grey, layer, scale=1 / 255)


def lined(pitch_mm: float, squared: bool, shade: int, grey: Image, dpi: float) -> Image:
    """The lines run a little off the writing's level, and take no notice of where it is."""
    rows, columns = grey.shape
    pitch, tilt = pitch_mm * dpi / MM_PER_INCH, 0.006
    lines = [np.array([[0, y], [columns, y + tilt * columns]]) for y in np.arange(9, rows, pitch)]
    for x in np.arange(9, columns, pitch) if squared else [0.1 * columns]:
        lines.append(np.array([[x, 0], [x - tilt * rows, rows]]))
    return _printed(grey, lines, shade, max(1, round(dpi / 200)))


def boxed(grey: Image, dpi: float) -> Image:
    """A form's black boxes, 60 by 22 mm."""
    mm = dpi / MM_PER_INCH
    box = np.array([[0, 0], [60, 0], [60, 22], [0, 22], [0, 0]]) * mm
    lefts, tops = np.arange(mm, grey.shape[1], 64 * mm), np.arange(mm, grey.shape[0], 26 * mm)
    lines = [box + np.array([left, top]) for left in lefts for top in tops]
    return _printed(grey, lines, 30, max(1, round(dpi / 130)))


def punched(grey: Image, dpi: float) -> Image:
    """Punch holes in a new margin, and the ragged black border of an open scanner lid."""
    mm = round(dpi / MM_PER_INCH)
    page = np.pad(grey, ((4 * mm, 4 * mm), (20 * mm, 4 * mm)), constant_values=_paper(grey))
    for share in (0.2, 0.5, 0.8):
        cv2.circle(page, (11 * mm, int(share * len(page))), 3 * mm, 25, -1, cv2.LINE_AA)
    rows, columns = page.shape
    outside = np.ones_like(page)
    sheet = [[4 * mm, mm], [columns - mm, 3 * mm], [columns - 2 * mm, rows - mm], [0, rows - mm]]
    cv2.fillPoly(outside, [np.array(sheet, np.int32)], 0)
    page[outside > 0] = 20
    return np.pad(page, ((0, 15 * mm), (0, 8 * mm)), constant_values=20)


def in_pencil(grey: Image, dpi: float) -> Image:
    grain = cloud(grey.shape, dpi / 120, np.random.default_rng(0))
    paper = _paper(grey)
    return np.clip(paper - (paper - grey) * (0.45 + 0.07 * grain), 0, 255).astype(np.uint8)


def in_colour(ink: tuple[int, int, int], grey: Image, dpi: float) -> Image:
    """Coloured ink on cream paper."""
    shades = np.linspace(ink, (250, 244, 225), 256).astype(np.uint8)
    return shades[grey]


def photographed(grey: Image, dpi: float) -> bytes:
    """A sheet on a wooden table, seen at an angle, with a shadow across it."""
    rng = np.random.default_rng(0)
    sheet = np.pad(grey, int(dpi / 3), constant_values=_paper(grey))
    extent = np.array(sheet.shape[::-1])
    size = (extent * 1.35 * min(1, 260 / dpi)).astype(int)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * extent
    tilt = cv2.Rodrigues(np.radians([-16, 7, 2]))[0]
    focal = 0.75 * np.hypot(*size)
    in_space = (corners - extent / 2) @ tilt[:, :2].T + [0, 0, np.hypot(*extent) * 1.05]
    seen = focal * in_space[:, :2] / in_space[:, 2:] + size / 2
    view = cv2.getPerspectiveTransform(corners.astype(np.float32), seen.astype(np.float32))
    columns, rows = size
    wood = cv2.resize(cloud((rows, columns // 25), 5, rng), (columns, rows))
    photo = np.clip(105 + 16 * wood, 0, 255).astype(np.uint8)
    cv2.warpPerspective(sheet, view, (columns, rows), photo, borderMode=cv2.BORDER_TRANSPARENT)
    x, y = np.linspace(0, 1, columns, dtype="f4"), np.linspace(0, 1, rows, dtype="f4")[:, None]
    light = (0.9 - 0.15 * y) * (0.8 - 0.2 * np.tanh((x + 0.5 * y - 0.9) * 50))
    lit = cv2.GaussianBlur(photo, (0, 0), 0.7) * light + 2 * cloud(photo.shape, 1.5, rng)
    return saved(np.clip(lit, 0, 255).astype(np.uint8), "JPEG", quality=88)


FORMS: dict[str, Form] = {
    "16-bit": tiff(lambda grey, _: grey.astype(np.uint16) * 257),
    "ink in alpha": in_alpha,
    "CMYK": lambda grey, dpi: saved(PIL.Image.fromarray(grey).convert("CMYK"), "TIFF", dpi),
    "palette": lambda grey, dpi: saved(PIL.Image.fromarray(grey).convert("P"), "BMP", dpi),
    "EXIF rotation": exif_rotated,
    "no dpi": lambda grey, _: saved(grey, "TIFF"),
    "false dpi": lambda grey, dpi: saved(grey, "TIFF", 2 * dpi),
    "JPEG": lambda grey, dpi: saved(grey, "JPEG", dpi, quality=75),
    "PDF": lambda grey, dpi: saved(grey, "PDF", dpi, quality=90),
    "1-bit negative": lambda grey, dpi: fax((int(dpi), int(dpi)), True, grey, dpi),
    "fax 204x196": partial(fax, (204, 196), False),
    "fax 204x98": partial(fax, (204, 98), False),
    "150 dpi": partial(at_resolution, 150),
    "600 dpi": partial(at_resolution, 600),
    "skew 3": tiff(partial(skewed, 3)),
    "skew -10": tiff(partial(skewed, -10)),
    "sideways": tiff(lambda grey, _: np.rot90(grey)),
    "upside down": tiff(lambda grey, _: np.rot90(grey, 2)),
    "mirrored": tiff(lambda grey, _: np.fliplr(grey)),
    "ruled": tiff(partial(lined, 8.5, False, 130)),
    "squared": tiff(partial(lined, 5, True, 165)),
    "form boxes": tiff(boxed),
    "holes and border": tiff(punched),
    "pencil": tiff(in_pencil),
    "red ink": tiff(partial(in_colour, (215, 40, 50))),
    "photograph": photographed,
}

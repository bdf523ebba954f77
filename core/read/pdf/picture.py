"""A PDF page as a scan: rendered without its typeset text, its rules and its annotations."""

from collections.abc import Iterable, Sequence
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from core.arrays import Box
from core.arrays import Image as Pixels
from core.exhibit import ScanPage
from core.read import limits
from core.read.image import dark_on_light, tint
from core.read.pdf.annotations import ROLES, Role, annotation_boxes, page_with
from core.read.pdf.content import Content, bounds, content_of, to_view
from core.read.pdf.images import POINTS_PER_INCH, Unreported, check_whole, render_scale
from core.read.resolution import plausible_dpi

VISIBLE = 24  # grey levels
ADDED_INK = "pen strokes"


def scan_page(
    document: pdfium.PdfDocument, number: int, facts: Unreported, colour: bool, with_ink: bool
) -> ScanPage:
    """`with_ink` draws the page's pen strokes into the picture; otherwise they are left out."""
    drawn_roles: tuple[Role, ...] = ("content", "ink") if with_ink else ("content",)
    with closing(document[number]) as page:
        marks: list[tuple[Box, str]] = [
            (box, ADDED_INK if role == "ink" else role)
            for box, role in annotation_boxes(page)
            if role not in drawn_roles
        ]
    with page_with(document, number, drawn_roles) as page:
        content = content_of(page)
        drawn = bool(content.shapes or (with_ink and content.ink))
        scale = render_scale(page, content, facts, drawn)
        limits.check_pixels(*(side * scale for side in page.get_size()))
        for image in content.images:
            check_whole(image)
        marks += [(bounds(item), "print") for item in content.text]
        marks += [(bounds(item), ADDED_INK) for item in content.ink if not with_ink]
        hide([*content.text, *content.rules, *([] if with_ink else content.ink)])
        picture = rendered(page, scale, grey=_is_grey(content) and not drawn)
        placed = np.reshape([box for box, _ in marks], (-1, 2))
        corners = to_view(page, placed, picture.size).reshape(-1, 2, 2)
    grey = np.asarray(picture.convert("L"))
    whole = picture
    if marks or content.rules:
        with page_with(document, number, ROLES) as page:
            whole = rendered(page, scale, grey=False)
    shown = grey if whole is picture else np.asarray(whole.convert("L"))
    boxes = np.c_[corners.min(axis=1), corners.max(axis=1)].round().clip(0).astype(int).tolist()
    left_out = _visible(zip(boxes, (reason for _, reason in marks), strict=True), grey, shown)
    positive = dark_on_light(grey)
    return ScanPage(
        positive,
        plausible_dpi(scale * POINTS_PER_INCH / facts.user_unit, *picture.size),
        np.asarray(whole) if colour and whole.mode == "RGB" else None,
        tint(picture, picture.size) if picture.mode == "RGB" else None,
        None if whole is picture else shown if positive is grey else 255 - shown,
        _in_lines(left_out),
    )


def hide(items: Iterable[pdfium.PdfObject]) -> None:
    """Keep objects out of every rendering until their page is loaded again."""
    for item in items:
        raw.FPDFPageObj_SetIsActive(item, False)


def rendered(page: pdfium.PdfPage, scale: float, grey: bool) -> Image.Image:
    """The page's own objects, without its annotations, at `scale` pixels to its unit."""
    # The renderer rounds sizes up, and one pixel too many would blur the whole scan.
    bitmap = page.render(scale * (1 - 2e-5), grayscale=grey, draw_annots=False)
    with closing(bitmap):
        return bitmap.to_pil().copy() if grey else bitmap.to_pil()


def _is_grey(content: Content) -> bool:
    return all(
        image.get_metadata().colorspace == raw.FPDF_COLORSPACE_DEVICEGRAY
        for image in content.images
    )


def _visible(
    marks: Iterable[tuple[Sequence[int], str]], grey: Pixels, shown: Pixels
) -> list[tuple[Box, str]]:
    """Those that change the picture. The text that OCR lays under a scan does not."""
    found: list[tuple[Box, str]] = []
    for (left, top, right, bottom), reason in marks:
        change = shown[top:bottom, left:right].astype(np.int16) - grey[top:bottom, left:right]
        if np.abs(change).max(initial=0) > VISIBLE:
            found.append(((left, top, min(right, grey.shape[1]), min(bottom, len(grey))), reason))
    return found


def _in_lines(marks: list[tuple[Box, str]]) -> tuple[tuple[Box, str], ...]:
    """Merge each box into the one before, where it continues it: a PDF may set letters singly."""
    lines: list[tuple[Box, str]] = []
    for box, reason in marks:
        if lines and lines[-1][1] == reason:
            left, top, right, bottom = lines[-1][0]
            gap = max(box[0] - right, left - box[2])
            if box[1] < bottom and top < box[3] and gap < max(bottom - top, box[3] - box[1]):
                box = min(left, box[0]), min(top, box[1]), max(right, box[2]), max(bottom, box[3])
                lines.pop()
        lines.append((box, reason))
    return tuple(lines)

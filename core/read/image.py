"""PNG, JPEG, TIFF, BMP, WebP and HEIC."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from PIL import ExifTags, Image, ImageChops, ImageFilter, ImageOps, PngImagePlugin

from core.arrays import Image as Pixels
from core.errors import InputError
from core.exhibit import ScanPage
from core.read import limits
from core.read.pages import LazyPages
from core.read.resolution import plausible_dpi, stated_resolution
from core.read.tiff import WholeTiff

# Our own limit is checked on each page before it is decoded. Pillow's is below A4 at 1200 dpi.
Image.MAX_IMAGE_PIXELS = None
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # editors store long histories
# Damage is reported once, as an input error.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")

TAG = ExifTags.Base
LONGEST_TINT = 2000  # pixels
GREY_SPREAD = 8  # levels between the channels of a grey picture that was stored as colour
UNUSUAL_SAMPLES = (
    "its pixels are stored in an unusual form that cannot be read. Save it as 8-bit or 16-bit "
    "grey or RGB."
)
CAMERA_TAGS = (TAG.FocalLength, TAG.FNumber)


def read_image(data: bytes, kind: str, name: str, colour: bool) -> Sequence[ScanPage]:
    """`kind` is Pillow's name of the format: no other decoder sees the bytes."""
    if kind == "HEIF":
        from pi_heif import register_heif_opener

        register_heif_opener()

    def decode(number: int) -> ScanPage:
        with _opened(data, kind) as image:
            image.seek(frames[number])
            return _page(image, colour)

    with _opened(data, kind) as image:
        frames = _page_frames(image)
        if len(frames) == 1:
            image.seek(frames[0])
            return (_page(image, colour),)
    return LazyPages(len(frames), decode, name)


def dark_on_light(grey: Pixels) -> Pixels:
    """Invert a negative, such as a fax of the other polarity: black, with only thin white marks."""
    if (grey[::8, ::8] < 32).mean() < 0.7:
        return grey
    cells = np.asarray(Image.fromarray(grey).reduce(max(max(grey.shape) // 40, 8)))
    paper_on_black = (cells > 0.9 * grey.max()).mean() > 0.005
    return grey if paper_on_black else 255 - grey


def tint(rgb: Image.Image, size: tuple[int, int]) -> Pixels | None:
    """(h, w, 3) RGB of a page of `size` pixels, reduced by a whole factor. None if it is grey."""
    small = rgb if rgb.size == size else rgb.resize(size)
    small = small.reduce(math.ceil(max(size) / LONGEST_TINT))
    red, green, blue = small.split()
    spread = max(np.asarray(ImageChops.difference(green, band)).max() for band in (red, blue))
    return np.asarray(small) if spread > GREY_SPREAD else None


@contextmanager
def _opened(data: bytes, kind: str) -> Iterator[Image.Image]:
    try:
        yield WholeTiff(data) if kind == "TIFF" else Image.open(io.BytesIO(data), formats=[kind])
    except InputError:
        raise
    except Exception as error:  # on damaged data the decoders raise errors of every type
        if str(error) == "unknown pixel mode":
            raise InputError(UNUSUAL_SAMPLES) from error
        raise InputError(
            f"the {kind} image is damaged or cut short. Copy or scan it again."
        ) from error


def _page_frames(image: Image.Image) -> list[int]:
    """The frames that are pages: not thumbnails, depth maps or a camera's previews."""
    if image.format not in ("TIFF", "HEIF"):
        limits.check_pixels(*image.size)
        return [0]
    frames: list[int] = []
    for frame in range(limits.PAGES + 1):
        try:
            image.seek(frame)
        except EOFError:
            break
        limits.check_pages(frame + 1)
        limits.check_pixels(*image.size)
        if not image.getexif().get(TAG.NewSubfileType, 0) & 0b101:
            frames.append(frame)
    return frames or [0]


def _page(image: Image.Image, colour: bool) -> ScanPage:
    exif = image.getexif()
    if exif.get(TAG.BitsPerSample) == (16, 16) and exif.get(TAG.PlanarConfiguration) == 2:
        raise InputError(UNUSUAL_SAMPLES)
    across, down, per_inch = stated_resolution(image)
    if exif.get(TAG.Orientation) in (5, 6, 7, 8):
        across, down = down, across
    photographed = any(tag in exif.get_ifd(ExifTags.IFD.Exif) for tag in CAMERA_TAGS)
    to_scale = per_inch and not photographed
    ImageOps.exif_transpose(image, in_place=True)
    grey, rgb = _grey(image), _rgb(image)
    dpi = max(across, down)
    if min(across, down) > 0 and 1.01 < dpi / min(across, down) <= 4.5:
        size = round(grey.width * dpi / across), round(grey.height * dpi / down)
        limits.check_pixels(*size)
        grey = grey.resize(size, Image.Resampling.BICUBIC)
        if across > 1.5 * down:  # the steps between a fax's coarse rows would pass for bends
            grey = grey.filter(ImageFilter.GaussianBlur((1, 0.4)))
    return ScanPage(
        dark_on_light(np.asarray(grey)),
        plausible_dpi(dpi, *grey.size) if to_scale else None,
        np.asarray(rgb.resize(grey.size)) if rgb and colour else None,
        tint(rgb, grey.size) if rgb else None,
    )


def _rgb(image: Image.Image) -> Image.Image | None:
    if Image.getmodebase(image.mode) == "L" or image.mode == "LAB":
        return None
    if image.has_transparency_data and image.convert("RGBA").getchannel("A").getextrema()[0] != 255:
        return None  # such ink may be held in alpha alone
    return image if image.mode == "RGB" else image.convert("RGB")


def _grey(image: Image.Image) -> Image.Image:
    if image.mode == "I" and image.getexif().get(TAG.BitsPerSample) == (16, 16):
        image = _from_deep_grey_and_alpha(image)
    if image.mode.startswith(("I", "F")):
        return _from_deep_grey(image)
    if image.mode == "LAB":
        return image.getchannel("L")
    if not image.has_transparency_data:
        return image if image.mode == "L" else image.convert("L")
    if image.mode not in ("LA", "RGBA"):
        image = image.convert("RGBA")
    grey, alpha = image.convert("L"), image.getchannel("A")
    if alpha.getextrema()[1] == 0:  # an unused fourth channel
        return grey
    on_white = Image.new("L", image.size, 255)
    on_white.paste(grey, mask=alpha)
    if on_white.getextrema() == (255, 255):  # white ink, held in alpha alone
        return ImageOps.invert(alpha)
    return on_white


def _from_deep_grey_and_alpha(image: Image.Image) -> Image.Image:
    samples = np.asarray(image).view(np.uint16).reshape(image.height, image.width, 2)
    grey = _from_deep_grey(Image.fromarray(samples[..., 0].copy()))
    if image.getexif().get(TAG.ExtraSamples) in (0, (0,)):  # a sample that is no alpha
        return grey
    return Image.merge("LA", [grey, Image.fromarray((samples[..., 1] >> 8).astype(np.uint8))])


def _from_deep_grey(image: Image.Image) -> Image.Image:
    """Scanners store 8 to 16 bits in a 16-bit sample, so white is found from the values."""
    values = np.asarray(image)
    white = float(np.nanmax(values))
    if image.mode != "F":
        white = 2 ** max(8, int(white).bit_length()) - 1
    elif not 0 < white < np.inf:
        white = 1.0
    grey = np.empty(values.shape, np.uint8)
    for top in range(0, len(values), 256):  # in bands, to spare memory
        band = np.nan_to_num(values[top : top + 256] * np.float32(255 / white), nan=255)
        grey[top : top + 256] = np.clip(band + 0.5, 0, 255)
    white_is_zero = image.getexif().get(TAG.PhotometricInterpretation) == 0
    return Image.fromarray(255 - grey if white_is_zero else grey)

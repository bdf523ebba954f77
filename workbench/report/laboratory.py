"""The laboratory's profile: what every report of this data folder says of who made it."""

import io
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from core.errors import InputError
from workbench.report.wording import Wording
from workbench.storage.home import data_folder
from workbench.storage.output import write_file

LOGO_PIXELS = 900, 450


class Laboratory(BaseModel):
    """Stored as JSON: add fields with defaults, and rename none."""

    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")

    name: str = ""
    address: str = ""
    logo: bytes = b""  # a PNG
    qualifications: dict[str, str] = {}  # by the examiner's name
    declaration: str = ""
    method: str = ""  # how its examiners work; the software's own method is always printed
    authoriser: str = ""  # who authorises a report's release
    review_required: bool = True
    wording: Wording = "nine-point"

    def qualifications_of(self, name: str) -> str:
        """Empty for a name that the profile does not hold."""
        held = {each.casefold(): text for each, text in self.qualifications.items()}
        return held.get(name.casefold(), "")


def load_laboratory() -> Laboratory:
    """The saved profile, or the defaults where none was saved."""
    try:
        return Laboratory.model_validate_json(_path().read_bytes())
    except FileNotFoundError:
        return Laboratory()
    except (OSError, ValidationError) as error:
        raise InputError(
            f"{_path()}: the laboratory's profile cannot be read. Restore the file from a backup, "
            "or fill the profile in again on the Laboratory screen."
        ) from error


def save_laboratory(laboratory: Laboratory) -> None:
    write_file(_path(), laboratory.model_dump_json(indent=2).encode())


def logo_from(data: bytes, name: str) -> bytes:
    """A picture file as a small PNG on white, without its metadata."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG"]) as opened:
            opened.thumbnail(LOGO_PIXELS)
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{name}: this is no readable PNG or JPEG. Choose another.") from error
    paper, png = Image.new("RGBA", picture.size, "white"), io.BytesIO()
    Image.alpha_composite(paper, picture).convert("RGB").save(png, "PNG")
    return png.getvalue()


def _path() -> Path:
    return data_folder() / "laboratory.json"

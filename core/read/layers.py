"""A file that holds both a picture and pen strokes: the examiner chooses which is the exhibit."""

from core.errors import InputError

LAYER = "layer"  # the key of the choice, beside a table's roles
LAYERS = {
    "picture": "The picture alone, as a scan",
    "ink": "The pen strokes alone, as pen data",
    "both": "The picture with the strokes drawn on it, as a scan",
}


class UnknownLayer(InputError):
    """The examiner must choose one of `LAYERS`."""


def chosen_layer(layer: str | None) -> str | None:
    """The choice, once it is known to be one of `LAYERS` or None."""
    if layer is not None and layer not in LAYERS:
        raise InputError(f"there is no layer {layer!r}. Choose one of {', '.join(LAYERS)}.")
    return layer

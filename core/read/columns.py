"""Which column of a pen table holds what."""

import re
from collections.abc import Mapping, Sequence

from core.errors import InputError
from core.exhibit import MM_PER_INCH

ROLES = {
    "x": "Position across the page",
    "y": "Position down the page",
    "stroke": "Stroke number",
    "down": "Pen on the surface (1) or in the air (0)",
    "t": "Time",
    "pressure": "Pressure",
    "page": "Page number",
}
# Earlier names win. Names are compared in lower case, without punctuation or unit.
_POSITION = "{0} {0}pos pos{0} {0}position position{0} {0}coord coord{0} {0}coordinate pen{0}"
USUAL_NAMES = {
    "x": _POSITION.format("x") + " pointx offsetx clientx",
    "y": _POSITION.format("y") + " pointy offsety clienty",
    "stroke": "stroke strokeid strokenr strokeno strokenum strokenumber strokeindex strokeidx "
    "trace traceid",
    "down": "down pendown ispendown isdown penstatus penstate onsurface contact touching buttons "
    "button buttonstatus pen",
    "t": "t time timestamp ts elapsed elapsedtime seconds milliseconds millis ms ticks",
    "pressure": "pressure p force f penpressure normalpressure press",
    "page": "page pageid pagenr pageno pagenumber",
}
UNITS_PER_MM = {
    "mm": 1,
    "cm": 0.1,
    "m": 0.001,
    "in": 1 / MM_PER_INCH,
    "pt": 72 / MM_PER_INCH,
    "himetric": 100,
}
_UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]$|[ _/](mm|cm|in|pt|px|s|sec|ms|us|μs|100ns|ns|ticks)$")


class UnknownColumns(InputError):
    """A pen table whose columns the examiner must map. `columns` are the names to choose from."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = tuple(columns)


def unit(name: str) -> str:
    """The `mm` of `X (mm)` or `x_mm`."""
    found = _UNIT.search(name.strip().casefold())
    return (found[1] or found[2] or "") if found else ""


def usual_roles(header: Sequence[str]) -> dict[str, str]:
    """Role -> column name, for the columns with a usual name."""
    named = {re.sub(r"[\W_]", "", _UNIT.sub("", cell.strip().casefold())): cell for cell in header}
    return {
        role: named[name]
        for role, names in USUAL_NAMES.items()
        for name in reversed(names.split())
        if name in named
    }


def positions(header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    """Role -> column number. Raises unless x and y each have a column of their own."""
    names = [cell.strip() for cell in header]
    wanted = {role: name.strip() for role, name in chosen.items() if role in ROLES}
    for name in wanted.values():
        if names.count(name) > 1:
            raise InputError(f"two columns are named {name}. Rename or remove one.")
    found = {role: names.index(name) for role, name in wanted.items() if name in names}
    if len(set(found.values())) < len(wanted) or not {"x", "y"} <= found.keys():
        raise unknown_columns("it is not clear which columns hold x and y", header)
    return found


def unknown_columns(cause: str, header: Sequence[str]) -> UnknownColumns:
    """The error that offers a table's columns for mapping."""
    names = [cell.strip() for cell in header if cell.strip()]
    return UnknownColumns(
        f"{cause} (its columns: {', '.join(names)[:200]}). Name them x, y and stroke in the "
        "first row, or map them on the Exhibits screen.",
        names,
    )

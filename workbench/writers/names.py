"""Writers' names that may or may not be one person's."""

from collections.abc import Iterable

from core.errors import InputError
from core.read.text import tidy


def writer_name(typed: str) -> str:
    if not (name := tidy(typed)):
        raise InputError("A writer has no name. Give a name or a code, such as Writer A.")
    return name


def lookalikes(new: Iterable[str], held: Iterable[str]) -> dict[str, str]:
    """Each new name that differs only in case from a held or an earlier one, with that one."""
    held = list(held)
    first = {name.casefold(): name for name in reversed(held)}
    others = dict.fromkeys(map(writer_name, new)).keys() - set(held)
    spellings = {name: first.setdefault(name.casefold(), name) for name in sorted(others)}
    return {name: spelling for name, spelling in spellings.items() if name != spelling}

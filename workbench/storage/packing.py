"""Derived values as bytes: JSON and raw arrays, with a checksum. Nothing in them is run.

The bytes name today's types and fields, so they suit only what can be worked out again. Whatever
must outlast an upgrade is a pydantic model.
"""

import dataclasses
import json
import sys
import zlib
from typing import Any

import numpy as np

OWN_PACKAGES = ("core.", "workbench.")


def pack(value: Any) -> bytes:
    """`value` is built of dataclasses, tuples, lists, dicts, arrays, bytes and JSON's scalars."""
    raw = bytearray()

    def store(data: bytes) -> list[int]:
        raw.extend(data)
        return [len(raw) - len(data), len(raw)]

    def describe(item: Any) -> Any:
        kind = type(item)
        if isinstance(item, np.ndarray | np.generic):
            tag = "array" if isinstance(item, np.ndarray) else "scalar"
            return [tag, item.dtype.str, item.shape, *store(item.tobytes())]
        if isinstance(item, bytes):
            return ["bytes", *store(item)]
        if isinstance(item, dict):
            return ["dict", *map(describe, item.items())]
        if kind in (tuple, list):
            return [kind.__name__, *map(describe, item)]
        if isinstance(item, tuple) or dataclasses.is_dataclass(item):
            names = getattr(item, "_fields", None) or [f.name for f in dataclasses.fields(kind)]
            fields = {name: describe(getattr(item, name)) for name in names}
            return ["record", kind.__module__, kind.__name__, fields]
        return item

    body = json.dumps(describe(value), separators=(",", ":")).encode() + b"\n" + raw
    return zlib.crc32(body).to_bytes(4) + body


def unpack(packed: bytes, as_dicts: bool = False) -> Any:
    """Raises ValueError if the bytes are not as `pack` left them.

    `as_dicts` gives each record as its fields, for types that have changed since.
    """
    view = memoryview(packed)
    if zlib.crc32(view[4:]).to_bytes(4) != packed[:4]:
        raise ValueError("The checksum does not match.")
    end = packed.index(b"\n", 4)
    raw = view[end + 1 :]

    def build(node: Any) -> Any:
        if type(node) is not list:
            return node
        match node[0]:
            case "array" | "scalar":
                tag, dtype, shape, start, stop = node
                array = np.frombuffer(raw[start:stop], dtype).reshape(shape).copy()
                return array if tag == "array" else array[()]
            case "bytes":
                return bytes(raw[node[1] : node[2]])
            case "record":
                fields = {name: build(field) for name, field in node[3].items()}
                try:
                    return fields if as_dicts else _record_type(node[1], node[2])(**fields)
                except TypeError as error:
                    raise ValueError(f"{node[2]} has other fields now.") from error
            case container:
                return {"tuple": tuple, "list": list, "dict": dict}[container](map(build, node[1:]))

    return build(json.loads(packed[4:end]))


def _record_type(module: str, name: str) -> Any:
    kind = getattr(sys.modules.get(module), name, None) if module.startswith(OWN_PACKAGES) else None
    if not (dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")):
        raise ValueError(f"{module}.{name} is not one of the product's value types.")
    return kind

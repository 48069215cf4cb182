"""A sealed exercise's file: plain JSON, which holds numbers and sentences and no code."""

import hashlib
import json
from typing import Any

import numpy as np

from ..locale import _

FORMAT = 1


def sealed(fields: dict[str, Any]) -> str:
    """The text of the file."""
    # JSON has no NaN or infinity, so they become strings, which numpy reads back.
    content = json.loads(json.dumps(fields, default=_plain), parse_constant=str)
    return json.dumps({"format": FORMAT, "sha256": _digest(content), "exercise": content})


def unsealed(text: str | bytes, name: object) -> dict[str, Any]:
    """The fields in the file of this name, if it is just as it was written."""
    try:
        file = json.loads(text)
        version = file["format"]
        if version == FORMAT and file["sha256"] == _digest(file["exercise"]):
            return json.loads(json.dumps(file["exercise"]), object_hook=_array)
    except (ValueError, KeyError, TypeError):
        version = FORMAT
    if version == FORMAT:
        message = _("{name} is damaged, edited, or not a sealed exercise. Get a fresh copy.")
    else:
        message = _("{name} has format {version}, which this course cannot read. Upgrade it.")
    raise ValueError(message.format(name=name, version=version))


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return {"dtype": value.dtype.name, "array": value.tolist()}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Exception):  # which a mistake raised
        return str(value)
    raise ValueError(
        _("Only numbers and arrays of numbers can be sealed, not {value!r}.", value=value)
    )


def _array(stored: dict[str, Any]) -> object:
    if stored.keys() == {"dtype", "array"}:
        return np.array(stored["array"], stored["dtype"])
    return stored

"""Values as JSON, between the tests and a student's code. Unlike a pickle, it cannot run code."""

import base64
import math
from typing import Any

import numpy as np

from kmeans_lab.grading.limits import MAX_REPLY_BYTES

CONTAINERS = {"list": list, "tuple": tuple, "set": set, "dict": dict}
ARRAY_KINDS = "biufcU"


def pack(value: Any) -> Any:
    """Return `value` as plain data. Tables become arrays, and other objects just a type's name."""
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind not in ARRAY_KINDS:
            return pack(array.tolist())
        return ["array", array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    for name, container in CONTAINERS.items():
        if isinstance(value, container):
            items: Any = value.items() if isinstance(value, dict) else value
            return [name, *map(pack, items)]
    return ["object", type(value).__name__]


def unpack(data: Any) -> Any:
    """Undo `pack`. The data may be forged, so it never yields more than it holds.

    >>> unpack(pack((np.array([[1, 2]], dtype=np.uint8), {"k": 3})))
    (array([[1, 2]], dtype=uint8), {'k': 3})
    """
    if not isinstance(data, list):
        return data
    kind, *parts = data
    if kind == "object":
        return type(str(parts[0])[:50], (), {})()
    if kind == "array":
        dtype, shape, content = np.dtype(str(parts[0])), parts[1], base64.b64decode(parts[2])
        size = math.prod(max(int(n), 1) for n in shape[:32])
        if dtype.kind not in ARRAY_KINDS or size > MAX_REPLY_BYTES or len(shape) > 32:
            raise ValueError("not an array of numbers or text")
        return np.frombuffer(content, dtype).reshape(shape).copy()[()]
    return CONTAINERS[kind](map(unpack, parts))

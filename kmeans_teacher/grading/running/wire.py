"""Values as JSON, between the tests and a student's code. Unlike a pickle, it cannot run code."""

import base64
import builtins
import math
from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

from kmeans_teacher.grading.limits import MAX_REPLY_BYTES
from kmeans_teacher.grading.notebooks import printable

CONTAINERS = {"tuple": tuple, "list": list, "set": set, "dict": dict}
KINDS = {"tuple": tuple, "list": Sequence, "set": Set, "dict": Mapping}  # A deque is a list.
ARRAY_KINDS = "biufcU"


class Opaque:
    """An object that stayed behind in the student's process. Only its type's name came over."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"a test cannot read .{name} of a {type(self).__name__}, because only data passes from "
            f"a notebook to its tests. Have the question ask for .{name} itself"
        )


def pack(value: Any) -> Any:
    """Return `value` as plain data. Tables become arrays, and other objects just a type's name."""
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind not in ARRAY_KINDS:
            return pack(array.tolist())
        return ["array", array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    for name, kind in KINDS.items():
        if isinstance(value, kind):
            items: Any = value.items() if isinstance(value, Mapping) else value
            return [name, *map(pack, items)]
    if hasattr(value, "__float__"):  # A Decimal, a Fraction, or a number of SymPy's.
        return float(value)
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
        return type(str(parts[0])[:50], (Opaque,), {})()
    if kind == "array":
        dtype, shape, content = np.dtype(str(parts[0])), parts[1], base64.b64decode(parts[2])
        size = math.prod(max(int(n), 1) for n in shape[:32])
        if dtype.kind not in ARRAY_KINDS or size > MAX_REPLY_BYTES or len(shape) > 32:
            raise ValueError("not an array of numbers or text")
        return np.frombuffer(content, dtype).reshape(shape).copy()[()]
    return CONTAINERS[kind](map(unpack, parts))


def rebuild_error(name: Any, text: Any) -> Exception:
    """Return an error of this name, which `except ValueError` in a test catches if it is one."""
    name, text = printable(name, 50), printable(text, 500)
    known = getattr(builtins, name, None)
    is_plain = isinstance(known, type) and issubclass(known, Exception)
    base: Any = known if is_plain and not name.startswith(("Unicode", "Exception")) else Exception
    return type(name, (base,), {"__str__": lambda self: text})()

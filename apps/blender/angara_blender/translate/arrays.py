# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads Blender's arrays in bulk."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from ..axes import Array

# By an attribute's type: the member that holds a value, its numbers, and their type.
LAYOUTS: dict[str, tuple[str, int, npt.DTypeLike]] = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "INT8": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, bool),
    "FLOAT2": ("vector", 2, np.float32),
    "INT32_2D": ("value", 2, np.int32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
    "QUATERNION": ("value", 4, np.float32),
}


def read(collection: Any, member: str, width: int = 1, dtype: npt.DTypeLike = np.float32) -> Array:
    """A row for each item. A type other than Blender's own would be copied value by value."""
    values = np.empty((len(collection), width), dtype)
    collection.foreach_get(member, values.ravel())
    if values.dtype.kind == "f" and not np.isfinite(values.sum()):
        return np.nan_to_num(values, posinf=0, neginf=0)
    return values


def indices(collection: Any, member: str = "value") -> Array:
    return read(collection, member, 1, np.int32)[:, 0]


def attribute_values(attribute: Any) -> Array | None:
    """As floats. None where it is missing, or holds no numbers."""
    if attribute is None or attribute.data_type not in LAYOUTS:
        return None
    return read(attribute.data, *LAYOUTS[attribute.data_type]).astype(np.float32, copy=False)


def positions_of(geometry: Any) -> Array:
    values = attribute_values(geometry.attributes.get("position"))
    return np.empty((0, 3), np.float32) if values is None else values


def digest(arrays: Iterable[Array]) -> tuple[object, ...]:
    """For this process only. Python's own hash has 64 bits, and is several times as fast as hashlib's may be."""
    return tuple((each.shape, hash(each.tobytes())) for each in arrays)


def flipped(uvs: Array) -> Array:
    """Blender's v rises from the bottom, and Angara's from the top."""
    return np.column_stack([uvs[:, 0], 1 - uvs[:, 1]])

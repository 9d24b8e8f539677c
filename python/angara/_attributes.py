"""Named attributes, between arrays and the native module."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._arrays import finite_floats, memory, numbers, refuse_shape
from ._errors import InputTypeError
from ._types import Floats

MAX_WIDTH = 4


def packed_attributes(attributes: object, *, of_vertices: bool) -> dict[str, tuple[int, memoryview]]:
    """One axis counts a mesh's vertices, but the numbers in an object's one value."""
    if not isinstance(attributes, Mapping) or not all(isinstance(name, str) for name in attributes):
        raise InputTypeError(f"attributes must be a dict of names and arrays, not {type(attributes).__name__}")
    packed = {}
    for name, values in attributes.items():
        label = f'attributes["{name}"]'
        given = numbers(label, values)
        rows = given[:, None] if of_vertices and given.ndim == 1 else np.atleast_2d(given)
        if rows.ndim != 2 or not 1 <= rows.shape[1] <= MAX_WIDTH:
            wanted = "(N,) or (N, 1 to 4)" if of_vertices else "(), (1 to 4,), or (N, 1 to 4) for N instances"
            raise refuse_shape(label, given, wanted)
        packed[name] = (rows.shape[1], memory(finite_floats(label, rows), np.float32))
    return packed


def unpacked_attributes(packed: Mapping[str, Any]) -> dict[str, Floats]:
    """Each has a row for each value."""
    return {name: data.view(np.float32).reshape(-1, width) for name, (width, data) in packed.items()}

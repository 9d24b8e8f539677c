"""Voxels."""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt

from ._arrays import finite_floats, memory, numbers, refuse_shape
from ._native import Wrapper, call, call_plain
from ._transform import IDENTITY, Transform, TransformLike
from ._types import Floats, Vector


class Grid(Wrapper):
    """Values at the centres of voxels, for `Mesh.volume`. It never changes."""

    def __init__(
        self, values: npt.ArrayLike, transform: TransformLike = IDENTITY, background: Vector | float = 0
    ) -> None:
        """Copies an array of any numeric type and any strides.

        Arguments:
            values: (X, Y, Z), or (X, Y, Z, 3) for a colour or a vector.
            transform: Takes a voxel's indices to its centre in the object's space.
            background: The value beyond the voxels.
        """
        array = numbers("values", values, "biuf")
        if array.ndim < 3 or array.shape[3:] not in [(), (1,), (3,)]:
            raise refuse_shape("values", array, "(X, Y, Z) or (X, Y, Z, 3)")
        self._handle = call_plain(
            "grid_new",
            size=array.shape[:3],
            channels=(*array.shape, 1)[3],
            values=memory(finite_floats("values", array), np.float32),
            transform=transform,
            background=background,
        )

    @property
    def values(self) -> Floats:
        """A read-only view."""
        size, channels = call("grid_shape", grid=self)
        return call("grid_values", grid=self).view(np.float32).reshape(size if channels == 1 else (*size, channels))

    @property
    def transform(self) -> Transform:
        return call("grid_transform", grid=self)

    @property
    def background(self) -> tuple[float, float, float]:
        return call("grid_background", grid=self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Grid, (self.values, self.transform, self.background)

    def __repr__(self) -> str:
        return f"<angara.Grid of {' x '.join(map(str, self.values.shape))}>"

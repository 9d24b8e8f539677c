"""Affine transforms."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from ._arrays import Array, finite_floats, numbers, refuse_shape, require
from ._native import MAKERS, Convertible, call, call_plain
from ._types import Vector

Rows: TypeAlias = tuple[tuple[float, ...], ...]
LAST_ROW = (0.0, 0.0, 0.0, 1.0)


class Transform(Convertible):
    """An affine transform of columns (x, y, z, 1). It never changes.

    Space is right-handed, with Y up, in metres and degrees. `a @ b` applies `b` first. Wherever a transform is taken,
    a matrix of 4 x 4 or 3 x 4 will do.
    """

    _rows: Rows = ((1.0, 0.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0), (0.0, 0.0, 1.0, 0.0))

    def __init__(self, matrix: TransformLike | None = None) -> None:
        """By default the identity. The translation is in the last column."""
        if matrix is not None:
            self._rows = call_plain("transform_new", matrix=matrix)["value"]

    @classmethod
    def _of_rows(cls, value: Rows) -> Transform:
        transform = cls()
        transform._rows = value
        return transform

    def _plain(self) -> object:
        return self._rows

    @staticmethod
    def translation(offset: Vector) -> Transform:
        return call("transform_translation", offset=offset)

    @staticmethod
    def scale(x: float, y: float | None = None, z: float | None = None) -> Transform:
        """One factor for all axes, or one for each."""
        factors = (x, x, x) if y is None and z is None else (x, y, z)
        return call("transform_scale", **dict(zip("xyz", factors, strict=True)))

    @staticmethod
    def rotation(axis: Vector, degrees: float) -> Transform:
        """Counter-clockwise, seen from the tip of the axis."""
        return call("transform_rotation", axis=axis, degrees=degrees)

    @staticmethod
    def look_at(position: Vector, target: Vector, up: Vector = (0, 1, 0)) -> Transform:
        """Stands at `position`, and turns -Z, the front of cameras and lamps, to `target`."""
        return call("transform_look_at", position=position, target=target, up=up)

    @property
    def matrix(self) -> npt.NDArray[np.float64]:
        """A new array of 4 x 4."""
        return np.array([*self._rows, LAST_ROW])

    def __array__(self, dtype: npt.DTypeLike = None, copy: bool | None = None) -> Array:
        return np.asarray(self.matrix, dtype)

    def __len__(self) -> int:
        return 4

    def __getitem__(self, index: Any) -> Any:
        """Of the matrix, as in `transform[:3, 3]`."""
        return self.matrix[index]

    def __matmul__(self, first: TransformLike) -> Transform:
        return call("transform_product", transform=self, first=first)

    __mul__ = __matmul__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Transform) and self._rows == other._rows

    def __hash__(self) -> int:
        return hash(self._rows)

    def __repr__(self) -> str:
        return f"Transform({[list(row) for row in self._rows]})"


TransformLike: TypeAlias = Transform | npt.ArrayLike
IDENTITY = Transform()
MAKERS["Transform"] = Transform._of_rows


def transform_rows(name: str, transforms: Any) -> Array:
    """The upper three rows of each of many transforms."""
    matrices = numbers(name, transforms)
    if matrices.shape == (0,):
        return matrices
    if matrices.shape[1:] not in [(4, 4), (3, 4)]:
        raise refuse_shape(name, matrices, "(N, 4, 4) or (N, 3, 4)")
    finite_floats(name, matrices)
    if matrices.shape[1] == 4:
        is_good = np.ones(matrices.shape, bool)
        is_good[:, 3] = np.abs(matrices[:, 3] - LAST_ROW) < 1e-5
        require(name, matrices, is_good, "in a last row (0, 0, 0, 1); the translation belongs in the last column")
    return matrices[:, :3]

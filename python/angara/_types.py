"""Small types that the other modules share."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

StrPath: TypeAlias = str | os.PathLike[str]
Vector: TypeAlias = Sequence[float] | npt.NDArray[Any]
Floats: TypeAlias = npt.NDArray[np.float32]
Bytes: TypeAlias = npt.NDArray[np.uint8]


class ObjectId(int):
    """An object of a scene and of its later copies. After a removal it is an error, and never another object."""

    __slots__ = ()


class MaterialId(int):
    """The same for a material. 0 is the default material."""

    __slots__ = ()


class Box(NamedTuple):
    """A box along the axes."""

    low: tuple[float, float, float]
    high: tuple[float, float, float]


class Window(NamedTuple):
    """A rectangle of pixels, counted from the top left."""

    x: int
    y: int
    width: int
    height: int

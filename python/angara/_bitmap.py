"""The pixels of textures and skies."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from ._arrays import Array, finite_floats, memory, numbers, refuse_shape, require
from ._native import Wrapper, call, call_plain, run
from ._types import StrPath

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import LoadOptionsKeywords


class Bitmap(Wrapper):
    """The pixels of a texture or a sky. They never change, and all that use the bitmap share them."""

    def __init__(self, pixels: npt.ArrayLike) -> None:
        """Copies an array of (height, width), or of (height, width, channels), in rows from the top.

        The channels are grey, grey and alpha, RGB or RGBA, and alpha is straight. Floats are linear and not negative.
        uint16 runs from 0 to 65535 and any other integer from 0 to 255; as colours, both are sRGB.
        """
        self._handle = _new_bitmap("pixels", pixels)

    @staticmethod
    def load(path: StrPath, **options: Unpack[LoadOptionsKeywords]) -> Bitmap:
        """Reads any format that a texture may have. Of the `LoadOptions`, `confine` and `strict` apply.

        With `<UDIM>` in the file's name, it reads a set of tiles.
        """
        return run("bitmap_load", path=path, _options=options)

    @staticmethod
    def from_tiles(tiles: Mapping[int, Bitmap | StrPath | npt.ArrayLike]) -> Bitmap:
        """A set of UDIM tiles, by their numbers from 1001 to 2000. Its own pixel shows where it has no tile."""
        bitmaps = [as_bitmap(f"tiles[{number}]", tile) for number, tile in tiles.items()]
        return call("bitmap_of_tiles", numbers=list(tiles), tiles=bitmaps)

    @property
    def tiles(self) -> dict[int, Bitmap]:
        """Empty unless it is a set of UDIM tiles."""
        return {int(number): tile for number, tile in call("bitmap_tiles", bitmap=self).items()}

    @property
    def shape(self) -> tuple[int, int, int]:
        """Height, width and channels."""
        return call("bitmap_shape", bitmap=self)

    @property
    def height(self) -> int:
        return self.shape[0]

    @property
    def width(self) -> int:
        return self.shape[1]

    @property
    def channels(self) -> int:
        return self.shape[2]

    @property
    def name(self) -> str:
        """The file that it was read from, or "in memory"."""
        return call("bitmap_name", bitmap=self)

    @property
    def samples(self) -> Array:
        """A read-only view of uint8, uint16 or float32."""
        data = call("bitmap_samples", bitmap=self)
        dtype = {1: np.uint8, 2: np.uint16, 4: np.float32}[data.size // (self.height * self.width * self.channels)]
        return data.view(dtype).reshape(self.shape)

    def __eq__(self, other: object) -> bool:
        """Whether they share their pixels."""
        return isinstance(other, Bitmap) and call("bitmap_equals", bitmap=self, other=other)

    def __hash__(self) -> int:
        return hash(self.shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return (Bitmap.from_tiles, (self.tiles,)) if self.tiles else (Bitmap, (self.samples,))

    def __repr__(self) -> str:
        return f"<angara.Bitmap {self.name!r}, {self.width} x {self.height} x {self.channels}>"


def _stored_samples(name: str, pixels: Array) -> Array:
    """In one of the three types that the engine keeps."""
    if pixels.dtype.kind == "f":
        floats = finite_floats(name, pixels)
        require(name, pixels, floats >= 0, "at least 0")
        return floats
    if pixels.dtype.kind == "b":
        return np.where(pixels, np.uint8(255), np.uint8(0))
    if pixels.dtype.kind == "u" and pixels.dtype.itemsize == 2:
        return pixels.astype(np.uint16, copy=False)
    if pixels.dtype != np.uint8:
        require(name, pixels, (pixels >= 0) & (pixels <= 255), "from 0 to 255, unless the type is uint16")
    return pixels.astype(np.uint8, copy=False)


def _with_plain_channels(picture: Any) -> object:
    """As an array, a Pillow image in one of these modes would hold a palette's indices, or other channels."""
    if getattr(picture, "mode", None) not in ("P", "PA", "CMYK", "YCbCr", "HSV"):
        return picture
    return picture.convert("RGBA" if picture.mode == "PA" or "transparency" in picture.info else "RGB")


def _new_bitmap(name: str, value: object) -> object:
    pixels = numbers(name, _with_plain_channels(value), "biuf")
    if pixels.size == 0 or pixels.ndim not in (2, 3) or pixels.shape[2:] > (4,):
        raise refuse_shape(name, pixels, "(height, width), or (height, width, channels) with 1 to 4 channels")
    height, width, channels = (*pixels.shape, 1)[:3]
    samples = _stored_samples(name, pixels)
    data = memory(samples, samples.dtype)
    return call_plain(f"bitmap_of_{samples.dtype}", width=width, height=height, channels=channels, pixels=data)


def as_bitmap(name: str, value: object) -> Bitmap:
    """Of a bitmap, a file or an array."""
    if isinstance(value, Bitmap):
        return value
    if isinstance(value, str | os.PathLike):
        return Bitmap.load(value)
    return Bitmap._around(_new_bitmap(name, value))

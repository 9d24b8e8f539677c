"""A row of glowing squares, each with a texture of its own, and image files to put on them."""

import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import OpenImageIO as oiio
from harness import PROGRAM, Pixels, ProgramTest

HAS_MODULE = (Path(PROGRAM).parent / "angara-oiio.so").exists()
NO_MODULE = "the OpenImageIO module was not built"


def png(width: int, height: int, color_type: int, packed: bytes, bits: int = 8, **chunks: bytes) -> bytes:
    parts = {"IHDR": struct.pack(">IIBBBBB", width, height, bits, color_type, 0, 0, 0)} | chunks
    file = b"\x89PNG\r\n\x1a\n"
    for name, data in (parts | {"IDAT": packed, "IEND": b""}).items():
        body = name.encode() + data
        file += struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    return file


def linear(encoded: npt.ArrayLike) -> Pixels:
    """IEC 61966-2-1."""
    value = np.asarray(encoded, dtype=np.float32)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


class TileTest(ProgramTest):
    def save(self, name: str, texels: npt.NDArray[Any], **attributes: Any) -> str:
        """Through OpenImageIO, as the texels are. A double underscore in an attribute stands for a colon."""
        height, width, channels = texels.shape
        spec = oiio.ImageSpec(width, height, channels, {"float32": "float"}.get(texels.dtype.name, texels.dtype.name))
        for key, value in attributes.items():
            spec.attribute(key.replace("__", ":"), value)
        path = str(self.folder / name)
        output = oiio.ImageOutput.create(path)
        self.assertTrue(output.open(path, spec) and output.write_image(texels) and output.close(), output.geterror())
        return name

    def put(self, name: str, data: bytes) -> str:
        (self.folder / name).write_bytes(data)
        return name

    def write_tiles(self, materials: Sequence[str]) -> None:
        """As tiles.obj. From the origin, with 90 degrees, they fill a frame that is one square high."""
        obj, mtl = "mtllib tiles.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n", ""
        for i, material in enumerate(materials):
            x = 2 * i - len(materials)
            obj += f"v {x} -1 -1\nv {x + 2} -1 -1\nv {x + 2} 1 -1\nv {x} 1 -1\nusemtl m{i}\nf -4/1 -3/2 -2/3 -1/4\n"
            mtl += f"newmtl m{i}\nKd 0\n{material}\n"
        (self.folder / "tiles.obj").write_text(obj)
        (self.folder / "tiles.mtl").write_text(mtl)

    def render_tiles(self, materials: Sequence[str], options: str = "") -> Pixels:
        """The tiles, 8 pixels a side, one after another."""
        self.write_tiles(materials)
        view = f"--size {8 * len(materials)}x8 --look-from 0,0,0 --look-at 0,0,-1 --fov 90 --env 0,0,0"
        self.angara(f"render tiles.obj -o out.exr {view} --spp 4 --filter box --strict {options}")
        return np.stack(np.split(self.pixels("out.exr")[..., :3], len(materials), axis=1))

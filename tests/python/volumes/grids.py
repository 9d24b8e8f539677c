"""Volumes for scene files, and .vdb files as OpenVDB writes them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pyopenvdb as vdb
from layers import LayerTest
from studio import Array, Item


def grid(name: str, values: npt.ArrayLike, size: float | Sequence[float] = 2) -> Any:
    """Its voxels fill a box of that size around the origin."""
    array = np.ascontiguousarray(values, np.float32)
    made = vdb.FloatGrid() if array.ndim == 3 else vdb.Vec3SGrid()
    made.copyFromArray(array)
    made.name = name
    voxel = np.broadcast_to(size, 3) / np.array(array.shape[:3])
    matrix = np.diag([*voxel, 1])
    matrix[3, :3] = (voxel - size) / 2
    made.transform = vdb.createLinearTransform(matrix.tolist())
    return made


def lumps(side: int = 20, seed: int = 1) -> Array:
    """Densities from 0 to 2, with holes."""
    return np.random.default_rng(seed).uniform(-1, 2, (side,) * 3).clip(0)


def puff(side: int = 24) -> Array:
    """A soft, dented ball that stays clear of the box."""
    x, y, z = np.meshgrid(*[np.linspace(-1, 1, side)] * 3, indexing="ij")
    return (3 * (0.8 + 0.12 * np.sin(7 * x) * np.cos(5 * y + 3 * z) - np.sqrt(x * x + y * y + z * z))).clip(0, 1)


def box(size: float | Sequence[float] = 2, **volume: Any) -> Item:
    return {"shape": {"type": "volume", "size": size}, "material": {"volume": volume}}


def cloud(file: str, **volume: Any) -> Item:
    return {"shape": {"type": "volume", "file": file}, "material": {"volume": volume}}


class VolumeTest(LayerTest):
    def write_grids(self, *grids: Any, name: str = "cloud.vdb") -> str:
        vdb.write(str(self.folder / name), list(grids))
        return name

    def density(self, values: npt.ArrayLike, size: float | Sequence[float] = 2) -> str:
        return self.write_grids(grid("density", values, size))

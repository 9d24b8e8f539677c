# SPDX-License-Identifier: GPL-3.0-or-later
"""Blender's world has Z up, and Angara's Y. Objects keep their own spaces, so only world space is turned."""

from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

TO_ANGARA = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
TO_BLENDER = TO_ANGARA.T


def world_matrix(matrix: Any) -> Array:
    """Of one or many of Blender's matrices to the world."""
    return np.asarray(TO_ANGARA @ np.asarray(matrix, np.float64))


def vectors_to_blender(vectors: Array) -> Array:
    return np.asarray(vectors @ TO_BLENDER[:3, :3].T, np.float32)

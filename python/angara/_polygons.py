"""Faces of any size, for subdivision."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import numpy.typing as npt

from ._arrays import Array, finite_floats, memory, numbers, refuse_shape, require
from ._attributes import packed_attributes
from ._mesh import Mesh, attribute_rows
from ._native import Wrapper, call_plain, run
from ._records import Displacement, Subdivision
from ._refinement import refinement


class Polygons(Wrapper):
    """Faces of three or more corners, which `refined` turns into meshes."""

    def __init__(
        self,
        positions: npt.ArrayLike,
        indices: npt.ArrayLike | Sequence[Sequence[int]],
        face_sizes: npt.ArrayLike | None = None,
        *,
        parts: npt.ArrayLike | None = None,
        normals: npt.ArrayLike | None = None,
        uvs: npt.ArrayLike | None = None,
        second_uvs: npt.ArrayLike | None = None,
        colors: npt.ArrayLike | None = None,
        attributes: Mapping[str, npt.ArrayLike] | None = None,
        corner_attributes: Mapping[str, npt.ArrayLike] | None = None,
        creases: npt.ArrayLike = (),
        sharp_vertices: npt.ArrayLike = (),
    ) -> None:
        """Copies arrays of any numeric type. With C corners in all:

        Arguments:
            positions: (N, 3).
            indices: A row for each face, counter-clockwise from the front. With `face_sizes`, (C,).
            face_sizes: The number of corners of each face.
            parts: For each face, the number of the mesh that it goes to.
            normals: (C, 3). This and the next three are as for a `Mesh`, with a row for each corner.
            uvs: (C, 2).
            second_uvs: (C, 2).
            colors: (C, 3) or (C, 4).
            attributes: (N,) or (N, 1 to 4) under each name, for shader graphs.
            corner_attributes: The same with C rows.
            creases: Rows of two indices and a sharpness: for how many levels the edge stays sharp; 10 is for ever.
            sharp_vertices: Rows of an index and a sharpness.
        """
        sizes, corners = _faces(indices) if face_sizes is None else (face_sizes, indices)
        lists = {"positions": memory(attribute_rows("positions", positions), np.float32)}
        for name, values in {"face_sizes": sizes, "indices": corners, "parts": () if parts is None else parts}.items():
            lists[name] = memory(_indices(name, values), np.uint32)
        for name, rows in {"normals": normals, "uvs": uvs, "second_uvs": second_uvs, "colors": colors}.items():
            floats = np.empty(0, np.float32) if rows is None else attribute_rows(name, rows)
            lists[name] = memory(floats, np.float32)
        self._handle = call_plain(
            "polygons_new",
            **lists,
            attributes=packed_attributes(attributes or {}, of_vertices=True),
            corner_attributes=packed_attributes(corner_attributes or {}, of_vertices=True),
            creases=_with_sharpness("creases", creases, 2),
            sharp_vertices=_with_sharpness("sharp_vertices", sharp_vertices, 1),
        )

    def refined(
        self, subdivision: Subdivision | int | None = None, displacement: Displacement | Sequence[Displacement] = ()
    ) -> list[Mesh]:
        """A mesh for each part. A number stands for that many levels of Catmull-Clark subdivision."""
        return run("polygons_refined", polygons=self, **refinement(subdivision, displacement))


def _faces(rows: object) -> tuple[npt.ArrayLike, npt.ArrayLike]:
    """Their sizes, and all of their indices."""
    if isinstance(rows, list | tuple) and all(hasattr(row, "__len__") for row in rows):
        return [len(row) for row in rows], [index for row in rows for index in row]
    array = numbers("indices", rows, "iu")
    if array.ndim != 2:
        raise refuse_shape("indices", array, "(F, corners), unless there are face_sizes")
    return np.full(len(array), array.shape[1]), array.reshape(-1)


def _indices(name: str, values: object) -> Array:
    array = numbers(name, values, "iu")
    if array.ndim != 1:
        raise refuse_shape(name, array, "(N,)")
    require(name, array, (array >= 0) & (array < 2**32), "from 0 to 2^32 - 1")
    return array


def _with_sharpness(name: str, values: object, index_count: int) -> memoryview:
    """Each row as the native struct holds it: integers, and then a float."""
    rows = numbers(name, values).astype(np.float64)
    if rows.size == 0:
        return memory(rows, np.uint32)
    if rows.ndim != 2 or rows.shape[1] != index_count + 1:
        raise refuse_shape(name, rows, f"(N, {index_count + 1})")
    sharpness, indices = finite_floats(name, rows)[:, -1:], rows[:, :-1]
    require(name, indices, (indices >= 0) & (indices < 2**32) & (indices == np.floor(indices)), "an index")
    return memory(np.hstack([indices.astype(np.uint32), sharpness.view(np.uint32)]), np.uint32)

"""Triangles, curves and points."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import numpy.typing as npt

from ._arrays import Array, finite_floats, memory, numbers, refuse_shape, require
from ._attributes import packed_attributes, unpacked_attributes
from ._errors import InputError, InputTypeError
from ._grid import Grid
from ._native import Wrapper, call, call_plain, run
from ._records import Displacement, Subdivision
from ._refinement import refinement
from ._transform import IDENTITY, TransformLike
from ._types import Floats, StrPath, Vector

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._records import LoadOptionsKeywords

# A mesh's lists in the native module's order, with the numbers in a row of each.
WIDTHS = {"positions": 3, "triangles": 3, "normals": 3, "uvs": 2, "colors": 4, "tangents": 4, "second_uvs": 2}
WIDTHS |= {"radii": 1, "strand_sizes": 1}

CurveBasis: TypeAlias = Literal["catmull_rom", "linear", "b_spline"]


class Mesh(Wrapper):
    """Triangles, curves or points that never change. The objects that show a mesh share it."""

    def __init__(
        self,
        positions: npt.ArrayLike,
        triangles: npt.ArrayLike,
        normals: npt.ArrayLike | None = None,
        uvs: npt.ArrayLike | None = None,
        colors: npt.ArrayLike | None = None,
        tangents: npt.ArrayLike | None = None,
        second_uvs: npt.ArrayLike | None = None,
        attributes: Mapping[str, npt.ArrayLike] | None = None,
    ) -> None:
        """Copies arrays of any numeric type and any strides.

        Arguments:
            positions: (N, 3).
            triangles: (M, 3) indices into the positions, counter-clockwise from the front.
            normals: (N, 3), of any length. Without them, shading is flat.
            uvs: (N, 2); (0, 0) is the top left of a texture.
            colors: (N, 3) or (N, 4), linear. As in glTF, uint8 and uint16 run up to their largest value.
            tangents: (N, 4) as in glTF, and only with normals. Without them, tangents follow the UVs.
            second_uvs: (N, 2), the UV set 1.
            attributes: (N,) or (N, 1 to 4) under each name, for shader graphs.
        """
        points = attribute_rows("positions", positions)
        indices = _rows("triangles", numbers("triangles", triangles, "iu"))
        require("triangles", indices, (indices >= 0) & (indices < len(points)), f"one of the {len(points)} positions")
        lists: dict[str, Array] = {"positions": points, "triangles": indices}
        others = {"normals": normals, "uvs": uvs, "colors": colors, "tangents": tangents, "second_uvs": second_uvs}
        lists |= {name: _attribute(name, values, len(points)) for name, values in others.items() if values is not None}
        self._set(lists, attributes)

    def _set(
        self,
        lists: Mapping[str, Array],
        attributes: Mapping[str, npt.ArrayLike] | None,
        basis: CurveBasis = "catmull_rom",
    ) -> Mesh:
        packed = {name: memory(lists.get(name, np.empty(0)), _type_of(name)) for name in WIDTHS}
        named = packed_attributes({} if attributes is None else attributes, of_vertices=True)
        self._handle = call_plain("mesh_new", **packed, attributes=named, basis=basis)
        return self

    @staticmethod
    def curves(
        positions: npt.ArrayLike,
        radii: npt.ArrayLike,
        strand_sizes: npt.ArrayLike | None = None,
        basis: CurveBasis = "catmull_rom",
        uvs: npt.ArrayLike | None = None,
        colors: npt.ArrayLike | None = None,
        second_uvs: npt.ArrayLike | None = None,
        attributes: Mapping[str, npt.ArrayLike] | None = None,
    ) -> Mesh:
        """Round strands, such as hair. The lists after `basis` have a row for each position, or for each strand.

        Arguments:
            positions: (N, 3), strand after strand, from root to tip; or (S, K, 3) for S strands of K positions.
            radii: One number, or one for each strand or position. For (S, K, 3), also (S, K) or (1, K).
            strand_sizes: How many of (N, 3) positions each strand has. Without them, there is one strand.
            basis: How a strand follows its positions.
        """
        points, widths = numbers("positions", positions), numbers("radii", radii)
        if points.ndim == 3 and strand_sizes is None:
            strand_sizes = [points.shape[1]] * len(points)
            if widths.shape == (1, points.shape[1]):
                widths = np.tile(widths, (len(points), 1))
            points = points.reshape(-1, points.shape[2])
        lists = _round_lists(points, widths, uvs=uvs, colors=colors, second_uvs=second_uvs)
        sizes = numbers("strand_sizes", [len(points)] if strand_sizes is None else strand_sizes, "iu")
        if sizes.ndim != 1 or (len(sizes) == 0 and len(points) > 0):
            raise refuse_shape("strand_sizes", sizes, "(S,) for S strands")
        require("strand_sizes", sizes, (sizes >= 2) & (sizes <= len(points)), f"from 2 to the {len(points)} positions")
        return Mesh.__new__(Mesh)._set(lists | {"strand_sizes": sizes}, attributes, basis)

    @staticmethod
    def points(
        positions: npt.ArrayLike,
        radii: npt.ArrayLike,
        uvs: npt.ArrayLike | None = None,
        colors: npt.ArrayLike | None = None,
        second_uvs: npt.ArrayLike | None = None,
        attributes: Mapping[str, npt.ArrayLike] | None = None,
    ) -> Mesh:
        """A sphere at each of (N, 3) positions. There is one radius for all, or one for each."""
        lists = _round_lists(positions, radii, uvs=uvs, colors=colors, second_uvs=second_uvs)
        return Mesh.__new__(Mesh)._set(lists, attributes)

    @staticmethod
    def sphere(radius: float = 0.5) -> Mesh:
        """Like the box and the plane, it has normals and UVs, and its centre at the origin."""
        return call("mesh_sphere", radius=radius)

    @staticmethod
    def box(size: Vector | float = 1) -> Mesh:
        return call("mesh_box", size=size)

    @staticmethod
    def plane(size_x: float = 1, size_z: float | None = None) -> Mesh:
        """It faces +Y. With one size, it is square."""
        return call("mesh_plane", size_x=size_x, size_z=size_x if size_z is None else size_z)

    @staticmethod
    def volume(grids: Mapping[str, Grid | npt.ArrayLike], transform: TransformLike = IDENTITY) -> Mesh:
        """A mesh without triangles, which its material's `volume` fills.

        Arguments:
            grids: By their names, such as "density", "color" and "temperature". An array becomes a `Grid`.
            transform: For the arrays: takes a voxel's indices to its centre.
        """
        if not isinstance(grids, Mapping):
            raise InputTypeError(f'grids must be a dict, such as {{"density": array}}, not {type(grids).__name__}')
        made = {name: grid if isinstance(grid, Grid) else Grid(grid, transform) for name, grid in grids.items()}
        return run("volume_new", grids=made)

    @staticmethod
    def box_volume(size: Vector | float = 1) -> Mesh:
        """A volume without grids, for constants or graphs to fill."""
        return call("volume_box", size=size)

    @staticmethod
    def load_volume(path: StrPath, **options: Unpack[LoadOptionsKeywords]) -> Mesh:
        """The grids of a .vdb or .nvdb file. Of the `LoadOptions`, `confine` and `strict` apply."""
        return run("volume_load", path=path, _options=options)

    @property
    def grids(self) -> dict[str, Grid] | None:
        """None unless it is a volume. Each is a full copy of the box that holds its voxels."""
        return run("volume_grids", mesh=self)

    def refined(
        self, subdivision: Subdivision | int | None = None, displacement: Displacement | Sequence[Displacement] = ()
    ) -> Mesh:
        """A new mesh, subdivided and then displaced. A number stands for that many levels of Catmull-Clark."""
        return run("mesh_refined", mesh=self, **refinement(subdivision, displacement))

    def _list(self, name: str) -> Array:
        data = call("mesh_lists", mesh=self)[list(WIDTHS).index(name)]
        return data.view(_type_of(name)).reshape(-1, WIDTHS[name])

    def _optional_list(self, name: str) -> Floats | None:
        values = self._list(name)
        return values if len(values) else None

    @property
    def positions(self) -> Floats:
        """Like the other lists, a read-only view."""
        return self._list("positions")

    @property
    def triangles(self) -> npt.NDArray[np.uint32]:
        return self._list("triangles")

    @property
    def normals(self) -> Floats | None:
        """Of length 1."""
        return self._optional_list("normals")

    @property
    def uvs(self) -> Floats | None:
        return self._optional_list("uvs")

    @property
    def colors(self) -> Floats | None:
        return self._optional_list("colors")

    @property
    def tangents(self) -> Floats | None:
        return self._optional_list("tangents")

    @property
    def second_uvs(self) -> Floats | None:
        return self._optional_list("second_uvs")

    @property
    def radii(self) -> Floats | None:
        """Of curves and points: one for each position."""
        values = self._optional_list("radii")
        return None if values is None else values[:, 0]

    @property
    def strand_sizes(self) -> npt.NDArray[np.uint32] | None:
        sizes = self._list("strand_sizes")[:, 0]
        return sizes if len(sizes) else None

    @property
    def basis(self) -> CurveBasis:
        return call("mesh_basis", mesh=self)

    @property
    def attributes(self) -> dict[str, Floats]:
        """Copies, each with a row for each vertex."""
        return unpacked_attributes(call("mesh_attributes", mesh=self))

    def __eq__(self, other: object) -> bool:
        """Whether they share their triangles."""
        return isinstance(other, Mesh) and call("mesh_equals", mesh=self, other=other)

    def __hash__(self) -> int:
        return hash(len(self.triangles))

    def __reduce__(self) -> tuple[Any, ...]:
        if (grids := self.grids) is not None:
            return (Mesh.volume, (grids,)) if grids else (Mesh.box_volume, (tuple(2 * self.positions.max(axis=0)),))
        return _restored, ({name: self._list(name) for name in WIDTHS}, self.attributes, self.basis)

    def __repr__(self) -> str:
        if self.strand_sizes is not None:
            return f"<angara.Mesh of {len(self.strand_sizes)} strands and {len(self.positions)} positions>"
        if self.radii is not None:
            return f"<angara.Mesh of {len(self.positions)} points>"
        if (names := call("volume_grid_names", mesh=self)) is not None:
            return f"<angara.Mesh: a volume with the grids {names}>"
        return f"<angara.Mesh of {len(self.triangles)} triangles and {len(self.positions)} vertices>"


def _restored(lists: Mapping[str, Array], attributes: Mapping[str, Floats], basis: CurveBasis) -> Mesh:
    return Mesh.__new__(Mesh)._set(lists, attributes, basis)


def _type_of(name: str) -> npt.DTypeLike:
    return np.uint32 if name in ("triangles", "strand_sizes") else np.float32


def _round_lists(positions: object, radii: object, **others: object) -> dict[str, Array]:
    """The library checks their lengths."""
    lists: dict[str, Array] = {"positions": attribute_rows("positions", positions)}
    lists["radii"] = finite_floats("radii", numbers("radii", radii).ravel())
    if len(lists["radii"]) == 0 and len(lists["positions"]) > 0:
        raise InputError(f"there are no radii for the {len(lists['positions'])} positions")
    return lists | {name: attribute_rows(name, values) for name, values in others.items() if values is not None}


def _rows(name: str, array: Array) -> Array:
    if array.ndim != 2 or array.shape[1] != WIDTHS[name]:
        raise refuse_shape(name, array, "(N, 3) or (N, 4)" if name == "colors" else f"(N, {WIDTHS[name]})")
    return array


def _rgba(colors: Array) -> Array:
    if colors.dtype.kind == "u" and colors.dtype.itemsize <= 2:
        colors = colors / np.iinfo(colors.dtype).max
    return np.insert(colors, 3, 1, axis=1) if colors.shape[1:] == (3,) else colors


def attribute_rows(name: str, values: object) -> Floats:
    """One of the lists of `WIDTHS` that hold floats."""
    array = numbers(name, values)
    return finite_floats(name, _rows(name, _rgba(array) if name == "colors" else array))


def _attribute(name: str, values: object, vertices: int) -> Floats:
    array = attribute_rows(name, values)
    if len(array) != vertices:
        raise InputError(f"{name} has {len(array)} rows; it must have one for each of the {vertices} positions")
    return array

# SPDX-License-Identifier: GPL-3.0-or-later
"""Volume objects, smoke domains, and meshes that a volume fills."""

from __future__ import annotations

import functools
import tempfile
from pathlib import Path
from typing import Any

import angara
import numpy as np

from ..axes import Array
from ..report import Note
from ..shading import expressions as ex
from ..shading.closures import Volume
from ..shading.volume_nodes import LACKS
from .arrays import read
from .parts import Part, Reading

# The grid that is 1 within a mesh, and the voxels along its longest side.
INSIDE, RESOLUTION = "inside of the mesh", 96
SMOKE_GRIDS = {"density": "density_grid", "flame": "flame_grid", "temperature": "temperature_grid", "heat": "heat_grid"}


def volume_material(volume: Volume, grids: tuple[str, ...], space: Any) -> angara.PrincipledVolume:
    """For a volume with these grids. `space` is the one whose unit of length counts."""
    if volume.principled and INSIDE not in grids:
        names = (f"{name}_attribute" for name in ("color", "density", "temperature"))
        lacking = {name: "" for name in names if getattr(volume.principled, name) not in grids}
        return volume.principled.replace(space=space, **lacking)

    values = volume.scattering, volume.absorption, volume.emission, volume.anisotropy
    known = {}
    for each in ex.walk(values):
        if each.kind == "attribute" and (name := each.keys["attribute"]).startswith(LACKS):
            known[each] = ex.constant(int(name.removeprefix(LACKS) not in grids))
    scattering, absorption, emission, anisotropy = (ex.substituted(each, known) for each in values)
    density = ex.greatest(scattering + absorption)
    color = scattering / density
    inside = (
        ex.node("attribute", "float", {"attribute": INSIDE, "output": "factor"}) if INSIDE in grids else ex.constant(1)
    )
    inputs = {
        "density": density * inside,
        "color": color,
        "absorption_color": ex.power(1 - absorption / (density - scattering), 2),
        "emission_color": ex.maximum(emission, 0) * inside,
        "anisotropy": ex.maximum(ex.minimum(anisotropy, 0.99), -0.99),
    }
    constants: dict[str, Any] = {
        name: each.number if name in ("density", "anisotropy") else ex.maximum(each, 0).value
        for name, each in inputs.items()
        if each.value is not None
    }
    graphs = {name: ex.input_map(each) for name, each in inputs.items() if each.value is None}
    strength = 0 if emission.equals(0) else 1
    return angara.PrincipledVolume(
        density_attribute="",
        temperature_attribute="",
        emission_strength=strength,
        space=space,
        graphs=graphs,
        **constants,
    )


def volume_file(volume: Any) -> Path | None:
    """None where Blender has made the grids."""
    volume.grids.load()
    name = volume.grids.frame_filepath
    return Path(name) if name else None


def read_volume(obj: Any, note: Note) -> Reading:
    volume = obj.data
    file = None if len(obj.modifiers) else volume_file(volume)
    volume.grids.load()
    if volume.grids.error_message:
        note(f"its grids cannot be read: {volume.grids.error_message}")
    names = tuple(each.name for each in volume.grids)
    if not names:
        return Reading({}, list)

    def parts_of(path: Path) -> list[Part]:
        return [Part(angara.Mesh.load_volume(path), 0, True, names)]

    if file and file.is_file():
        return Reading({}, functools.partial(parts_of, file), (file, file.stat().st_mtime_ns))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grids.vdb")
        volume.grids.save(str(path))
        parts = parts_of(path)
    return Reading({}, lambda: parts, object())


def smoke_domain(obj: Any) -> Any:
    """Its settings, where the object is the domain of a gas."""
    fluids = (each for each in obj.modifiers if each.type == "FLUID" and each.fluid_type == "DOMAIN")
    return next((each.domain_settings for each in fluids if each.domain_settings.domain_type == "GAS"), None)


def _voxel_transform(low: Array, size: Array, counts: Array) -> Array:
    return np.column_stack([np.diag(size / counts), low + size / counts / 2])


def read_smoke(obj: Any, domain: Any) -> Reading:
    arrays, counts = {}, np.array(domain.domain_resolution)
    for name, member in SMOKE_GRIDS.items():
        grid = getattr(domain, member)
        # Noise makes some of the grids finer.
        fineness = round((len(grid) / max(counts.prod(), 1)) ** (1 / 3))
        if fineness > 0:
            values = np.empty(counts[::-1] * fineness, np.float32)
            grid.foreach_get(values.ravel())
            arrays[name] = np.nan_to_num(values.T)
    corners = read(obj.data.vertices, "co", 3)
    if not arrays or len(corners) == 0:
        return Reading({}, list)
    low, size = corners.min(axis=0), np.ptp(corners, axis=0)

    def make_parts() -> list[Part]:
        grids = {
            name: angara.Grid(each, _voxel_transform(low, size, np.array(each.shape))) for name, each in arrays.items()
        }
        return [Part(angara.Mesh.volume(grids), 0, True, tuple(grids))]

    return Reading({"corners": corners, **arrays}, make_parts)


def _crossings(corners: Array, counts: Array) -> tuple[Array, Array, Array]:
    """Where triangles, given in voxels, cross the columns along Z: the column, the height, and +1 on the way in."""
    low = np.ceil(corners[..., :2].min(axis=1) - 0.5).astype(int)
    spans = np.maximum(np.floor(corners[..., :2].max(axis=1) - 0.5).astype(int) - low + 1, 0)
    areas = spans.prod(axis=1)
    triangle = np.arange(len(corners)).repeat(areas)
    within = np.arange(len(triangle)) - (np.cumsum(areas) - areas)[triangle]
    column = low[triangle] + np.column_stack(np.divmod(within, spans[triangle, 1]))
    # Off the centre by a little, so that no column runs along an edge of a regular mesh.
    a, b, c = (corners[triangle, k, :2] - (column + (0.50013, 0.50007)) for k in range(3))
    weights = np.column_stack([p[:, 0] * q[:, 1] - p[:, 1] * q[:, 0] for p, q in ((b, c), (c, a), (a, b))])
    is_hit = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
    total = weights[is_hit].sum(axis=1)
    height = (weights[is_hit] * corners[triangle[is_hit], :, 2]).sum(axis=1) / total
    return np.clip(column[is_hit], 0, counts[:2] - 1), np.clip(height, 0, counts[2]), -np.sign(total)


def filled(part: Part) -> Part | None:
    """The inside of a closed mesh as a grid. None for a flat one."""
    positions = part.mesh.positions.astype(np.float64)
    low, size = positions.min(axis=0), np.ptp(positions, axis=0)
    if not size.all():
        return None
    counts = np.maximum(np.round(size / size.max() * RESOLUTION), 8).astype(int)
    column, height, sign = _crossings(((positions - low) / size * counts)[part.mesh.triangles], counts)
    steps = np.zeros(counts + (0, 0, 2), np.float32)
    voxel = height.astype(int)
    for above, share in (0, voxel + 1 - height), (1, height - voxel):
        np.add.at(steps, (column[:, 0], column[:, 1], voxel + above), sign * share)
    inside = np.minimum(np.abs(steps.cumsum(axis=2)[..., :-2]), 1).round(3)
    grid = angara.Grid(inside, _voxel_transform(low, size, counts))
    return Part(angara.Mesh.volume({INSIDE: grid}), part.slot, True, (INSIDE,))

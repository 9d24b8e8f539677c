#!/usr/bin/env python3
"""Measures how soon a head of wavy brown hair reaches Cycles' noise. Cycles keeps its default shape of curves, the
rounded ribbons, which is its fastest."""

from __future__ import annotations

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from against_cycles import argument_parser, compare, render_command, scratch_folder
from measure_graphs import ball

Array = npt.NDArray[np.float64]

# In metres.
HEAD_RADIUS, LENGTH, ROOT_RADIUS, TIP_RADIUS = 0.1, 0.26, 5e-5, 2e-5
POINTS = 12
CLUMPS = 400


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def roots(count: int, random: np.random.Generator) -> Array:
    """Directions from the middle of the head: its top, sides and back. The face looks along +Z."""
    around = unit(random.normal(size=(4 * count + 100, 3)))
    return np.asarray(around[around[:, 1] - 0.8 * around[:, 2] > 0.1][:count])


def comb(start: Array, lift: Array) -> Array:
    """Each strand leaves the scalp, and then falls, staying `lift` above it."""
    point, way = HEAD_RADIUS * start, start
    points = [point]
    for _ in range(POINTS - 1):
        way = unit(way + np.array([0, -0.9, -0.25]) + 0.6 * np.sign(start[:, :1]) * (point[:, 1:2] > 0.06) * [1, 0, 0])
        point = point + LENGTH / (POINTS - 1) * way
        point = unit(point) * np.maximum(np.linalg.norm(point, axis=1, keepdims=True), HEAD_RADIUS + lift)
        points.append(point)
    return np.stack(points, axis=1)


def groom(strands: int) -> Array:
    """Strands gather in clumps, each with waves of its own, and every one frizzes a little."""
    random = np.random.default_rng(1)
    start, guides = roots(strands, random), roots(CLUMPS, random)
    clump = np.concatenate([np.argmax(some @ guides.T, axis=1) for some in np.array_split(start, 100)])
    along = np.linspace(0, 1, POINTS)[:, None]
    own = comb(start, random.uniform(0.002, 0.015, (strands, 1)))
    waves = 0.008 * along * np.sin(14 * along + random.uniform(0, 2 * np.pi, (CLUMPS, 1, 3)))
    clumps = comb(guides, random.uniform(0.004, 0.02, (CLUMPS, 1)))
    frizz = np.cumsum(random.normal(0, 0.0008, own.shape), axis=1) * along
    return np.asarray(own + 0.6 * along * (clumps[clump] - own) + waves[clump] + frizz)


def write_archive(path: Path, points: Array) -> None:
    radii = np.broadcast_to(np.linspace(ROOT_RADIUS, TIP_RADIUS, POINTS), points.shape[:2])
    lists = {
        "positions": points.reshape(-1, 3).astype("<f4"),
        "radii": radii.ravel().astype("<f4"),
        "strand_sizes": np.full(len(points), POINTS, "<u4"),
    }
    geometry, arrays = {}, b""
    for name, values in lists.items():
        geometry[name] = {"offset": len(arrays), "count": len(values)}
        arrays += values.tobytes()
    scene = {"version": 1, "geometries": [geometry], "meshes": [{"parts": [{"geometry": 0}]}], "nodes": [{"mesh": 0}]}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("scene.json", json.dumps(scene))
        archive.writestr("arrays.bin", arrays)


def portrait() -> dict[str, Any]:
    """From behind and above, in sunlight under a grey sky."""
    skin = {"surface": {"node": "principled", "base_color": [0.5, 0.3, 0.2], "specular": 0}}
    objects = [
        {"camera": {"fov": 20}, "position": [0.62, 0.15, -0.8], "rotation": [-10, 141, 0]},
        {"light": {"type": "sun", "intensity": 4, "angle": 5}, "rotation": [-45, 100, 0]},
        {"model": "ball.ply", "scale": [HEAD_RADIUS] * 3, "material": skin},
        {"model": "groom.angara", "material": {"hair": 1, "hair_melanin": 0.55}},
    ]
    render = {"size": [1920, 1080], "spp": 1, "max_bounces": 16}
    return {"version": 1, "sky": {"color": 0.5}, "render": render, "objects": objects}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--strands", type=int, default=100_000)
    args = parser.parse_args()
    with scratch_folder(args) as scratch:
        (scratch / "ball.ply").write_text(ball())
        write_archive(scratch / "groom.angara", groom(args.strands))
        (scratch / "scene.json").write_text(json.dumps(portrait()))
        compare(args, render_command(args, scratch), scratch)


if __name__ == "__main__":
    main()

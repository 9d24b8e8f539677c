#!/usr/bin/env python3
"""Measures how soon a cloud in sunlight reaches Cycles' noise."""

from __future__ import annotations

import json
import subprocess
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from against_cycles import argument_parser, compare, render_command, scratch_folder
from vdb_writer import BRICK, Leaves, vdb_bytes

# From the benchmark's folder.
CLOUD = "../files/vdb/teapot_cloud/teapot_cloud-RENDER-0.85.nvdb"


def convert(program: Path, cloud: Path, target: Path) -> None:
    """Writes the file's first grid as "density" in a .vdb file, since Blender reads no other kind."""
    packed = target.with_suffix(".angara")
    subprocess.run([program, "pack", cloud, "-o", packed], check=True, capture_output=True)
    with zipfile.ZipFile(packed) as archive:
        (geometry,), arrays = json.loads(archive.read("scene.json"))["geometries"], archive.read("arrays.bin")
    grid = next(iter(geometry["volume"]["grids"].values()))
    bricks = np.frombuffer(arrays, "<i4", 4 * grid["bricks"]["count"], grid["bricks"]["offset"]).reshape(-1, 4)
    values = np.frombuffer(arrays, "<f4", grid["values"]["count"], grid["values"]["offset"])
    leaves: Leaves = {}
    for (x, y, z, _), own in zip(bricks.tolist(), np.split(values, np.cumsum(bricks[:-1, 3])), strict=True):
        leaves[BRICK * x, BRICK * y, BRICK * z] = own
    target.write_bytes(vdb_bytes("density", leaves, np.array([*grid["matrix"], [0, 0, 0, 1]])))


def scene(bounces: int) -> dict[str, Any]:
    """The cloud is about 2 m wide, and light travels 2 cm between collisions in its core."""
    volume = {"color": 0.95, "anisotropy": 0.4}
    return {
        "version": 1,
        "sky": {"color": 0.3},
        "render": {"size": [1920, 1080], "spp": 1, "max_bounces": bounces},
        "objects": [
            {"camera": {"fov": 24}, "position": [0, 0.05, 3.2]},
            {"light": {"type": "sun", "intensity": 3, "angle": 0.53}, "rotation": [-40, 50, 0]},
            {"model": "cloud.vdb", "material": {"volume": volume}},
        ],
    }


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--cloud", type=Path, help=f"a .vdb or .nvdb file ({CLOUD}, from the benchmark's folder)")
    parser.add_argument("--bounces", type=int, default=32)
    args = parser.parse_args()
    with scratch_folder(args) as scratch:
        convert(args.program.resolve(), args.cloud or args.bench.resolve() / CLOUD, scratch / "cloud.vdb")
        (scratch / "scene.json").write_text(json.dumps(scene(args.bounces)))
        compare(args, render_command(args, scratch), scratch)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Writes the large scenes with which docs/performance.md measures how loading time and memory grow. Needs numpy."""

from __future__ import annotations

import argparse
import json
import math
import struct
from pathlib import Path
from typing import Any

import numpy as np


def write_glb(path: Path, arrays: list[Any], document: dict[str, Any]) -> None:
    """Each array becomes the accessor of its index: float32 rows of three, or uint32 indices."""
    views, accessors, offset = [], [], 0
    for index, array in enumerate(arrays):
        floats = array.dtype == np.float32
        views.append({"buffer": 0, "byteOffset": offset, "byteLength": array.nbytes})
        kind = {"componentType": 5126, "type": "VEC3"} if floats else {"componentType": 5125, "type": "SCALAR"}
        accessors.append({"bufferView": index, "count": len(array) if floats else array.size} | kind)
        offset += array.nbytes
    document |= {"asset": {"version": "2.0"}, "buffers": [{"byteLength": offset}], "bufferViews": views}
    document |= {"accessors": accessors, "scenes": [{"nodes": list(range(len(document["nodes"])))}]}
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    with path.open("wb") as file:
        file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + offset, len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", offset, b"BIN\0"))
        for array in arrays:
            file.write(array.tobytes())


def hills(triangles: int) -> list[Any]:
    """A landscape of 100 by 100 metres."""
    side = math.ceil(math.sqrt(triangles / 2)) + 1
    x, z = np.meshgrid(np.linspace(-50, 50, side), np.linspace(-50, 50, side))
    y = 3 * np.sin(x / 5) * np.cos(z / 7) + 0.2 * np.sin(4 * x) * np.sin(5 * z)
    corner = (np.arange(side - 1)[:, None] * side + np.arange(side - 1)).ravel()
    indices = corner[:, None] + np.array([0, side, 1, 1, side, side + 1])
    return [np.stack([x, y, z], axis=-1).reshape(-1, 3).astype(np.float32), indices.astype(np.uint32)]


def write_scene(path: Path, kind: str, count: int) -> None:
    arrays = hills(count if kind == "triangles" else 2000)
    meshes = [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]
    document: dict[str, Any] = {"meshes": meshes, "nodes": [{"mesh": 0}]}
    places = np.random.default_rng(1).uniform(-1, 1, (0 if kind == "triangles" else count, 3))
    if kind == "instances":
        arrays.append((places * [3000, 300, 3000]).astype(np.float32))
        document["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}
    if kind == "lamps":
        document["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 4000 / count}]}}
        lamp = {"extensions": {"KHR_lights_punctual": {"light": 0}}}
        document["nodes"] += [{"translation": [50 * x, 4.5 + y, 50 * z]} | lamp for x, y, z in places.tolist()]
    write_glb(path, arrays, document)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for kind, largest in {"triangles": 10_000_000, "instances": 1_000_000, "lamps": 10_000}.items():
        for count in (largest // 10, largest):
            write_scene(folder / f"{kind}-{count}.glb", kind, count)


if __name__ == "__main__":
    main()

"""Reads back the triangles that a scene file gives, and asks Blender for its own."""

import importlib.util
import json
import os
import subprocess
import sys
import unittest
import zipfile
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from harness import TIMEOUT
from layers import LayerTest

needs_blender = unittest.skipUnless(importlib.util.find_spec("bpy"), "bpy is absent; ./dev test installs it")

WIDTHS = {"positions": 3, "triangles": 3, "normals": 3, "uv0": 2, "uv1": 2, "colors": 4}

# From -1 to 1. Vertex 7 is (1, 1, 1).
CUBE = {
    "type": "polygons",
    "positions": [[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)],
    "faces": [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]],
}


def grid(columns, rows):
    """The quads between points that are listed row after row."""
    corners = [row * columns + column for row in range(rows - 1) for column in range(columns - 1)]
    return [[i, i + 1, i + columns + 1, i + columns] for i in corners]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def nearest(points, among):
    """The index of each one's nearest."""
    return np.linalg.norm(np.array(points)[:, None] - np.array(among)[None], axis=-1).argmin(axis=1)


def is_watertight(*parts):
    """Whether each edge has one that runs back between the very same positions."""
    edges = Counter()
    for part in parts:
        for a, b, c in part.positions[part.triangles].tolist():
            edges.update([(*a, *b), (*b, *c), (*c, *a)])
    return all(edges[edge[3:] + edge[:3]] == count for edge, count in edges.items())


class MeshTest(LayerTest):
    def geometries(self, *objects, **scene):
        """Each has the archive's arrays and attributes as members. Keeps standard error in `log`."""
        self.write_scene(objects, **scene)
        self.log = self.angara("pack scene.json -o scene.angara").stderr
        with zipfile.ZipFile(self.folder / "scene.angara") as archive:
            self.document, data = json.loads(archive.read("scene.json")), archive.read("arrays.bin")

        def read(place, width, count, dtype="<f4"):
            return np.frombuffer(data, dtype, count, place["offset"]).reshape(-1, width)

        def geometry(arrays):
            lists = {
                name: read(arrays[name], width, width * arrays[name]["count"], "<u4" if name == "triangles" else "<f4")
                for name, width in WIDTHS.items()
                if name in arrays
            }
            for name, each in arrays.get("attributes", {}).items():
                lists[name] = read(each["values"], each["width"], each["values"]["count"])
            return SimpleNamespace(**lists)

        return [geometry(arrays) for arrays in self.document["geometries"]]

    def refined(self, shape, **keys):
        (geometry,) = self.geometries({"shape": shape} | keys)
        return geometry

    def refusal(self, item):
        self.write_scene([item])
        return self.angara("pack scene.json -o scene.angara", status=2).stderr

    def in_blender(self, shapes):
        """For each shape: the positions, normals, tangents and uvs of its corners."""
        (self.folder / "blender.json").write_text(json.dumps(shapes))
        command = [sys.executable, "-B", str(Path(__file__).with_name("blender_meshes.py")), "blender.json"]
        environment = self.environment | {"PYTHONPATH": os.pathsep.join(sys.path), "HOME": str(self.folder)}
        blender = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=TIMEOUT
        )
        self.assertEqual(blender.returncode, 0, blender.stderr)
        meshes = self.json("blender.json")
        return [SimpleNamespace(**{name: np.array(rows) for name, rows in mesh.items()}) for mesh in meshes]

"""Stages from text, and what the scene that Angara makes of them holds."""

import contextlib
import importlib.util
import logging
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from built import ENVIRONMENT, FOLDERS, angara

FOUND = importlib.util.find_spec("pxr")
if FOUND is None:
    pytest.skip("usd-core is not installed; ./dev test installs it", allow_module_level=True)
# For the reader's process.
READER = {
    "ANGARA_PYTHON": sys.executable,
    "PYTHONPATH": os.pathsep.join([*FOLDERS, str(Path(FOUND.origin).parents[1])]),
}
os.environ.update(READER)
ENVIRONMENT.update(READER)

METRES = 'metersPerUnit = 1\nupAxis = "Y"\n'
# From 0 to 1 in X and Y, and facing +Z.
SQUARE = """
    uniform token subdivisionScheme = "none"
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
    point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
"""


def write(file, body, header=METRES):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#usda 1.0\n(\n{header}\n)\n{body}\n")
    return file


def prim(kind, name, *lines, meta=""):
    return f'def {kind} "{name}" (\n{meta}\n)\n{{\n' + "\n".join(lines) + "\n}\n"


def placed(**ops):
    """As in placed(translate=(1, 0, 0), rotateY=90). A dict holds time samples."""
    lines = []
    for name, value in ops.items():
        kind = "double" if name in ("rotateX", "rotateY", "rotateZ") else "double3"
        lines.append(f"{kind} xformOp:{name}{'.timeSamples' * isinstance(value, dict)} = {value}")
    order = ", ".join(f'"xformOp:{name}"' for name in ops)
    return "\n".join([*lines, f"uniform token[] xformOpOrder = [{order}]"])


@contextlib.contextmanager
def messages():
    found, handler = [], logging.Handler(logging.WARNING)
    handler.emit = lambda record: found.append(record.getMessage())
    logging.getLogger("angara").addHandler(handler)
    try:
        yield found
    finally:
        logging.getLogger("angara").removeHandler(handler)


def load(file, **options):
    """The scene, and the text of all warnings."""
    with messages() as found:
        scene = angara.Scene.load(file, **options)
    return scene, "\n".join(found)


def meshes(scene, path):
    return [part.mesh for part in scene.mesh_parts(path)]


def materials(scene, path):
    return [scene.material(part.material) for part in scene.mesh_parts(path)]


def shown(scene):
    return sorted(each.path for each in scene.objects if each.has_mesh)


def box(points):
    return np.array([np.min(points, axis=0), np.max(points, axis=0)])


def world_points(scene, path):
    """Of the vertices in use, for all instances."""
    points = np.vstack(
        [
            each.positions[np.unique(each.triangles)] if len(each.triangles) else each.positions
            for each in meshes(scene, path)
        ]
    )
    instances = scene.instances(path)
    matrices = scene.world_transform(path).matrix @ (instances if len(instances) else np.eye(4)[None])
    return (points @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3]).reshape(-1, 3)


def bounds(scene):
    return np.array([scene.bounds.low, scene.bounds.high])


def bounds_at(scene, seconds):
    posed = scene.copy()
    posed.pose = angara.Pose(seconds)
    return bounds(posed)


def areas(mesh):
    """Each triangle's, as a vector along its normal."""
    corners = mesh.positions[mesh.triangles].astype(float)
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def volume(mesh):
    return (areas(mesh) * mesh.positions[mesh.triangles[:, 0]]).sum() / 3

#!/usr/bin/python3
"""Times the loading of large USD stages, which it writes first.

    PYTHONPATH=build/python:build/python-tools:build/test-python tools/measure_usd.py

The processor time includes the reader's process, and tells more than the clock on a busy machine.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from typing import Any

import angara
import numpy as np
from pxr import Sdf, Usd, UsdGeom, Vt

# A grid with this many points on a side has just over five million triangles.
SIDE = 1583


def terrain(stage: Any, on_corners: bool) -> None:
    """With normals and UVs on its points, as scanners write them, or on its corners, as Blender does."""
    uvs = np.dstack(np.meshgrid(*[np.linspace(0, 1, SIDE, dtype=np.float32)] * 2)).reshape(-1, 2)
    heights = np.sin(40 * uvs[:, 0]) * np.cos(30 * uvs[:, 1]) / 50
    normals = np.column_stack([uvs, np.ones_like(heights)])
    corners = np.arange(SIDE * SIDE, dtype=np.int32).reshape(SIDE, SIDE)[:-1, :-1].reshape(-1, 1)
    indices = (corners + np.array([0, 1, SIDE + 1, 0, SIDE + 1, SIDE], np.int32)).ravel()
    chosen: Any = indices if on_corners else slice(None)
    interpolation = "faceVarying" if on_corners else "vertex"

    mesh = UsdGeom.Mesh.Define(stage, "/terrain")
    mesh.CreateSubdivisionSchemeAttr("none")
    mesh.CreatePointsAttr(Vt.Vec3fArray.FromNumpy(np.column_stack([uvs, heights])))
    mesh.CreateFaceVertexCountsAttr(Vt.IntArray.FromNumpy(np.full(len(indices) // 3, 3, np.int32)))
    mesh.CreateFaceVertexIndicesAttr(Vt.IntArray.FromNumpy(indices))
    mesh.CreateNormalsAttr(Vt.Vec3fArray.FromNumpy(normals[chosen]))
    mesh.SetNormalsInterpolation(interpolation)
    primvar = UsdGeom.PrimvarsAPI(mesh).CreatePrimvar("st", Sdf.ValueTypeNames.TexCoord2fArray, interpolation)
    primvar.Set(Vt.Vec2fArray.FromNumpy(uvs[chosen]))


def scatter(stage: Any, count: int) -> None:
    random = np.random.default_rng(0)
    instancer = UsdGeom.PointInstancer.Define(stage, "/scatter")
    for kind in ("Cube", "Sphere", "Cone"):
        instancer.CreatePrototypesRel().AddTarget(stage.DefinePrim(f"/scatter/{kind}", kind).GetPath())
    turns = random.normal(size=(count, 4))
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    instancer.CreateProtoIndicesAttr(Vt.IntArray.FromNumpy(random.integers(0, 3, count, np.int32)))
    instancer.CreatePositionsAttr(Vt.Vec3fArray.FromNumpy(1000 * random.random((count, 3), np.float32)))
    instancer.CreateOrientationsAttr(Vt.QuathArray.FromNumpy(turns.astype(np.float16)))
    instancer.CreateScalesAttr(Vt.Vec3fArray.FromNumpy(0.5 + random.random((count, 3), np.float32)))


def small_meshes(stage: Any, count: int) -> None:
    for index in range(count):
        mesh = UsdGeom.Mesh.Define(stage, f"/row{index // 100}/tile{index}")
        mesh.CreateSubdivisionSchemeAttr("none")
        mesh.CreatePointsAttr([(0, 0, index), (1, 0, index), (1, 1, index), (0, 1, index)])
        mesh.CreateFaceVertexCountsAttr([4])
        mesh.CreateFaceVertexIndicesAttr([0, 1, 2, 3])


STAGES: dict[str, tuple[Any, int]] = {
    "5 million triangles, values on points": (terrain, False),
    "5 million triangles, values on corners": (terrain, True),
    "1 million point instances": (scatter, 1_000_000),
    "10,000 small meshes": (small_meshes, 10_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="the stages whose names hold this text")
    only = parser.parse_args().only
    for name, (fill, argument) in STAGES.items():
        if only not in name:
            continue
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "stage.usdc")
            stage = Usd.Stage.CreateNew(str(file))
            fill(stage, argument)
            stage.Save()
            del stage
            start, used = time.perf_counter(), sum(os.times()[:4])
            angara.Scene.load(file)
            print(f"{name}: {time.perf_counter() - start:.1f} s, {sum(os.times()[:4]) - used:.1f} s of processor time")


if __name__ == "__main__":
    main()

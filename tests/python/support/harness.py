"""Runs the program that ANGARA_PROGRAM names, in a folder of the test's own."""

import base64
import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import OpenImageIO as oiio
from pictures import read_pixels

PROGRAM = str(Path(os.environ["ANGARA_PROGRAM"]).resolve())
FAILING_OPENCL = str(Path(os.environ["ANGARA_BUILD_DIR"]).resolve() / "tests/libfailing_opencl.so")
MPIRUN = (
    "mpirun --bind-to none --oversubscribe --allow-run-as-root "
    "--mca btl self,vader --mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 2"
)
# Only against hangs: a first run compiles the kernels.
TIMEOUT = 900

Pixels = npt.NDArray[np.float32]
Triple = tuple[float, float, float]


class Gltf:
    """A scene of rectangles. Its cameras look down -Z with 90 degrees, so the frame spans y = -1 to 1 at z = -1."""

    def __init__(self) -> None:
        self.parts: dict[str, list[Any]] = {}
        self.lamps: list[Any] = []

    def add(self, kind: str, **item: Any) -> int:
        self.parts.setdefault(kind, []).append(item)
        return len(self.parts[kind]) - 1

    def camera(self, name: str = "camera", at: Triple = (0, 0, 0), **perspective: float) -> "Gltf":
        camera = self.add("cameras", type="perspective", perspective={"yfov": np.pi / 2, "znear": 0.01} | perspective)
        self.add("nodes", name=name, camera=camera, translation=at)
        return self

    def lamp(self, at: Triple, intensity: float) -> "Gltf":
        self.add("nodes", translation=at, extensions={"KHR_lights_punctual": {"light": len(self.lamps)}})
        self.lamps.append({"type": "point", "intensity": intensity})
        return self

    def quad(self, corners: Sequence[Triple], albedo: float = 0, emission: Triple = (0, 0, 0)) -> "Gltf":
        """Lambertian and double-sided."""
        points = np.array(corners, dtype="<f4")[[0, 1, 2, 0, 2, 3]]
        uri = "data:application/octet-stream;base64," + base64.b64encode(points.tobytes()).decode()
        buffer = self.add("buffers", uri=uri, byteLength=points.nbytes)
        view = self.add("bufferViews", buffer=buffer, byteLength=points.nbytes)
        low, high = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        accessor = self.add("accessors", bufferView=view, componentType=5126, count=6, type="VEC3", min=low, max=high)
        material = self.add(
            "materials",
            doubleSided=True,
            emissiveFactor=emission,
            pbrMetallicRoughness={"baseColorFactor": [albedo, albedo, albedo, 1], "metallicFactor": 0},
            extensions={"KHR_materials_specular": {"specularFactor": 0}},
        )
        mesh = self.add("meshes", primitives=[{"attributes": {"POSITION": accessor}, "material": material}])
        self.add("nodes", mesh=mesh)
        return self

    def wall(self, x: tuple[float, float] = (-9, 9), y: tuple[float, float] = (-9, 9), **material: Any) -> "Gltf":
        """A rectangle at z = -1."""
        return self.quad([(x[0], y[0], -1), (x[1], y[0], -1), (x[1], y[1], -1), (x[0], y[1], -1)], **material)

    def room(self, **material: Any) -> "Gltf":
        """A closed cube around the origin."""
        for axis in range(3):
            for side in (-1, 1):
                corners = np.roll([(side, -1, -1), (side, 1, -1), (side, 1, 1), (side, -1, 1)], axis, axis=1)
                self.quad(corners.tolist(), **material)
        return self

    def text(self) -> str:
        document: dict[str, Any] = {
            "asset": {"version": "2.0"},
            "extensionsUsed": ["KHR_materials_specular", "KHR_lights_punctual"],
            "scenes": [{"nodes": list(range(len(self.parts["nodes"])))}],
        }
        if self.lamps:
            document["extensions"] = {"KHR_lights_punctual": {"lights": self.lamps}}
        return json.dumps(document | self.parts)


def noisy_scene() -> Gltf:
    """Every pixel depends on its random numbers, and paths differ in length."""
    return Gltf().camera().room(albedo=0.7).lamp((0.3, 0.5, 0), 2)


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = dict(os.environ)

    def write(self, scene: Gltf) -> None:
        (self.folder / "scene.gltf").write_text(scene.text())

    def plan_fault(self, plan: str) -> None:
        """Workers fail in later runs, as tests/support/failing_opencl.cpp describes."""
        self.assertTrue(Path(FAILING_OPENCL).exists(), "build the target failing_opencl")
        self.environment |= {"LD_PRELOAD": FAILING_OPENCL, "ANGARA_FAULT": plan}

    def start(self, arguments: str, **popen: Any) -> "subprocess.Popen[str]":
        """The arguments are split at spaces. The process does not outlive the test."""
        options: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | popen
        command = [PROGRAM, *arguments.split()]
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment, text=True, **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, process: "subprocess.Popen[str]", status: int = 0) -> "subprocess.CompletedProcess[str]":
        stdout, stderr = process.communicate(timeout=TIMEOUT)
        self.assertEqual(process.returncode, status, f"{process.args!r}\n{stderr}")
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def angara(self, arguments: str, status: int = 0, **popen: Any) -> "subprocess.CompletedProcess[str]":
        return self.finish(self.start(arguments, **popen), status)

    @staticmethod
    def render_arguments(options: str) -> str:
        return f"render scene.gltf -o out.exr --size 16x16 --spp 16 --filter box {options}"

    def render(self, options: str = "") -> Pixels:
        """Renders scene.gltf to out.exr, small unless the options say otherwise. Keeps standard error in `log`."""
        self.log = self.angara(self.render_arguments(options)).stderr
        return self.pixels("out.exr")

    def spec(self, name: str) -> Any:
        image = oiio.ImageInput.open(str(self.folder / name))
        self.assertIsNotNone(image, oiio.geterror())
        return image.spec()

    def pixels(self, name: str) -> Pixels:
        return read_pixels(self.folder / name)

    def json(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text())

    def files(self) -> set[str]:
        return {path.name for path in self.folder.iterdir()}

    def assert_close(self, actual: npt.ArrayLike, expected: npt.ArrayLike, tolerance: float = 1e-4) -> None:
        values = np.asarray(actual, dtype=np.float64)
        self.assertGreater(values.size, 0)
        np.testing.assert_allclose(values, np.broadcast_to(expected, values.shape), rtol=0, atol=tolerance)

    def assert_same_bits(self, actual: Pixels, expected: Pixels) -> None:
        np.testing.assert_array_equal(actual.view(np.uint32), expected.view(np.uint32))

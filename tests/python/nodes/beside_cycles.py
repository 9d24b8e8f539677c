"""Renders one scene file with Angara and with Cycles."""

import importlib.util
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

import numpy.typing as npt
from harness import TIMEOUT, Pixels
from studio import Item, SceneTest, node, unlit

needs_blender = unittest.skipUnless(importlib.util.find_spec("bpy"), "bpy is absent; ./dev test installs it")

# Values from -RANGE / 2 to RANGE / 2 become colours.
RANGE = 64


def showing(graph: Item) -> Item:
    """A material from whose colour `value_of` gets back the graph's value."""
    color = node("vector_math", operation="multiply_add", a=graph, b=1 / RANGE, c=0.5)
    return unlit(node("mix_color", factor=0, a=color, clamp_result=True))


def value_of(color: Pixels) -> Pixels:
    return (color - 0.5) * RANGE


class CyclesTest(SceneTest):
    def pictures(
        self, objects: list[Item], size: tuple[int, int], spp: int, bounces: int = 0, sky: float = 0
    ) -> tuple[Pixels, Pixels]:
        """Angara's, and Cycles'. Under a black sky, it keeps in `covered` which pixels do not see it."""
        self.write_scene(objects, render={"size": size, "spp": spp, "max_bounces": bounces}, sky={"color": sky})
        command = [sys.executable, "-B", str(Path(__file__).parents[3] / "tools/in_blender.py"), "scene.json"]
        environment = self.environment | {"PYTHONPATH": os.pathsep.join(sys.path), "HOME": str(self.folder)}
        blender = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=TIMEOUT
        )
        self.assertEqual(blender.returncode, 0, blender.stderr)
        ours = self.shoot(objects, size, spp, bounces, sky={"color": sky})
        theirs = self.pixels("scene.cycles.exr")
        self.covered = theirs[..., 3] > 0.999
        return ours, theirs[..., :3]

    def both(self, objects: list[Item], width: int, height: int, spp: int = 1) -> tuple[Pixels, Pixels]:
        """The values that `showing` shows in each."""
        ours, theirs = self.pictures(objects, (width, height), spp)
        return value_of(ours), value_of(theirs)


def by_tile(pixels: npt.NDArray[Any], size: int) -> npt.NDArray[Any]:
    """One row for each square tile of a picture with one channel."""
    return pixels.reshape(-1, size, pixels.shape[1] // size, size).swapaxes(1, 2).reshape(-1, size * size)


def describe(graph: Item) -> str:
    """Without the graphs that feed it."""
    return json.dumps({key: "..." if isinstance(value, dict) else value for key, value in graph.items()})

#!/usr/bin/env python3
"""Measures a room of 200 different procedural materials: what compiling them costs, and how soon it reaches Cycles'
noise."""

from __future__ import annotations

import json
import math
import os
import random
import subprocess
import time
from pathlib import Path
from typing import Any

from against_cycles import argument_parser, compare, render_command, scratch_folder

Item = dict[str, Any]

COLUMNS, ROWS = 20, 10


def node(kind: str, **keys: Any) -> Item:
    return {"node": kind} | keys


class Materials:
    """Each has about 30 nodes, with three or four textures among them."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def color(self) -> list[float]:
        return [self.random.uniform(0.05, 0.85) for _ in range(3)]

    def texture(self) -> Item:
        turn = [self.random.uniform(0, 3) for _ in range(3)]
        place = {"vector": node("mapping", vector=node("coordinates", output="object"), rotation=turn)}
        scale, detail = self.random.uniform(2, 8), self.random.randint(1, 6)
        return self.random.choice(
            [
                node("noise_texture", scale=scale, detail=detail, **place),
                node("noise_texture", scale=scale, detail=detail, distortion=1, **place),
                node("voronoi_texture", scale=scale, feature=self.random.choice(["f1", "distance_to_edge"]), **place),
                node("wave_texture", scale=scale / 3, distortion=5, **place),
                node("magic_texture", scale=scale, output="factor", **place),
            ]
        )

    def shaped(self, value: Item) -> Item:
        for _ in range(self.random.randint(1, 3)):
            operation = self.random.choice(["power", "multiply", "pingpong", "minimum"])
            value = node("math", operation=operation, a=value, b=self.random.uniform(0.7, 1.5))
        return value

    def layer(self, pattern: Item, metallic: float) -> Item:
        stops = [[position, *self.color()] for position in (0.2, 0.5, 0.8)]
        color = node(
            "mix_color", factor=self.shaped(pattern), a=node("color_ramp", factor=pattern, stops=stops), b=self.color()
        )
        roughness = node("map_range", value=self.shaped(pattern), to_min=0.25, to_max=0.8)
        return node(
            "principled",
            base_color=node("hue_saturation", color=color, saturation=0.9),
            roughness=roughness,
            metallic=metallic,
        )

    def __call__(self) -> Item:
        paint = self.layer(self.texture(), 0) | {"normal": node("bump_map", height=self.texture(), distance=0.01)}
        mask = node("map_range", value=self.texture(), from_min=0.45, from_max=0.55)
        return {
            "surface": node(
                "mix_surface", factor=mask, a=paint, b=self.layer(self.texture(), self.random.randint(0, 1))
            )
        }


def ball(steps: int = 32) -> str:
    """A PLY file, which both programs read alike."""
    angles = [
        (math.pi * row / steps, math.pi * column / steps) for row in range(steps + 1) for column in range(2 * steps)
    ]
    points = [
        (math.sin(down) * math.sin(around), math.cos(down), math.sin(down) * math.cos(around))
        for down, around in angles
    ]
    width = 2 * steps
    corners = [(row * width + i, row * width + (i + 1) % width) for row in range(steps) for i in range(width)]
    lines = ["ply", "format ascii 1.0", f"element vertex {len(points)}"]
    lines += [f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")]
    lines += [f"element face {len(corners)}", "property list uchar uint vertex_indices", "end_header"]
    lines += [" ".join(f"{value:.7f}" for value in (*point, *point)) for point in points]
    return "\n".join([*lines, *(f"4 {a} {a + width} {b + width} {b}" for a, b in corners), ""])


def room(last_seed: int = 0, strength: float = 12) -> Item:
    """Open to the sky behind the camera. `last_seed` gives one ball another graph."""
    material = Materials(1)
    side = {"type": "plane", "size": 12}
    walls = [((0, 0, 0), (0, 0, 0)), ((0, 6, 0), (180, 0, 0)), ((0, 3, -4), (90, 0, 0))]
    walls += [((-6, 3, 0), (0, 0, -90)), ((6, 3, 0), (0, 0, 90))]
    objects: list[Item] = [{"camera": {"fov": 42}, "position": [0, 4.2, 7.5], "rotation": [-28, 0, 0]}]
    objects += [{"shape": side, "position": at, "rotation": turn, "material": material()} for at, turn in walls]
    lamp = {"surface": node("emission", strength=strength), "double_sided": True}
    objects.append({"shape": {"type": "plane", "size": 3}, "position": [1, 5.8, 0.5], "material": lamp})
    for i in range(COLUMNS * ROWS - len(walls)):
        at = [0.55 * (i % COLUMNS - (COLUMNS - 1) / 2), 0.25, 0.7 * (i // COLUMNS) - 3.4]
        own = Materials(last_seed + 2)() if i == 0 else material()
        objects.append({"model": "ball.ply", "position": at, "scale": [0.25] * 3, "material": own})
    return {
        "version": 1,
        "sky": {"color": 0.6},
        "render": {"size": [1920, 1080], "spp": 1, "max_bounces": 8},
        "objects": objects,
    }


def first_image(render: list[str], scene: Item, scratch: Path) -> float:
    """Seconds for the whole process, with kernel caches that begin empty and are kept between calls."""
    (scratch / "scene.json").write_text(json.dumps(scene))
    environment = os.environ | {name: str(scratch / name) for name in ("CUDA_CACHE_PATH", "POCL_CACHE_DIR")}
    start = time.perf_counter()
    subprocess.run(
        [*render, "--cache-dir", scratch / "kernels", "-o", scratch / "first.pfm"], env=environment, check=True
    )
    return time.perf_counter() - start


def main() -> None:
    args = argument_parser(__doc__).parse_args()
    with scratch_folder(args) as scratch:
        (scratch / "ball.ply").write_text(ball())
        render = render_command(args, scratch)
        changes = {"empty caches": room(), "another graph": room(1), "another value": room(1, 13), "unchanged": room()}
        print(
            json.dumps({name: round(first_image(render, scene, scratch), 2) for name, scene in changes.items()}),
            flush=True,
        )
        compare(args, [*render, "--cache-dir", str(scratch / "kernels")], scratch)


if __name__ == "__main__":
    main()

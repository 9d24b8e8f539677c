#!/usr/bin/env python3
"""Measures what light passes cost, and what an area lamp and a graph cost, in each of the benchmark's scenes."""

from __future__ import annotations

import argparse
import json
import math
import statistics
import subprocess
import tempfile
from pathlib import Path

RUNS = 3


def seconds(command: list[str], scratch: Path) -> float:
    """The median time of sampling, which leaves out compiling."""
    report, times = scratch / "stats.json", []
    for _ in range(RUNS):
        subprocess.run([*command, "-o", scratch / "image.exr", "--stats", report], check=True)
        times.append(float(json.loads(report.read_text())["seconds"]["render"]))
    return statistics.median(times)


def with_lamp_and_graph(program: str, model: Path, scratch: Path) -> Path:
    """Adds a lamp above the camera, and a ball of noise that fills a small part of the view."""
    info = json.loads(subprocess.run([program, "info", model, "--json"], check=True, capture_output=True).stdout)
    eye = info["cameras"][0]["position"]
    middle = [(low + high) / 2 for low, high in zip(info["bounds"]["min"], info["bounds"]["max"], strict=True)]
    ball = [start + (end - start) / 4 for start, end in zip(eye, middle, strict=True)]
    size = math.dist(eye, ball) / 10
    objects = [
        {"light": {"type": "rectangle", "size": size}, "position": [eye[0], eye[1] + size, eye[2]], "look_at": ball},
        {"shape": {"type": "sphere", "radius": size}, "position": ball, "material": {"base_color": {"node": "noise"}}},
    ]
    scene = scratch / "scene.json"
    scene.write_text(json.dumps({"version": 1, "include": str(model), "objects": objects}))
    return scene


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("scenes", type=Path, help="a folder with the benchmark's scenes.json")
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--size", default="960x540")
    parser.add_argument("--spp", default="256")
    args = parser.parse_args()
    program, folder = str(args.program.resolve()), args.scenes.resolve()
    for name, scene in json.loads((folder / "scenes.json").read_text()).items():
        model, sky_map = folder / scene["file"], folder / scene["env"]
        render = [program, "render", "--env", str(sky_map) if sky_map.is_file() else scene["env"], "--quiet"]
        render += ["--device", args.device, "--size", args.size, "--spp", args.spp, "--max-bounces", "8"]
        with tempfile.TemporaryDirectory() as temporary:
            scratch = Path(temporary)
            plain = seconds([*render, str(model)], scratch)
            passes = seconds([*render, str(model), "--aov", "direct,indirect"], scratch)
            more = seconds([*render, str(with_lamp_and_graph(program, model, scratch))], scratch)
        print(f"{name}: {plain:.3f} s; passes {passes / plain:.2f}; lamp and graph {more / plain:.2f}", flush=True)


if __name__ == "__main__":
    main()

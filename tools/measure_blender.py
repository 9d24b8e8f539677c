#!/usr/bin/env python3
"""Times the benchmark's scenes as .blend files in the add-on and in Cycles, and as they are on the command line.

The Python of --cycles needs the package angara too. `race.py`, in the benchmark's folder, defines the figures.
"""

from __future__ import annotations

import importlib
import json
import sys
from pathlib import Path

from against_cycles import argument_parser, scratch_folder

# As the benchmark's cycles/render.py, which it has the arguments of.
RENDER = """
import sys, angara_blender, bpy, numpy
blend, size, spp, seed, path = sys.argv[1:]
angara_blender.register()
bpy.ops.wm.open_mainfile(filepath=blend)
scene = bpy.context.scene
scene.render.resolution_x, scene.render.resolution_y = width, height = [int(side) for side in size.split("x")]
scene.render.engine, scene.render.filepath = "ANGARA", path + ".exr"
scene.angara.samples, scene.angara.seed = int(spp), int(seed)
bpy.ops.render.render(write_still=True)
pixels = numpy.empty(width * height * 4, "<f4")
bpy.data.images.load(scene.render.filepath).pixels.foreach_get(pixels)
with open(path, "wb") as file:
    file.write(f"PF\\n{width} {height}\\n-1.0\\n".encode() + pixels.reshape(-1, 4)[:, :3].tobytes())
"""


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", help="these scenes")
    parser.add_argument("--first-image", action="store_true", help="of Cycles, measure only that")
    args = parser.parse_args()
    if args.cycles is None:
        parser.error("give --cycles")
    args.scenes, args.angara, args.backends = args.bench.resolve(), args.program, None
    sys.path.insert(0, str(args.scenes))
    race = importlib.import_module("race")
    scenes = json.loads((args.scenes / "scenes.json").read_text())
    with scratch_folder(args) as scratch:
        add_on: list[str | Path] = [args.cycles.absolute(), "-c", RENDER, scratch / "scene.blend", args.size]
        for name in args.only or scenes:
            renderers = race.renderers(args, scenes[name], scratch)
            renderers["add-on"] = lambda spp, seed, out: [*add_on, spp, seed, out]
            for who, render in renderers.items():
                if args.first_image and who.startswith("cycles"):
                    command = render(1, 0, scratch / "first.pfm")
                    figures = {"first image": min(race.timed(command, args.scenes) for _ in range(2))}
                else:
                    figures = race.measure(render, args.spp, args.scenes, scratch)
                rounded = {key: float(f"{value:.4g}") for key, value in figures.items()}
                print(json.dumps({"scene": name, "renderer": who} | rounded), flush=True)


if __name__ == "__main__":
    main()

"""The same .vdb file and Principled Volume, in Angara and in Cycles."""

import sys
from pathlib import Path

import numpy as np
from grids import VolumeTest, grid, puff
from studio import parallel_camera

sys.path.append(str(Path(__file__).parents[1] / "nodes"))
from beside_cycles import CyclesTest, needs_blender


@needs_blender
class BesideCycles(VolumeTest, CyclesTest):
    def test_smoke_and_fire_that_are_scaled_give_cycles_picture(self) -> None:
        density = puff()
        colors = np.stack([0.3 + 0.7 * density, 0.9 + 0 * density, 1 - 0.8 * density], axis=-1)
        file = self.write_grids(grid("density", density), grid("color", colors), grid("temperature", density**2))
        smoke = {"color": 0.9, "color_attribute": "color", "density": 4, "anisotropy": 0.4}
        fire = {"density": 2, "absorption_color": [0.1, 0.4, 0.8], "blackbody_intensity": 1, "temperature": 2800}
        objects = [parallel_camera(), {"light": {"type": "sun", "intensity": 3}, "rotation": [-30, 40, 0]}]
        for x, volume in ((-1, smoke), (1, fire)):
            place = {"position": [x, 0, 0], "scale": [0.9, 1.1, 2]}
            objects.append({"model": file, "material": {"volume": volume}} | place)
        ours, theirs = self.pictures(objects, (16, 8), 256, bounces=3, sky=0.2)
        for half in (np.s_[2:6, 2:6], np.s_[2:6, 10:14]):
            self.assert_mean(ours[half], theirs[half].mean(axis=(0, 1)), 0.03)

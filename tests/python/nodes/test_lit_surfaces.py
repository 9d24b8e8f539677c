"""Mixed surfaces and the kinds of ray light a floor as they do in Cycles."""

import numpy as np
from beside_cycles import CyclesTest, needs_blender
from studio import Item, node, parallel_camera, wall


def matte(color: object) -> Item:
    return node("principled", base_color=color, specular=0)


def by_ray(kind: str, usual: Item, special: Item) -> Item:
    return node("mix_surface", a=usual, b=special, factor=node("light_path", output=kind))


RED, CLEAR, GLOW = matte([0.8, 0.1, 0.1]), node("transparent"), node("emission", color=[0.5, 1, 2])
SCREENS = {
    "mixed": node("mix_surface", a=RED, b=CLEAR, factor=0.6),
    "added": node("add_surface", a=node("mix_surface", a=RED, b=GLOW, factor=0.2), b=matte([0, 0.4, 0])),
    "tinted": node("mix_surface", a=RED, b=node("transparent", color=[0.2, 0.6, 0.9]), factor=0.8),
    "hologram": node("add_surface", a=CLEAR, b=GLOW),
    "unseen glow": by_ray("camera", GLOW, CLEAR),
    "clear to bounces": by_ray("diffuse", RED, CLEAR),
    "clear after a bounce": by_ray("depth", RED, CLEAR),
    "blue bounces": by_ray("reflection", RED, matte([0.1, 0.1, 0.9])),
}


@needs_blender
class Lit(CyclesTest):
    def test_screens_above_a_floor_and_the_floor_beside_them_agree(self) -> None:
        """Each screen covers the upper half of its own square of the picture."""
        count = len(SCREENS)
        objects = [parallel_camera(2), wall({"surface": matte(0.7)}, 4 * count)]
        for i, surface in enumerate(SCREENS.values()):
            objects.append(wall({"surface": surface, "double_sided": True}, 1.5, (2 * i + 1 - count, 0.75, 0.5)))
        # Under a plain sky, the two share the light between rays and light samples in different ways.
        objects.append(wall({"surface": node("emission", strength=400), "double_sided": True}, 0.3, (0, 2, 6)))
        ours, theirs = (
            picture.reshape(2, 4, count, 8, 3).mean(axis=(1, 3))
            for picture in self.pictures(objects, (8 * count, 8), spp=512, bounces=3)
        )
        for i, name in enumerate(SCREENS):
            with self.subTest(name):
                np.testing.assert_allclose(ours[:, i], theirs[:, i], rtol=0.02, atol=0.003)

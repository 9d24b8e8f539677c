"""Small scenes that are hard in different ways, and renders of just the samples that have learned."""

import numpy as np
from studio import SceneTest, ball, glass, lamp, sun

MATTE = {"base_color": 0.7, "specular": 0}
CAMERA = {"camera": {"fov": 60}, "position": [0.3, 1.2, 1.8], "look_at": [-0.5, 0.8, -2]}
# A frame of 64 x 64 pixels learns from this sample on.
FIRST_LEARNED = 4096


def box(low, high, material=MATTE):
    size, centre = np.subtract(high, low), np.add(high, low) / 2
    return {"shape": {"type": "box", "size": size.tolist()}, "position": centre.tolist(), "material": material}


def room(window=0.0):
    """4 m square and 2.5 m high, with a table, and a square window of that side in the wall at x = 2."""
    half = window / 2
    return [
        CAMERA,
        box([-2.1, -0.1, -2.1], [2.1, 0, 2.1]),
        box([-2.1, 2.5, -2.1], [2.1, 2.6, 2.1]),
        box([-2.1, -0.1, -2.1], [2.1, 2.6, -2]),
        box([-2.1, -0.1, 2], [2.1, 2.6, 2.1]),
        box([-2.1, -0.1, -2.1], [-2, 2.6, 2.1]),
        box([2, -0.1, -2.1], [2.1, 1.5 - half, 2.1]),
        box([2, 1.5 + half, -2.1], [2.1, 2.6, 2.1]),
        box([2, -0.1, -2.1], [2.1, 2.6, -half]),
        box([2, -0.1, half], [2.1, 2.6, 2.1]),
        box([-1.2, 0.6, -1.2], [0, 0.7, -0.2], {"base_color": [0.6, 0.3, 0.1], "roughness": 0.5}),
    ]


def sky_through_a_window():
    return room(window=0.6), {"color": 60}


def lamps_next_door():
    """Most light samples would go to lamps behind a wall."""
    outside = [lamp("point", [x, 1.5, -3], intensity=4) for x in (-1.5, -0.5, 0.5, 1.5)]
    return [*room(), *outside, lamp("point", [1, 2, 1], intensity=2)], {"color": 0}


def ball_under_an_even_sky():
    """There is nothing to learn."""
    return [CAMERA, box([-9, -0.1, -9], [9, 0, 9]), ball(MATTE, 0.8) | {"position": [-0.3, 0.8, -1]}], {"color": 1}


def everything():
    """A pane, solid glass, metal, a sun and a lamp with a size."""
    things = [
        box([2.04, 0.9, -0.6], [2.05, 2.1, 0.6], glass(1.5)),
        ball(glass(1.5), 0.25, 24) | {"position": [-0.6, 0.96, -0.7]},
        ball({"base_color": 0.9, "metallic": 1, "roughness": 0.4}, 0.3, 24) | {"position": [0.6, 0.3, -1]},
        sun([1, 0.6, 0.2], angle=10),
        lamp("sphere", [0, 2.1, 1], intensity=1, radius=0.2),
    ]
    return room(window=1) + things, {"color": 4}


class GuidingTest(SceneTest):
    def learned(self, scene, samples, options=""):
        """That many samples from the first that learns. Keeps the rays of all kinds in `rays`."""
        objects, sky = scene()
        chosen = f"--sample-range {FIRST_LEARNED}:{FIRST_LEARNED + samples - 1} --stats stats.json {options}"
        pixels = self.shoot(objects, 64, 2 * FIRST_LEARNED, 6, chosen, sky=sky)
        self.rays = sum(worker["rays"] + worker["shadow_rays"] for worker in self.json("stats.json")["workers"])
        return pixels

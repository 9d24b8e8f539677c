"""Scenes for the package's tests, and for the scripts that they start."""

import angara

SMALL = {"size": (16, 12), "samples": 4}
ENDLESS = {"size": (256, 256), "samples": 2**20, "sampler": "plain"}


def wall_scene(radiance=(1, 1, 1), distance=2):
    """A camera at the origin that sees only a black wall, which emits."""
    scene = angara.Scene()
    glow = scene.add_material("glow", angara.Material(base_color=0, specular=0, emission=radiance))
    facing = angara.Transform.translation((0, 0, -distance)) @ angara.Transform.rotation((1, 0, 0), 90)
    scene.add_mesh("wall", angara.Mesh.plane(100), glow, facing)
    scene.add_camera("camera", angara.Camera(fov=90))
    return scene


def noisy_scene():
    """Its pixels differ from one sample to the next."""
    scene = angara.Scene()
    scene.sky = angara.Sky.studio()
    scene.add_mesh("box", angara.Mesh.box(1))
    return scene

"""The nodes that read the surface, the ray or a bitmap give Cycles' values, on a curved patch in several poses."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import OpenImageIO as oiio
from beside_cycles import CyclesTest, by_tile, describe, needs_blender, showing
from studio import Item, node

TILE, COLUMNS = 14, 12
DISTANCE = 30

TURNED: Item = {"rotation": [20, -15, 50], "scale": [0.4, 0.4, 0.4]}
FROM_BEHIND: Item = {"rotation": [170, 10, -30], "scale": [0.4, 0.4, 0.4]}
STRETCHED: Item = {"rotation": [-10, 20, 100], "scale": [0.4, 0.3, 0.55]}
MIRRORED: Item = {"rotation": [15, 10, 0], "scale": [-0.4, 0.4, 0.4]}
POSES = {"turned": TURNED, "from behind": FROM_BEHIND, "stretched": STRETCHED, "mirrored": MIRRORED}

OBJECT = node("coordinates", output="object")


def patch(steps: int = 24) -> str:
    """A PLY file: much of the unit sphere's half towards +Z, with UVs and the attribute `wear`."""
    u, v = (grid.ravel() for grid in np.meshgrid(*[np.linspace(0, 1, steps + 1)] * 2))
    across, up = 2.6 * (u - 0.45), 2.2 * (v - 0.55)
    points = np.stack([np.sin(across) * np.cos(up), np.sin(up), np.cos(across) * np.cos(up)], axis=-1)
    vertices = np.column_stack([points, points, u, v, u * v])
    corners = [row * (steps + 1) + column for row in range(steps) for column in range(steps)]
    faces = [(i, i + j, i + k) for i in corners for j, k in ((1, steps + 2), (steps + 2, steps + 1))]
    lines = ["ply", "format ascii 1.0", f"element vertex {len(vertices)}"]
    lines += [f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz", "s", "t", "wear")]
    lines += [f"element face {len(faces)}", "property list uchar uint vertex_indices", "end_header"]
    lines += [" ".join(f"{value:.7f}" for value in vertex) for vertex in vertices]
    return "\n".join([*lines, *(f"3 {a} {b} {c}" for a, b, c in faces), ""])


def places() -> Iterator[Item]:
    for output in ("generated", "object", "uv", "normal", "reflection", "camera", "window"):
        yield node("coordinates", output=output)
    for output in ("position", "normal", "true_normal", "tangent", "incoming", "backfacing"):
        yield node("geometry", output=output)
    for output in ("distance", "depth", "direction"):
        yield node("camera_data", output=output)
    for output in ("color", "vector", "factor", "alpha"):
        yield node("attribute", output=output, name="wear")
    for output in ("camera", "shadow", "diffuse", "glossy", "transmission", "singular", "reflection", "length"):
        yield node("light_path", output=output)
    yield node("object_info", output="location")
    yield node("noise_texture", scale=2)
    for kind, (start, end) in product(("point", "vector", "normal"), (("object", "camera"), ("camera", "object"))):
        yield node("vector_transform", type=kind, vector=[0.3, -0.5, 0.8], **{"from": start, "to": end})


def images() -> Iterator[Item]:
    generated = node("coordinates", output="generated")
    yield node("image_texture", texture="waves.exr")
    yield node("image_texture", texture="waves.exr", vector=OBJECT)
    yield node("image_texture", texture="waves.exr", vector=OBJECT, clip=True)
    yield node("image_texture", texture="waves.exr", vector=OBJECT, clip=True, output="alpha")
    for wrap in ("clamp", "mirror"):
        yield node("image_texture", texture="waves.exr", vector=OBJECT, wrap=wrap)
    for output in ("color", "alpha"):
        yield node("image_texture", texture="blocks.png", filter="nearest", output=output)
    for projection in ("sphere", "tube"):
        yield node("image_texture", texture="waves.exr", projection=projection, vector=generated)
    for blend in (0, 0.3, 1):
        yield node("image_texture", texture="waves.exr", projection="box", blend=blend, vector=generated)
    for projection in ("equirectangular", "mirror_ball"):
        yield node("environment_texture", texture="waves.exr", projection=projection, vector=OBJECT)


def normals() -> Iterator[Item]:
    height = node("noise_texture", vector=OBJECT, scale=1, detail=0)
    bump = node("bump_map", height=height, distance=0.3, step=3e-4)
    yield bump
    yield node("bump_map", height=height, distance=0.3, step=3e-4, strength=0.4, invert=True)
    yield node("bump_map", height=node("image_texture", texture="waves.exr"), distance=0.05, normal=bump)
    yield node("bump_map", height=node("noise_texture", scale=2, detail=0), distance=0.3, step=3e-4)
    yield node("bump_map", height=node("attribute", name="wear"), distance=0.5)
    for space, strength in product(("tangent", "object", "world"), (1, 0.4)):
        yield node("normal_map", space=space, color=[0.7, 0.35, 0.9], strength=strength)
    yield node("fresnel")
    yield node("fresnel", ior=2.4, normal=bump)
    for output, blend in product(("fresnel", "facing"), (0.2, 0.8)):
        yield node("layer_weight", output=output, blend=blend)


@needs_blender
class Surface(CyclesTest):
    def write_waves(self, size: int = 128) -> None:
        """It repeats smoothly, and has no symmetry."""
        x, y = np.meshgrid(*[(np.arange(size) + 0.5) / size * 2 * np.pi] * 2)
        texels = 0.5 + 0.5 * np.sin(np.stack([x + 1, y + 2, x + y], axis=-1))
        self.assertTrue(oiio.ImageBuf(texels.astype(np.float32)).write(str(self.folder / "waves.exr")))

    def write_blocks(self) -> None:
        """Four sRGB texels, with alpha."""
        texels = [[[200, 40, 90, 255], [30, 160, 250, 128]], [[120, 220, 10, 200], [250, 250, 100, 90]]]
        image = oiio.ImageBuf(np.array(texels, dtype=np.uint8))
        image.specmod().attribute("oiio:UnassociatedAlpha", 1)
        self.assertTrue(image.write(str(self.folder / "blocks.png")))

    def test_they_agree_in_every_pose(self) -> None:
        (self.folder / "patch.ply").write_text(patch())
        self.write_waves()
        self.write_blocks()
        cases = list(product([*places(), *images(), *normals()], POSES))
        # Cycles transforms a tangent as if it were a normal.
        cases.remove((node("geometry", output="tangent"), "stretched"))
        rows = -(-len(cases) // COLUMNS)
        # Each patch stands in a unit square, which is one tile of the picture.
        fov = np.degrees(2 * np.arctan(rows / 2 / DISTANCE))
        objects: list[Item] = [{"camera": {"fov": fov}, "position": [0, 0, DISTANCE]}]
        for i, (graph, pose) in enumerate(cases):
            at = [i % COLUMNS + 0.5 - COLUMNS / 2, rows / 2 - i // COLUMNS - 0.5, 0]
            objects.append({"model": "patch.ply", "material": showing(graph), "position": at} | POSES[pose])
        ours, theirs = self.both(objects, COLUMNS * TILE, rows * TILE, spp=64)

        wrong = []
        errors = by_tile(abs(ours - theirs).max(axis=-1), TILE)
        for (graph, pose), error, covered in zip(
            cases, errors, by_tile(self.covered & (self.alpha > 0.999), TILE), strict=False
        ):
            self.assertGreater(covered.sum(), 15)
            # The rest is the noise of sampling, where a value jumps.
            if (usual := np.quantile(error[covered], 0.7)) > 0.01:
                wrong.append(f"{describe(graph)}, {pose}: off by {usual:.2g}")
        self.assertFalse(wrong, "\n".join(wrong))

"""The tangents that a mesh lacks are MikkTSpace's."""

import numpy as np
from harness import Gltf
from meshes import MeshTest, grid, needs_blender, unit
from studio import add_accessor, parallel_camera

# Part of a ring around a centre below the picture, with U along its arcs. Seen from there, each sector is
# symmetric, so the mean of its triangles' tangents at a vertex is the circle's own.
ANGLES = np.linspace(1, -1, 7)
RING = np.array([[r * np.sin(-a), r * np.cos(a) - 3, 0] for r in (1, 5) for a in ANGLES])
RING_UVS = np.array([[-a, 1 - v] for v in (0, 1) for a in ANGLES])
RING_TANGENTS = np.array([[np.cos(a), np.sin(a), 0, 1] for _ in (0, 1) for a in ANGLES])


def triangles_of(quads):
    return np.array([[quad[k] for k in corners] for quad in quads for corners in ((0, 1, 2), (0, 2, 3))])


def interpolate(points, corners, values):
    """At points of the XY plane, from values at the three corners of each triangle."""
    edges = (corners[:, 1:, :2] - corners[:, :1, :2]).swapaxes(1, 2)
    weights = np.einsum("tij,ptj->pti", np.linalg.inv(edges), points[:, None, :2] - corners[None, :, 0, :2])
    shares = np.concatenate([1 - weights.sum(axis=-1, keepdims=True), weights], axis=-1)
    inside = shares.min(axis=-1).argmax(axis=1)
    return np.einsum("pk,pkc->pc", shares[np.arange(len(points)), inside], values[inside])


class TangentTest(MeshTest):
    def frames(self, triangles, material, turn=(1, 1, 1), morph=None, **lists):
        """The position, tangent and bitangent at each pixel of a glTF mesh, which repeats its vertices."""
        gltf = Gltf()

        def accessor(rows):
            return add_accessor(gltf, rows if triangles is None else np.array(rows)[triangles.ravel()])

        primitive = {"attributes": {name: accessor(rows) for name, rows in lists.items()}}
        morphing = {} if morph is None else {"weights": [1]}
        if morph is not None:
            primitive["targets"] = [{"POSITION": accessor(morph)}]
        gltf.add("nodes", mesh=gltf.add("meshes", primitives=[primitive], **morphing))
        self.write(gltf)
        self.write_image("level.png", [[(0.5, 0.5, 1)]])
        model = {"model": "scene.gltf", "material": material, "scale": turn}
        self.layers("position,tangent,bitangent", [parallel_camera(), model], size=24, spp=1, bounces=0)
        return (self.layer(name, "XYZ").reshape(-1, 3) for name in ("position", "tangent", "bitangent"))

    def ring(self, material=None, **changes):
        """The tangents of the ring, and those that its corners should give."""
        triangles = triangles_of(grid(7, 2))
        lists = {"POSITION": RING, "NORMAL": [(0, 0, 1)] * 14, "TEXCOORD_0": RING_UVS} | changes
        points, tangents, _ = self.frames(triangles, material or {"normal": {"texture": "level.png"}}, **lists)
        return tangents, lambda values: unit(interpolate(points, RING[triangles], values[triangles][..., :3]))

    @needs_blender
    def test_they_are_blenders_on_a_rough_surface_with_bent_mirrored_and_cut_uvs(self):
        rng = np.random.default_rng(5)
        x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-1.2, 1.2, 7)] * 2))
        positions = np.stack([x, y, 0 * x], axis=-1) + rng.uniform(-0.08, 0.08, (49, 3)) * (1, 1, 2)
        uvs = np.stack([np.abs(x) + 0.3 * y * y, 0.2 * x * x - y], axis=-1) + rng.uniform(-0.05, 0.05, (49, 2))
        triangles = triangles_of(grid(7, 7))
        corner_uvs = uvs[triangles]
        corner_uvs[-24:] = corner_uvs[-24:, :, ::-1] + 3
        shape = {
            "positions": positions.tolist(),
            "faces": triangles.tolist(),
            "uvs": corner_uvs.reshape(-1, 2).tolist(),
        }
        (blender,) = self.in_blender([shape])
        self.assertEqual(set(blender.tangents[:, 3]), {-1, 1})

        for mirror in (1, 1, 1), (-1, 1, 1):
            lists = {"POSITION": blender.positions, "NORMAL": blender.normals, "TEXCOORD_0": shape["uvs"]}
            points, tangents, bitangents = self.frames(None, {"normal": {"texture": "level.png"}}, mirror, **lists)
            at_corners = np.hstack([blender.normals, blender.tangents]).reshape(-1, 3, 7)
            values = interpolate(points * mirror, positions[triangles], at_corners)
            normal, tangent, sign = unit(values[:, :3]), values[:, 3:6], values[:, 6:]
            tangent = unit(tangent - normal * (normal * tangent).sum(axis=1, keepdims=True))
            self.assert_close(tangents, tangent * mirror, 1e-3)
            self.assert_close(bitangents, sign * np.cross(normal, tangent) * mirror, 1e-3)

    def test_they_run_smoothly_around_a_ring(self):
        tangents, expected = self.ring()
        self.assert_close(tangents, expected(RING_TANGENTS), 1e-3)

    def test_they_follow_the_uv_set_of_the_normal_map(self):
        material = {"normal": {"texture": "level.png", "uv_set": 1}}
        tangents, expected = self.ring(material, TEXCOORD_0=RING[:, 1::-1], TEXCOORD_1=RING_UVS)
        self.assert_close(tangents, expected(RING_TANGENTS), 1e-3)

    def test_they_follow_a_morph(self):
        straight = np.column_stack([RING_UVS[:, ::-1], np.zeros(14)])
        tangents, expected = self.ring(POSITION=straight, morph=RING - straight)
        self.assert_close(tangents, expected(RING_TANGENTS), 1e-3)

    def test_a_zero_tangent_is_replaced_and_the_others_stay(self):
        given = np.tile([0.6, 0.8, 0, 1], (14, 1))
        given[10] = 0
        tangents, expected = self.ring(TANGENT=given)
        given[10] = RING_TANGENTS[10]
        self.assert_close(tangents, expected(given), 1e-3)

    def test_a_material_that_reads_none_keeps_those_of_the_triangles(self):
        tangents, _ = self.ring({"base_color": 0.5})
        self.assertLessEqual(len(np.unique(tangents.round(3), axis=0)), 6)

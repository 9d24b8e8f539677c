"""Displacement moves vertices by Blender's formula, and opens no crack."""

import numpy as np
from meshes import CUBE, MeshTest, is_watertight, unit
from studio import node, parallel_camera

PLANE = {"type": "plane", "size": 2}
BALL = {"type": "sphere", "radius": 1, "segments": 16}
X = node("separate_xyz", vector=node("position"), output="x")


def linear(levels):
    return {"scheme": "linear", "levels": levels}


class DisplacementTest(MeshTest):
    def test_a_height_counts_from_the_midlevel_in_the_meshs_own_units(self):
        for keys, radius in ({}, 1.25), ({"scale": -2}, 0.5), ({"midlevel": 0, "scale": 2}, 2.5):
            ball = self.refined(BALL, displacement={"height": 0.75} | keys, scale=3)
            self.assert_close(ball.positions, radius * ball.normals, 1e-5)

    def test_a_graph_makes_a_wave_with_its_normals(self):
        sine = node("sin", a=node("multiply", a=X, b=3))
        wave = self.refined(PLANE, subdivision=linear(6), displacement={"height": sine, "midlevel": 0, "scale": 0.2})
        x, y, _ = wave.positions.T
        self.assertEqual(len(x), 65**2)
        self.assert_close(y, 0.2 * np.sin(3 * x), 1e-6)
        self.assert_close(wave.normals, unit(np.stack([-0.6 * np.cos(3 * x), 1 + 0 * x, 0 * x], axis=1)), 5e-3)
        self.assert_close(wave.generated, wave.positions * (0.5, 0, 0.5) + 0.5, 1e-6)

    def test_a_texture_is_data_with_its_top_at_v_0_and_is_never_scaled_down(self):
        texture = {"texture": self.write_image("steps.png", [[0, 0.2], [0.4, 1]]), "filter": "nearest", "wrap": "clamp"}
        item = {"shape": PLANE, "displacement": {"height": texture}}
        (plane,) = self.geometries(item, **{"import": {"max_texture_size": 1}})
        u, v = plane.uv0.astype(int).T
        self.assert_close(plane.positions[:, 1], np.array([[0, 0.2], [0.4, 1]])[v, u] - 0.5, 1e-6)

    def test_a_vector_runs_along_the_tangent_the_normal_and_the_bitangent(self):
        rest = self.refined(PLANE).positions
        texture = {"texture": self.write_image("vector.png", [[(0.2, 0.4, 1)]])}
        # On the plane, U runs along +X and the top of a texture lies towards -Z.
        for keys, offset in [
            ({"vector": texture}, (0.2, 0.4, -1)),
            ({"vector": texture, "space": "object", "midlevel": 0.5, "scale": 2}, (-0.6, -0.2, 1)),
        ]:
            moved = self.refined(PLANE, displacement=keys).positions
            self.assert_close(np.sort(moved - offset, axis=0), np.sort(rest, axis=0), 1e-6)

    def test_no_crack_opens_at_seams_and_hard_edges(self):
        noise = {"texture": self.write_image("noise.png", np.random.default_rng(2).random((16, 16))), "wrap": "clamp"}
        shapes = {"type": "box"}, BALL, {"type": "cylinder", "segments": 8}
        objects = [
            {"shape": shape, "subdivision": subdivision, "displacement": {kind: noise, "scale": 0.2}}
            for shape in shapes
            for subdivision in (0, linear(2), 2)
            for kind in ("height", "vector")
        ]
        found = self.geometries(*objects)
        self.assertEqual([is_watertight(each) for each in found], [True] * 18)

    def test_hard_edges_stay_hard_and_move_along_the_mean_normal(self):
        cube = self.refined(CUBE, subdivision=linear(2), displacement={"height": 1, "scale": 0.2})
        rest = cube.generated * 2 - 1
        self.assertEqual(len(rest), 6 * 25)
        self.assert_close(cube.positions, rest + 0.1 * unit(np.trunc(rest)), 1e-6)
        self.assertGreater(np.abs(cube.normals).max(axis=1).min(), 0.98)

    def test_displacements_add_up_and_each_may_keep_to_a_material(self):
        (self.folder / "two.mtl").write_text("newmtl left\nnewmtl right\n")
        points = "".join(f"v {x} {y} 0\n" for y in (0, 1) for x in (0, 1, 2))
        (self.folder / "two.obj").write_text(
            f"mtllib two.mtl\n{points}usemtl left\nf 1 2 5 4\nusemtl right\nf 2 3 6 5\n"
        )
        both = [{"height": 1.5}, {"height": 2.5, "material": "right"}]
        for part in self.geometries({"model": "two.obj", "displacement": both}):
            self.assert_close(part.positions[:, 2], 1 + part.positions[:, 0], 1e-6)
        error = self.refusal({"model": "two.obj", "displacement": {"height": 1, "material": "rigth"}})
        self.assertIn('did you mean "right"', error)

    def test_a_crop_has_the_bits_of_the_whole_picture_and_so_has_an_archive(self):
        rough = {"shape": CUBE, "subdivision": 3, "displacement": {"height": node("noise_texture"), "scale": 0.5}}
        objects, sky = [parallel_camera(), rough], {"color": 1}
        whole = self.shoot(objects, 12, 4, 2, sky=sky)
        self.assertGreater(whole.std(), 0.05)
        self.assert_same_bits(self.shoot(objects, 12, 4, 2, "--crop 4,2,5,6", sky=sky), whole[2:8, 4:9])
        self.angara("pack scene.json -o scene.angara")
        self.angara("render scene.angara -o packed.exr --size 12x12 --spp 4 --max-bounces 2 --filter box")
        self.assert_same_bits(self.pixels("packed.exr")[..., :3], whole)

    def test_a_checkpoint_is_refused_once_the_height_map_has_changed(self):
        relief = {"shape": BALL, "displacement": {"height": {"texture": self.write_image("height.png", [[0.6]])}}}
        self.shoot([parallel_camera(), relief], 4, 2, 1, "--checkpoint work.film")
        self.write_image("height.png", [[0.8]])
        options = "--size 4x4 --spp 4 --max-bounces 1 --filter box --checkpoint work.film --resume"
        self.assertIn("scene", self.angara(f"render scene.json -o out.exr {options}", status=2).stderr)

    def test_mistakes_are_named_and_a_missing_texture_moves_nothing(self):
        for displacement, words in [
            ({"scale": 1}, 'needs either "height" or "vector"'),
            ({"height": 1, "space": "object"}, 'is only for a "vector"'),
            ({"vector": [0, 1, 0]}, "tangent space needs UVs"),
            ({"height": node("principled")}, "a displacement"),
            ({"height": 1, "material": "skin"}, 'needs a "model"'),
        ]:
            self.assertIn(words, self.refusal({"shape": CUBE, "displacement": displacement}))
        self.assert_close(self.refined(PLANE, displacement={"height": {"texture": "gone.png"}}).positions[:, 1], 0)
        self.assertIn('"gone.png" is missing', self.log)

"""Curves and points have their exact shapes, attributes and light."""

import numpy as np
from layers import LayerTest, named
from strands import curves, height_of_spheres, points, swept, tuft
from studio import WHITE, WHITE_SKY, node, parallel_camera, pixel_centres, sun, unlit, wall

CAMERA = parallel_camera()
BENT = np.array([[-0.8, -0.6, 0, 0.15], [-0.4, 0.6, 0.3, 0.1], [0.3, -0.3, -0.2, 0.22], [0.8, 0.5, 0.4, 0.05]])


class Shapes(LayerTest):
    def heights(self, objects, size=64):
        depth = self.layers("depth", [CAMERA, *objects], size=size, spp=1)["Z"]
        return np.where((depth > 0) & (depth < 100), 5 - depth, -np.inf)

    def assert_between(self, heights, spheres, slack):
        """The surface lies between those of thinner and of thicker spheres."""
        x, y = pixel_centres(len(heights))
        inner, outer = (height_of_spheres(x, y, spheres + np.array([0, 0, 0, s])) for s in (-slack, slack))
        self.assertGreater(np.isfinite(inner).sum(), 100)
        self.assertTrue((heights >= inner).all() and (heights <= outer).all())

    def test_each_basis_sweeps_a_sphere_along_its_curve(self):
        for basis, slack in (("linear", 2e-4), ("catmull_rom", 4e-3), ("b_spline", 4e-3)):
            with self.subTest(basis):
                heights = self.heights([curves(BENT[:, :3], BENT[:, 3], WHITE, basis=basis)])
                self.assert_between(heights, swept(BENT, basis), slack)

    def test_repeated_positions_and_a_radius_that_swallows_its_neighbour_leave_no_gap(self):
        odd = np.array([[-0.7, 0, 0, 0.1], [-0.7, 0, 0, 0.1], [0, 0, 0, 0.1], [0.1, 0.1, 0, 0.5], [0.7, -0.7, 0, 0]])
        heights = self.heights([curves(odd[:, :3], odd[:, 3], WHITE, basis="linear")])
        self.assert_between(heights, swept(odd, "linear", 1000)[:-10], 1e-3)

    def test_the_tree_of_a_tangle_misses_no_strand_beside_points_and_triangles(self):
        tangle, dots = np.insert(tuft(60, 1), 3, 0.02, axis=1), np.insert(tuft(20, 1, seed=2), 3, 0.03, axis=1)
        objects = [
            curves(tangle[:, :3], 0.02, WHITE, basis="linear", strand_sizes=5),
            points(dots[:, :3], 0.03, WHITE),
            wall(WHITE, 0.1, (5, 0, 0)),
        ]
        spheres = np.concatenate([dots, *(swept(strand, "linear", 60) for strand in tangle.reshape(-1, 5, 4))])
        self.assert_between(self.heights(objects, 32), spheres, 1e-3)

    def test_an_uneven_scale_squashes_a_sphere(self):
        x, y = pixel_centres(64)
        heights = self.heights([points([[0, 0, 0]], 1, WHITE) | {"scale": [-0.9, 0.5, 0.2]}])
        inside = 1 - (x / 0.9) ** 2 - (y / 0.5) ** 2
        np.testing.assert_array_equal(np.isfinite(heights), inside > 0)
        self.assert_close(heights[inside > 0], 0.2 * np.sqrt(inside[inside > 0]))

    def test_a_hair_far_from_the_camera_covers_its_width(self):
        hair = curves([[-50, -50, -1], [50, 50, 1]], 5e-5, unlit(1), basis="linear")
        picture = self.shoot([parallel_camera(1e-3, 20), hair], size=16, spp=64)
        self.assert_mean(picture, 1 - (1 - 0.05 * np.sqrt(2)) ** 2, 0.02)

    def test_a_thin_strand_does_not_shadow_itself(self):
        # The half of a cylinder that faces a sun behind the camera has the mean cosine pi / 4.
        hair = curves([[0, -0.3, 0.1], [0, 0.1, 0.1], [0, 0.3, 0.1]], 1e-4, WHITE) | {"position": [0, 1.7, 0]}
        camera = parallel_camera(2e-4) | {"position": [0, 1.8, 5]}
        self.assert_mean(self.shoot([camera, hair, sun((0, 0, 1))], size=16, spp=16), np.pi / 4, 0.005)

    def test_white_strands_and_points_disappear_in_a_uniform_sky(self):
        objects = [curves(tuft(40, 1), 0.04, WHITE, strand_sizes=5), points(tuft(8, 1, seed=2), 0.1, WHITE)]
        self.assert_mean(self.shoot([CAMERA, *objects], size=16, spp=32, sky=WHITE_SKY), 1, 0.005)

    def test_a_glowing_point_lights_a_wall_as_a_sphere_does(self):
        glow = points([[0, 0, 1]], 0.6, {"base_color": 0, "specular": 0, "emission": 100})
        picture = self.shoot([parallel_camera(1e-3, 0.2), wall(WHITE), glow], size=8, spp=256, bounces=1)
        self.assert_mean(picture, 100 * 0.6**2, 0.01)

    def test_colours_belong_to_strands_or_change_along_them(self):
        rods = [[-2, 0.5, 0], [2, 0.5, 0], [-2, -0.5, 0], [2, -0.5, 0]]
        x, y = pixel_centres(8)
        for colors, red in (([0.2, 0.6], np.where(y > 0, 0.2, 0.6)), ([0, 1, 0, 1], (x + 2) / 4)):
            shape = curves(rods, 0.5, unlit(1), basis="linear", strand_sizes=2, colors=colors)
            self.assert_close(self.shoot([CAMERA, shape], size=8, spp=16)[..., 0], red, 2e-3)

    def test_normals_tangents_uvs_and_ids_are_those_of_a_tube_and_a_sphere(self):
        rod = curves([[-2, 0.5, 0], [2, 0.5, 0]], 0.5, WHITE, basis="linear", uvs=[[0.25, 0.75]])
        objects = [CAMERA, named("rod", rod), named("dot", points([[0, -0.5, 0]], 0.5, WHITE))]
        self.layers("normal,tangent,uv,object-id", objects, size=32)
        x, y = pixel_centres(32)
        np.testing.assert_array_equal(
            self.names_in("object-id"), np.where(y > 0, "/rod", np.where(np.hypot(x, y + 0.5) < 0.5, "/dot", ""))
        )
        normals, on_dot = self.layer("normal", "XYZ"), np.hypot(x, y + 0.5) < 0.4
        self.assert_close(normals[:16, :, 1], 2 * y[:16] - 1, 0.01)
        self.assert_close(normals[on_dot][:, :2], np.stack([2 * x, 2 * y + 1], axis=-1)[on_dot], 0.01)
        self.assert_close(self.layer("tangent", "XYZ")[:16], (1, 0, 0))
        self.assert_close(self.layer("uv", "UV")[:16], (0.25, 0.75))

    def test_a_crop_has_the_same_bits(self):
        objects = [CAMERA, curves(tuft(40, 1), 0.04, WHITE | {"opacity": 0.5}, strand_sizes=5)]
        whole = self.shoot(objects, size=16, spp=4, sky=WHITE_SKY)
        part = self.shoot(objects, size=16, spp=4, sky=WHITE_SKY, options="--crop 4,4,8,8")
        self.assert_same_bits(part, whole[4:12, 4:12])


class HairInMotion(LayerTest):
    """All of these are blurred and fully shaded, so that they share the regression picture's programs."""

    POSE = {"time": 0.5, "shutter": 1, "fps": 1}  # noqa: RUF012

    @staticmethod
    def moving(item, way):
        start = np.array(item["shape"]["positions"])
        return item | {"keys": [{"time": t, "positions": (start + (t - 0.5) * np.array(way)).tolist()} for t in (0, 1)]}

    def blurred(self, objects, **scene):
        far_away = self.moving(points([[9, 9, 0]], 0.01, WHITE), (0.1, 0, 0))
        return self.shoot([*objects, far_away], pose=self.POSE, **scene)

    def test_clear_hair_disappears_in_a_uniform_sky(self):
        hair = curves(tuft(100, 0.1), 0.002, {"hair": 1}, strand_sizes=5)
        self.assert_mean(self.blurred([parallel_camera(0.15), hair], size=16, spp=32, sky=WHITE_SKY), 1, 0.005)

    def test_light_crosses_a_hair_in_one_bounce_even_at_its_joints(self):
        strand = [[1e-4 * i, 0, 0] for i in range(-100, 100)]
        objects = [parallel_camera(2e-4), curves(strand, 1e-4, {"hair": 1}, basis="linear")]
        self.assert_mean(self.blurred(objects, size=8, spp=64, bounces=1, sky=WHITE_SKY), 1, 0.005)

    def test_a_translucent_tube_has_two_walls_and_none_at_its_joints(self):
        paper = {"diffuse_transmission_color": 0.8, "diffuse_transmission": 1, "specular": 0}
        tube = curves([[x, 0, 0] for x in np.linspace(-3, 3, 40)], 1.5, paper, basis="linear")
        self.assert_mean(self.blurred([CAMERA, tube], size=8, spp=64, sky=WHITE_SKY), 0.8**2, 0.005)

    def test_a_moving_strand_is_a_ramp_as_long_as_its_way(self):
        rod = self.moving(curves([[-1, -3, 0], [-1, 0, 0], [-1, 3, 0]], 1, unlit(1)), (1, 0, 0))
        x, _ = pixel_centres(16)
        picture = self.blurred([CAMERA, rod], size=16, spp=64)
        self.assert_close(picture[..., 0].mean(axis=0), np.clip(0.5 - x[0], 0, 1), 0.01)

    def test_a_glowing_triangle_that_moves_lights_a_wall_only_while_it_covers_it(self):
        # Its edge sweeps over the wall in the middle of the shutter's opening.
        shape = {"type": "mesh", "positions": [[0, -500, 0.1], [0, 500, 0.1], [900, 0, 0.1]], "triangles": [[0, 1, 2]]}
        glow = self.moving({"shape": shape, "material": WHITE | {"base_color": 0, "emission": 8}}, (200, 0, 0))
        self.assert_mean(self.blurred([parallel_camera(1e-3, 0.05), wall(WHITE), glow], size=8, spp=64), 4, 0.01)

    def test_vectors_and_depth_follow_keys_of_positions(self):
        objects = [CAMERA, self.moving(points([[0, 0, 0]], 2, WHITE), (0.5, 0.25, 0))]
        self.layers("motion,depth", objects, spp=1, pose=self.POSE | {"fps": 4})
        x, y = pixel_centres(8)
        self.assert_close(self.channels["Z"], 5 - np.sqrt(4 - x**2 - y**2))
        self.assert_close(self.layer("forward", "uv"), (0.5, 0.25))
        self.assert_close(self.layer("backward", "uv"), (-0.5, -0.25))

    def test_graphs_read_the_place_along_a_strand_and_cycles_random_number(self):
        rods = [[-1, 0.5, 0], [-0.5, 0.5, 0], [3, 0.5, 0], [-1, -0.5, 0], [1, -0.5, 0]]
        names = dict(zip("xyz", ("curve_intercept", "curve_length", "curve_random"), strict=True))
        color = node("combine_xyz", **{axis: node("attribute", name=name) for axis, name in names.items()})
        shape = curves(rods, 0.5, unlit(color), basis="linear", strand_sizes=[3, 2])
        picture, (x, y) = self.blurred([CAMERA, shape], size=8, spp=16), pixel_centres(8)
        self.assert_close(picture[..., 1], np.where(y > 0, 4, 2))
        self.assert_close(picture[..., 0], (x + 1) / picture[..., 1], 3e-3)
        # As Cycles 5.3 renders them.
        self.assert_close(picture[..., 2], np.where(y > 0, 0.860313, 0.295013))

"""Projections, the lens, its shift, and clipping."""

import numpy as np
from harness import Pixels
from layers import LayerTest
from studio import (
    WHITE,
    WHITE_SKY,
    Array,
    Item,
    SceneTest,
    node,
    parallel_camera,
    pixel_centres,
    slab,
    smoke,
    sun,
    unlit,
    wall,
)


def perspective(**camera: object) -> Item:
    """At z = 0, the picture spans -1 to 1."""
    return {"camera": {"fov": 90} | camera, "position": [0, 0, 1]}


def lit_pixels(picture: Pixels) -> list[list[int]]:
    """Row and column of each."""
    return list(np.argwhere(picture[..., 0] > 0.01).tolist())


class Projection(SceneTest):
    def test_a_perspective_halves_what_is_twice_as_far(self) -> None:
        picture = self.shoot([perspective(), wall(unlit(1), 0.5, (1.25, 0.75, -1))], size=8, spp=16)
        self.assertEqual(lit_pixels(picture), [[2, 6]])
        self.assert_close(picture[2, 6], 1)

    def test_an_orthographic_view_has_its_height_at_any_distance(self) -> None:
        squares = [wall(unlit(1), 0.5, (1.25, 0.75, -30)), wall(unlit(1), 0.5, (-3.75, -1.75, 4))]
        picture = self.shoot([parallel_camera(4), *squares], size=(16, 8), spp=16)
        self.assertEqual(lit_pixels(picture), [[2, 10], [7, 0]])
        self.assert_close(picture.sum(axis=(0, 1)), 2)

    def test_a_shift_moves_the_view_right_and_up_by_frame_heights(self) -> None:
        for camera in (perspective(shift=[0.25, 0.125]), parallel_camera(shift=[0.25, 0.125])):
            picture = self.shoot([camera, wall(unlit(1), 0.25, (0.125, 0.125, 0))], size=(16, 8), spp=16)
            self.assertEqual(lit_pixels(picture), [[4, 6]])
            self.assert_close(picture[4, 6], 1)

    def test_a_panorama_towards_x_reproduces_the_sky_map(self) -> None:
        texels = np.random.default_rng(1).uniform(size=(8, 16, 3))
        camera = {"camera": {"projection": "equirectangular"}, "look_at": [1, 0, 0]}
        picture = self.shoot([camera], size=(16, 8), sky={"map": self.write_image("sky.exr", texels)})
        # The mean of a bilinear look-up over one texel.
        across = 0.75 * texels + (np.roll(texels, 1, axis=1) + np.roll(texels, -1, axis=1)) / 8
        self.assert_close(picture[1:-1], 0.75 * across[1:-1] + (across[:-2] + across[2:]) / 8, 0.005)

    def directions(self, **camera: object) -> Pixels:
        """In the camera's space, through each of 8 x 8 pixels."""
        graph = node("vector_math", operation="multiply_add", a=node("position", space="world"), b=0.5, c=0.5)
        return 2 * self.shoot([{"camera": camera}], size=8, sky={"graph": graph}) - 1

    def test_a_part_of_a_panorama_spans_its_longitudes_and_latitudes(self) -> None:
        right, up, back = self.directions(projection="equirectangular", longitudes=[10, 50], latitudes=[-40, 8]).T
        x, y = pixel_centres(8)
        self.assert_close(np.degrees(np.arctan2(right, -back)).T, 30 + 20 * x, 0.1)
        self.assert_close(np.degrees(np.arcsin(up)).T, -16 + 24 * y, 0.1)

    def test_a_fisheye_follows_its_law_and_is_black_beyond_its_rim(self) -> None:
        x, y = pixel_centres(8)
        radius = np.hypot(x, y)
        laws: list[tuple[Item, Array]] = [
            ({"projection": "fisheye_equidistant"}, radius * np.radians(50)),
            ({"projection": "fisheye_equisolid"}, 2 * np.arcsin(radius * np.sin(np.radians(25)))),
            ({"projection": "fisheye_equisolid", "focal_length": 20}, 2 * np.arcsin(radius * 18 / 40)),
        ]
        for camera, angle in laws:
            seen = self.directions(fisheye_fov=100, **camera)
            expected = np.dstack([np.sin(angle) * x / radius, np.sin(angle) * y / radius, -np.cos(angle)])
            self.assert_close(seen[radius < 0.75], expected[radius < 0.75], 0.006)
            self.assert_close(seen[radius > 1.2], -1)


class Lens(SceneTest):
    def test_blades_and_a_ratio_shape_a_spot_out_of_focus(self) -> None:
        camera = perspective(aperture_radius=2, focus_distance=1, aperture_blades=4, aperture_ratio=2)
        picture = self.shoot([camera, wall(unlit(1), 0.4, (0, 0, -1))], size=16, spp=512)[..., 0]
        x, y = np.abs(pixel_centres(16))
        width, height = np.sqrt(0.5), np.sqrt(2)
        self.assert_close(picture[(x > width / 2 + 0.17) | (y > height / 2 + 0.17)], 0)
        self.assert_close(picture[(x < width / 2 - 0.15) & (y < height / 2 - 0.15)].mean(), 0.04, 0.002)

    def test_the_plane_of_focus_is_sharp_into_the_corners(self) -> None:
        camera = perspective(aperture_radius=0.3, focus_distance=1)
        picture = self.shoot([camera, wall(unlit(1), 0.25, (0.875, 0.875, 0))], size=8, spp=64)
        self.assertEqual(lit_pixels(picture), [[0, 7]])
        self.assert_close(picture[0, 7], 1)

    def test_a_spot_out_of_focus_becomes_an_even_disc_of_the_thin_lens_s_radius(self) -> None:
        # From twice the distance of focus, the cone through the lens is half as wide in the plane of focus.
        camera = perspective(aperture_radius=1.2, focus_distance=1)
        picture = self.shoot([camera, wall(unlit(1), 0.4, (0, 0, -1))], size=16, spp=512)[..., 0]
        radius, side = 0.6, 0.2
        distance = np.hypot(*pixel_centres(16))
        self.assert_close(picture[distance > radius + 0.24], 0)
        self.assert_close(picture[distance < radius - 0.24].mean(), side**2 / (np.pi * radius**2), 0.002)
        # Second moments add: the disc's, the spot's and a pixel's.
        moment = np.sum(picture * distance**2) / picture.sum()
        self.assert_close(np.sqrt(2 * (moment - side**2 / 6 - 0.125**2 / 6)), radius, 0.01)


def real_lens(**camera: object) -> Item:
    return {"camera": {"focal_length": 18} | camera, "position": [0, 0, 1]}


class RealLens(LayerTest):
    def test_the_sensor_spans_the_side_of_the_picture_that_its_fit_names(self) -> None:
        # At a distance of 1, a sensor of 36 x 27 mm behind 18 mm spans 2 x 1.5.
        cases = [("auto", (8, 4), 1), ("auto", (4, 8), 2), ("horizontal", (4, 8), 4), ("vertical", (8, 4), 1.5)]
        for fit, size, height in cases:
            with self.subTest(fit=fit, size=size):
                camera = real_lens(sensor_size=[36, 27], sensor_fit=fit)
                seen = self.layers("distance", [camera, wall(unlit(1), 9)], size=size, spp=1)["distance.Y"]
                corner = height / size[1] * (np.array(size) - 1) / 2
                self.assert_close(seen[0, 0], np.linalg.norm([*corner, 1]))
                to_ndc = np.reshape(self.spec("out.exr").getattribute("worldToNDC"), (4, 4))
                x, y, _, w = np.array([height / 2 * size[0] / size[1], height / 2, 0, 1]) @ to_ndc
                self.assert_close([x / w, y / w], [1, 0])

    def test_an_f_stop_gives_the_lens_the_focal_length_over_it_as_a_diameter(self) -> None:
        spot = wall(unlit(1), 0.4, (0, 0, -1))
        expected = self.shoot([perspective(aperture_radius=0.5), spot], size=8, spp=64)
        # 90 degrees on a sensor 24 mm high take 12 mm.
        for camera in real_lens(f_stop=0.018), perspective(f_stop=0.012):
            self.assert_close(self.shoot([camera, spot], size=8, spp=64), expected, 0.02)
        flags = "--focal-length 9 --sensor-size 1x18 --sensor-fit vertical --f-stop 0.009 --focus-distance 1"
        self.assert_close(self.shoot([perspective(fov=10), spot], size=8, spp=64, options=flags), expected, 0.02)
        flags = "--fov 90 --aperture 0.5"
        camera = real_lens(focal_length=200, f_stop=8)
        self.assert_same_bits(self.shoot([camera, spot], size=8, spp=64, options=flags), expected)

    def test_a_model_is_framed_for_the_focal_length(self) -> None:
        picture = self.shoot([slab(unlit(1), 0, 1, 1)], size=(32, 16), spp=16, options="--focal-length 18")
        by_angle = f"--fov {np.degrees(2 * np.arctan(0.5))}"
        self.assert_close(picture, self.shoot([slab(unlit(1), 0, 1, 1)], (32, 16), 16, options=by_angle), 0.07)

    def test_what_contradicts_itself_is_refused(self) -> None:
        cases = [
            ({"fov": 30, "focal_length": 50}, "", 'fov: cannot be combined with "focal_length"'),
            ({"aperture_radius": 1, "f_stop": 2}, "", 'aperture_radius: cannot be combined with "f_stop"'),
            ({"near_clip": 2, "far_clip": 1}, "", "far_clip: must be above near_clip"),
            ({"near_clip": 2}, "--far-clip 1", "must be above the near one"),
            ({}, "--fov 30 --focal-length 50", "--focal-length"),
            ({}, "--sensor-size 10x10", "give a focal length"),
            ({"projection": "orthographic"}, "--f-stop 2", "needs a perspective camera"),
        ]
        for camera, options, message in cases:
            self.write_scene([{"camera": camera}, wall(unlit(1), 1, (0, 0, -3))])
            self.assertIn(message, self.angara(f"render scene.json -o out.exr {options}", 2).stderr)


class Clipping(LayerTest):
    def test_the_planes_are_flat_and_the_aovs_agree(self) -> None:
        walls = [wall(unlit(color), 99, (0, 0, z)) for color, z in [((1, 0, 0), 0), ((0, 1, 0), -1)]]
        for near, far, color, depth in [(0.99, 1.01, (1, 0, 0), 1), (1.01, 2.01, (0, 1, 0), 2), (1.01, 1.99, 0.5, 0)]:
            camera = perspective(near_clip=near, far_clip=far)
            channels = self.layers("depth,albedo", [camera, *walls], "--depth-miss 0", sky={"color": 0.5})
            self.assert_close(self.layer(""), color)
            self.assert_close(self.layer("albedo"), color if depth else 0)
            self.assert_close(channels["Z"], depth)

    def test_a_panorama_is_clipped_by_spheres(self) -> None:
        camera = {"camera": {"projection": "equirectangular"}, "position": [0, 0, 1]}
        scene = [camera, wall(unlit(1), 99)]
        whole = self.layers("distance", scene, "--depth-miss 0", size=(32, 16), spp=1)["distance.Y"]
        cut = self.layers("distance", scene, "--depth-miss 0 --near-clip 1.5 --far-clip 3", size=(32, 16), spp=1)
        self.assert_close(cut["distance.Y"], np.where((whole > 1.5) & (whole < 3), whole, 0))
        self.assertGreater(np.count_nonzero(cut["distance.Y"]), 20)

    def test_what_is_clipped_still_casts_its_shadow(self) -> None:
        scene = [parallel_camera(near_clip=4.5), wall(WHITE), wall(unlit(0), (1, 2), (0.5, 0, 1)), sun((0, 0, 1))]
        self.assert_close(self.shoot(scene, spp=4)[..., 0], [1, 1, 0, 0])

    def test_a_medium_absorbs_only_between_the_planes(self) -> None:
        # The left half looks through it from z = 3 to z = 1. The camera starts outside it, or within.
        medium = slab(smoke(absorption=0.5), 1, 3, 2) | {"position": [-1, 0, 2]}
        for z, near, far, length in [(5, 2.5, 9, 1.5), (5, 1, 3, 1), (5, 4.5, 9, 0), (2.5, 1, 9, 0.5)]:
            camera = parallel_camera(z=z, near_clip=near, far_clip=far, shift=[-0.001, 0])
            picture = self.shoot([camera, medium], size=(4, 4), spp=4, sky=WHITE_SKY)[1:3, :, 0]
            self.assert_close(picture[:, 1], np.exp(-0.5 * length), 1e-3)
            if z == 5:
                self.assert_close(picture[:, 3], 1)

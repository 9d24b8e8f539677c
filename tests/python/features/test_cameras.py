"""Projections, the lens and its shift."""

import numpy as np
from harness import Pixels
from studio import Item, SceneTest, parallel_camera, pixel_centres, unlit, wall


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


class Lens(SceneTest):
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

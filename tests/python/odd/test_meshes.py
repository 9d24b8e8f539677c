"""Slivers, triangles without an area, numbers that are not numbers, heaps, and zero scales."""

import numpy as np
from odd import MATTE, SQUARE, OddTest
from studio import WHITE, WHITE_SKY, Array, Item, ball, parallel_camera, pixel_centres, probe, sun, unlit, wall

CAMERA = parallel_camera(1.5)
FRONT = sun((0, 0, 1))
GLOWING: Item = {"emissiveFactor": [1, 1, 1], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}


def slivers(count: int) -> Array:
    """The square, cut into strips whose edges lie at no round number."""
    edges = np.concatenate([[-1], np.sort(np.random.default_rng(1).uniform(-1, 1, count - 1)), [1]])
    strips = np.tile(SQUARE, (count, 1, 1))
    strips[..., 0] = np.where(SQUARE[:, 0] < 0, edges[:-1, None], edges[1:, None])
    return strips.reshape(-1, 3)


def rubbish() -> Array:
    """Triangles before the square that no ray can hit."""
    a, b, c = (-1, -1, 1), (1, -1, 1), (0, 1, 1)
    broken = [(a, b, (0, bad, 1)) for bad in (np.nan, np.inf, -np.inf)]
    return np.array([(a, a, a), (a, c, c), (a, (0, 0, 1), (1, 1, 1)), *broken], dtype=np.float64).reshape(-1, 3)


class Slivers(OddTest):
    def test_a_turned_wall_of_slivers_has_no_gap_and_does_not_shade_itself(self) -> None:
        turned = self.model("slivers", 2 * slivers(4000)) | {"rotation": [20, 30, 40]}
        cosine = np.cos(np.radians(20)) * np.cos(np.radians(30))
        self.assert_close(self.shoot([CAMERA, turned, FRONT], size=16, spp=16), 0.5 * cosine, 1e-3)
        self.assert_close(self.shoot([CAMERA, turned], size=16, spp=16, sky=WHITE_SKY), 0.5, 1e-3)

    def test_glowing_slivers_light_a_wall_as_the_whole_square_does(self) -> None:
        panel = self.model("panel", slivers(1000), GLOWING) | {"position": [0, 0, 1], "rotation": [180, 0, 0]}
        form_factor = 4 / np.pi / np.sqrt(2) * np.arctan(1 / np.sqrt(2))
        self.assert_mean(self.shoot([probe(0.5), wall(WHITE), panel], spp=1024, bounces=0), form_factor)


class BadNumbers(OddTest):
    def test_triangles_without_an_area_or_a_place_are_not_seen_and_cast_no_shadow(self) -> None:
        mixed = self.model("mixed", np.concatenate([rubbish(), SQUARE]))
        self.assert_close(self.shoot([CAMERA, mixed, FRONT], size=9, spp=4), 0.5)

    def test_nor_do_they_glow(self) -> None:
        glowing = self.model("rubbish", rubbish(), GLOWING | {"doubleSided": True})
        self.assert_close(self.shoot([CAMERA, wall(WHITE), glowing, FRONT], size=9, spp=4), 1)

    def test_nor_do_they_upset_the_framing(self) -> None:
        broken = SQUARE[:3] + [[0, 0, 0], [0, 0, 0], [0, np.nan, np.inf]]
        pictures = [
            self.shoot([self.model("m", corners)], size=16, spp=4, sky=WHITE_SKY)
            for corners in (SQUARE, np.concatenate([SQUARE, broken]))
        ]
        self.assertLess(pictures[0].min(), 0.51)
        self.assert_close(pictures[1], pictures[0])

    def test_normals_that_have_no_direction_give_way_to_the_faces(self) -> None:
        for bad in (np.nan, np.inf, 0, 1e-30):
            with self.subTest(bad):
                model = self.model("m", SQUARE, NORMAL=np.full((6, 3), bad))
                self.assert_close(self.shoot([CAMERA, model, FRONT], spp=4), 0.5)

    def test_normals_that_cancel_within_a_triangle_lose_no_sample(self) -> None:
        model = self.model("m", SQUARE, NORMAL=[(0, 0, 1), (0, 0, -1), (0, 0, 1)] * 2)
        self.assert_close(self.shoot([CAMERA, model, FRONT], size=9, spp=16), 0.5)

    def test_bad_uvs_and_tangents_still_find_a_texel_and_a_level_normal(self) -> None:
        material = {
            "base_color": {"texture": self.write_image("grey.exr", np.full((3, 5), 0.25))},
            "normal": {"texture": self.write_image("level.exr", np.full((3, 5, 3), (0.5, 0.5, 1)))},
            "specular": 0,
        }
        for bad in (np.nan, np.inf, 0, 3e38):
            with self.subTest(bad):
                uvs, normals = np.array([(bad, -bad), (0, bad), (-bad, 0)] * 2), [(0, 0, 1)] * 6
                model = self.model("m", SQUARE, MATTE, TEXCOORD_0=uvs, NORMAL=normals, TANGENT=np.full((6, 4), bad))
                self.assert_close(self.shoot([CAMERA, model | {"material": material}, FRONT], spp=4), 0.25)


class Heaps(OddTest):
    def test_a_hundred_thousand_coincident_triangles_look_like_one(self) -> None:
        heap = self.model("heap", np.tile(9 * SQUARE[:3] + (3, 3, 0), (100_000, 1)))
        self.assert_close(self.shoot([CAMERA, heap, FRONT], size=2, spp=4), 0.5)

    def test_so_do_ten_thousand_coincident_instances(self) -> None:
        self.assert_close(self.shoot([CAMERA, *[wall(WHITE)] * 10_000, FRONT], size=2, spp=4), 1)

    def test_triangles_of_every_size_around_one_point_make_no_tree_too_deep(self) -> None:
        # Each is nearer to the corner than the last by a fixed ratio, so that a split parts only a few from the rest.
        sizes = np.repeat(np.geomspace(1e-17, 1e17, 400), 50)
        nest = (sizes[:, None, None] * (0.1 * SQUARE[:3] + (1, 1, -1))).reshape(-1, 3)
        before = wall(WHITE, at=(0, 0, 1))
        self.assert_close(self.shoot([CAMERA, self.model("nest", nest), before, FRONT], size=2, spp=4), 1)


class ZeroScales(OddTest):
    def test_an_object_that_is_scaled_to_a_point_or_a_line_vanishes(self) -> None:
        for copies in (1, 3):
            gone = [ball(unlit(9)) | {"scale": scale, "position": [0, 0, 1]} for scale in (0, [1, 0, 0])] * copies
            self.assert_close(self.shoot([CAMERA, wall(WHITE), *gone, FRONT], size=9, spp=4), 1)

    def test_copies_that_are_hidden_by_a_zero_scale_take_no_memory(self) -> None:
        hidden = [ball(WHITE) | {"scale": 0}] * 2000
        self.assert_close(self.shoot([CAMERA, wall(WHITE), *hidden, FRONT], spp=4, options="--memory-limit 8M"), 1)

    def test_a_ball_that_is_scaled_flat_is_a_disc(self) -> None:
        disc = ball(WHITE) | {"scale": [1, 1, 0]}
        radius = np.hypot(*pixel_centres(16, 3))
        for copies in (1, 2):
            pixels = self.shoot([parallel_camera(3), *[disc] * copies, FRONT], size=16, spp=4)
            self.assert_close(pixels[radius < 0.85], 1, 1e-3)
            self.assert_close(pixels[radius > 1.15], 0)

    def test_a_camera_without_a_direction_is_an_input_error(self) -> None:
        self.write_scene([CAMERA | {"scale": 0, "name": "eye"}])
        self.assertIn('"eye"', self.angara("render scene.json -o out.exr", 2).stderr)

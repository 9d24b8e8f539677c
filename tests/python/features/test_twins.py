"""Faces that lie back to back, with a paint for each side."""

import numpy as np
from faces import SQUARE, FaceTest, cube_faces, placements, reverse, tiles, turned
from studio import WHITE, WHITE_SKY, Array, Item, parallel_camera, probe, sun, unlit, wall
from test_contacts import BELOW, THIN_GLASS
from test_solids import GLOW

ABOVE = parallel_camera(1.5)
RED: Item = WHITE | {"base_color": [0.8, 0.2, 0.1]}
BLUE: Item = WHITE | {"base_color": [0.1, 0.3, 0.6]}
LAMP: Item = {"base_color": 0, "specular": 0, "emission": 1}


class Paints(FaceTest):
    def assert_painted(self, objects: list[Item], paint: Item) -> None:
        """Under a white sky, every sample shows the paint, unless its ray meets the twin."""
        self.assert_close(self.shoot(objects, size=8, spp=16, sky=WHITE_SKY) - paint["base_color"], 0, 2e-3)

    def twins(self, front: Item, back: Item, gap: float = 0, quad: Array = SQUARE) -> list[Item]:
        """Two objects. With a positive gap, each hides the other's paint."""
        behind = reverse(quad, other_diagonal=True) + (0, 0, gap)
        return [self.model("back", (back, [behind])), self.model("front", (front, [quad]))]

    def test_each_side_shows_its_own_paint(self) -> None:
        for camera, paint in ((ABOVE, RED), (BELOW, BLUE)):
            for name, objects in placements(camera, self.twins(RED, BLUE)):
                with self.subTest(name, paint=paint):
                    self.assert_painted(objects, paint)

    def test_so_it_does_where_rounding_has_parted_the_faces_either_way(self) -> None:
        for gap in (-1e-5, 1e-6, 1e-5):
            for camera, paint in ((ABOVE, RED), (BELOW, BLUE)):
                with self.subTest(gap=gap, paint=paint):
                    self.assert_painted([camera, *self.twins(RED, BLUE, gap)], paint)

    def test_the_two_sides_may_be_cut_differently(self) -> None:
        sides = [self.model("back", (BLUE, [40 * reverse(SQUARE)])), self.model("front", (RED, tiles(32)))]
        for camera, paint in ((ABOVE, RED), (BELOW, BLUE)):
            for name, objects in placements(camera, sides):
                with self.subTest(name, paint=paint):
                    self.assert_painted(objects, paint)

    def test_a_face_that_is_really_in_front_shows_its_back(self) -> None:
        self.assert_painted([parallel_camera(1), *self.twins(RED, BLUE, 1e-3)], BLUE)

    def test_a_cube_written_with_six_digits_is_painted_on_the_outside(self) -> None:
        outside = [turned(face) for face in cube_faces(-1, 1).values()]
        cube = self.model("cube", (BLUE, [reverse(face, True) for face in outside]), (RED, outside), digits=6)
        self.assert_painted([parallel_camera(1.2), cube], RED)

    def test_vertices_may_be_stored_far_from_the_origin(self) -> None:
        centre = np.array([9000, -7000, 8000])
        quad = turned(SQUARE) + centre
        model = self.model("survey", (BLUE, [reverse(quad, True)]), (RED, [quad]))
        camera = parallel_camera(1) | {"position": (centre + turned([0, 0, 3])).tolist(), "look_at": centre.tolist()}
        self.assert_painted([camera, model], RED)

    def test_a_twin_casts_no_shadow(self) -> None:
        picture = self.shoot([ABOVE, *self.twins(WHITE, BLUE, 1e-5), sun((0, 0, 1))], spp=4)
        self.assert_close(picture, 1, 1e-3)

    def test_each_side_has_its_own_texture(self) -> None:
        front = unlit({"texture": self.write_image("front.exr", [[0.25, 0.75]]), "filter": "nearest"})
        back = unlit({"texture": self.write_image("back.exr", [[0.5]])})
        picture = self.shoot([ABOVE, *self.twins(front, back, 1e-6)], size=(2, 2), spp=16)
        self.assert_close(picture[..., 0], [[0.25, 0.75]] * 2)

    def test_a_glowing_side_does_not_light_the_other(self) -> None:
        for gap in (0, 1e-5):
            with self.subTest(gap=gap):
                self.assert_close(self.shoot([ABOVE, *self.twins(LAMP, WHITE, gap)], spp=16), 1)
                self.assert_close(self.shoot([ABOVE, *self.twins(WHITE, LAMP, gap)], spp=16), 0)

    def test_a_panel_that_glows_on_both_sides_lights_a_wall_once(self) -> None:
        form_factor = 4 / np.pi / np.sqrt(2) * np.arctan(1 / np.sqrt(2))
        for double_sided in (False, True):
            with self.subTest(double_sided=double_sided):
                glow = LAMP | {"double_sided": double_sided}
                panel = self.twins(glow, glow, 1e-6, SQUARE + (0, 0, 1))
                self.assert_mean(self.shoot([probe(0.5), wall(WHITE), *panel], spp=1024, bounces=0), form_factor)

    def test_a_translucent_pair_covers_as_much_as_one_face(self) -> None:
        veil = {"base_color": 0, "specular": 0, "alpha_mode": "blend", "opacity": 0.5}
        for name, objects in placements(ABOVE, [*self.twins(veil, veil), GLOW]):
            with self.subTest(name):
                self.assert_mean(self.shoot(objects, spp=2048), 0.5, 0.02)

    def test_a_pair_of_thin_glass_tints_once_by_the_side_that_is_seen(self) -> None:
        tinted = THIN_GLASS | {"base_color": [0.5, 1, 1], "specular": 0}
        for back in (THIN_GLASS | {"base_color": [1, 0.5, 1]}, BLUE):
            for gap in (-1e-5, 0, 1e-5):
                with self.subTest(gap=gap, back=back):
                    self.assert_mean(self.shoot([ABOVE, *self.twins(tinted, back, gap), GLOW], spp=16), [0.5, 1, 1])

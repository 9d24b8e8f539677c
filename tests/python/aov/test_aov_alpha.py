"""Shadow catchers, holdouts and glass before a hidden sky."""

import numpy as np
from layers import LayerTest
from studio import WHITE, WHITE_SKY, Item, ball, glass, lamp, parallel_camera, pixel_centres, probe, slab, sun, wall

CATCHER: Item = WHITE | {"shadow_catcher": True}


class Alpha(LayerTest):
    def test_a_hard_shadow_is_exactly_one_and_the_rest_of_the_catcher_exactly_nothing(self) -> None:
        scene = [parallel_camera(z=0.5), wall(CATCHER, 9), wall(WHITE, 1, (0, 0, 1)), sun((0, 0, 1))]
        layers = self.layers("", scene, "--transparent")
        x, y = pixel_centres(8)
        self.assert_close(layers["A"], np.maximum(abs(x), abs(y)) < 0.5, 0)
        self.assert_close(self.layer(""), 0, 0)

    def test_a_catcher_alone_is_exactly_clear_under_any_light(self) -> None:
        lights = [sun((1, 0, 1), angle=5), lamp("sphere", (0, 1, 3)), lamp("point", (1, 1, 1))]
        for sky in (WHITE_SKY, {"daylight": {}}):
            layers = self.layers("", [parallel_camera(), wall(CATCHER, 1.3), *lights], "--transparent", spp=37, sky=sky)
            self.assert_close(layers["A"], 0, 0)

    def test_a_ball_shades_a_uniform_sky_by_its_form_factor(self) -> None:
        over = ball(WHITE, 1, 128) | {"position": [0, 0, 2]}
        layers = self.layers("", [probe(0.5), wall(CATCHER), over], "--transparent", spp=256, sky=WHITE_SKY)
        self.assert_close(layers["A"].mean(), (1 / 2) ** 2, 0.005)

    def test_catchers_and_holdouts_light_the_model_as_ordinary_surfaces_do(self) -> None:
        for hole in (CATCHER, WHITE | {"holdout": True}):
            # The sun comes from behind the card, and lights a floor that fills all but 1/2000 of the card's view.
            floor = wall(hole | {"base_color": 0.5}, 80, (0, 0, 1))
            layers = self.layers("", [probe(0.5), wall(WHITE, 0.01), floor, sun((0, 0, -1))], "--transparent")
            self.assert_mean(self.layer(""), 0.5)
            self.assert_close(layers["A"], 1, 0)

    def test_a_holdout_cuts_a_hole_in_what_lies_behind(self) -> None:
        scene = [parallel_camera(), wall(WHITE, 9), wall({"holdout": True, "emission": 1}, 1, (0, 0, 1))]
        layers = self.layers("", scene, "--transparent", sky=WHITE_SKY)
        x, y = pixel_centres(8)
        hole = np.maximum(abs(x), abs(y)) < 0.5
        self.assert_close(layers["A"], ~hole, 0)
        self.assert_close(self.layer("")[hole], 0, 0)

    def test_a_closed_room_is_exactly_opaque(self) -> None:
        room = [{"camera": {"fov": 120}}, slab(WHITE, -1, 1, 2), lamp("point", (0, 0.5, 0))]
        self.assert_close(self.layers("direct", room, "--transparent", size=32, sky=WHITE_SKY)["A"], 1, 0)

    def test_glass_is_opaque_and_shows_the_hidden_sky(self) -> None:
        layers = self.layers("", [probe(), slab(glass(1.5), 0, 1)], "--transparent", sky=WHITE_SKY)
        self.assert_close(layers["A"], 1, 0)
        self.assert_mean(self.layer(""), 1)

    def test_the_ground_lies_under_the_model_and_catches_its_shadow(self) -> None:
        above = parallel_camera(8) | {"position": [0, 5, 0], "look_at": [0, 0, 0], "up": [0, 0, -1]}
        scene = [above, slab(WHITE, -1, 1, 2), sun((1, 1, 0))]
        layers = self.layers("depth", scene, "--ground shadow -o out.jpg")
        x, z = pixel_centres(8, 8)
        self.assert_close(layers["A"], (abs(z) < 1) & (x > -3) & (x < 1), 0.07)
        self.assert_close(layers["A"][abs(z) > 1], 0, 0)
        self.assert_close(layers["Z"][0], 6, 0.001)
        self.assert_close(self.pixels("out.jpg")[0], 1, 0.05)

    def test_a_camera_below_the_model_gets_no_ground(self) -> None:
        below = parallel_camera(1) | {"position": [0, -5, 0], "look_at": [0, 0, 0], "up": [0, 0, 1]}
        self.assert_close(self.layers("", [below, slab(WHITE, -1, 1, 2)], "--ground shadow")["A"], 1, 0)
        self.assertIn("there is no ground", self.log)

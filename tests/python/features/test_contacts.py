"""Glass that touches a table, a liquid or other glass."""

import numpy as np
from faces import SQUARE, FaceTest, cube_faces, placements, reverse, tiles
from studio import WHITE, WHITE_SKY, Item, glass, parallel_camera, slab, smoke, sun, unlit, wall
from test_solids import GLOW, transmittance

ABOVE = parallel_camera(0.5)
BELOW: Item = ABOVE | {"position": [0, 0, -5], "rotation": [180, 0, 0]}
THIN_GLASS: Item = {"base_color": 1, "roughness": 0, "transmission": 1}


def block(material: Item, low: float, high: float) -> Item:
    return slab(material, low, high, width=3)


class OnATable(FaceTest):
    def test_no_light_is_lost_under_glass_on_a_white_table(self) -> None:
        camera = {"camera": {"fov": 30}, "position": [3, 2, 4], "look_at": [0, 0, 0]}
        cellar = wall({"base_color": 0, "specular": 0}, 8, (0, 0, -0.1))
        for name, objects in placements(camera, [slab(glass(1.5), 0, 1, width=1.5), wall(WHITE, 100), cellar]):
            with self.subTest(name):
                self.assert_mean(self.shoot(objects, size=8, spp=128, sky=WHITE_SKY), 1, 0.02)

    def test_nor_under_a_wide_slab_on_tiny_tiles(self) -> None:
        floor = self.model("floor", (WHITE, tiles(96)))
        for name, objects in placements(ABOVE, [slab(glass(1.5), 0, 0.5, width=2), floor]):
            with self.subTest(name):
                self.assert_mean(self.shoot(objects, spp=512, sky=WHITE_SKY), 1, 0.02)

    def test_the_table_shows_through_the_glass_whichever_way_it_faces(self) -> None:
        # An unlit surface within glass is darker by the square of the index.
        for facing in (90, -90):
            table = wall(unlit(1), 100) | {"rotation": [facing, 0, 0]}
            for name, objects in placements(ABOVE, [block(glass(1.5), 0, 1), table]):
                with self.subTest(name, facing=facing):
                    self.assert_mean(self.shoot(objects), 0.96 / 1.5**2, 0.01)

    def test_so_it_does_at_any_size_and_on_a_vast_floor(self) -> None:
        for scale, floor in ((1e-3, 10), (1e3, 10), (0.01, 1e4)):
            with self.subTest(scale=scale):
                camera = {"camera": {"fov": 5}, "position": [0, 0, 5]}
                children = [camera, block(glass(1.5), 0, 1), wall(unlit(1), floor)]
                group = {"scale": scale, "rotation": [10, 20, 30], "children": children}
                self.assert_mean(self.shoot([group]), 0.96 / 1.5**2, 0.01)

    def test_from_below_the_table_hides_the_glass(self) -> None:
        for kind, material in (("solid", glass(1.5)), ("thin", THIN_GLASS)):
            for name, objects in placements(BELOW, [block(material, 0, 1), wall(unlit(0.25), 100)]):
                with self.subTest(name, kind=kind):
                    self.assert_close(self.shoot(objects, spp=16, sky=WHITE_SKY), 0.25)

    def test_a_gap_that_was_meant_stays(self) -> None:
        self.assert_mean(self.shoot([ABOVE, block(glass(1.5), 1e-3, 1), wall(unlit(1), 4)]), transmittance(1, 1.5, 1))


class OnGlass(FaceTest):
    def test_flush_solids_meet_in_one_interface_whatever_their_priorities(self) -> None:
        for upper, lower in ((0, 0), (1, 0), (0, 1)):
            pile = [block(glass(2.4, upper), 1, 2), block(glass(1.5, lower), 0, 1), GLOW]
            for name, objects in placements(ABOVE, pile):
                with self.subTest(name, priorities=(upper, lower)):
                    self.assert_mean(self.shoot(objects, spp=512), transmittance(1, 2.4, 1.5, 1))

    def test_each_absorbs_over_its_own_depth(self) -> None:
        pile = [block(glass(1.5, absorption=[1, 0, 0]), 1, 2), block(glass(1.5, absorption=[0, 2, 0]), 0, 1), GLOW]
        for name, objects in placements(ABOVE, pile):
            with self.subTest(name):
                self.assert_mean(self.shoot(objects), transmittance(1, 1.5, 1) * np.exp([-1, -2, 0]))

    def test_blocks_of_one_material_become_one(self) -> None:
        pile = [self.model(f"block{i}", (glass(2), list(cube_faces(i, i + 1).values()))) for i in range(3)]
        for name, objects in placements(ABOVE, [*pile, GLOW]):
            with self.subTest(name):
                self.assert_mean(self.shoot(objects, spp=512), transmittance(1, 2, 1))

    def test_a_solid_may_be_let_into_the_face_of_another(self) -> None:
        inlay = [slab(glass(1.3, priority=1), 1, 2, width=1), block(glass(2.4), 0, 2), GLOW]
        for name, objects in placements(ABOVE, inlay):
            with self.subTest(name):
                self.assert_mean(self.shoot(objects, spp=512), transmittance(1, 1.3, 2.4, 1))

    def test_smoke_may_rest_on_glass(self) -> None:
        pile = [block(smoke(absorption=0.5), 1, 2), block(glass(1.5), 0, 1), GLOW]
        for name, objects in placements(ABOVE, pile):
            with self.subTest(name):
                self.assert_mean(self.shoot(objects), transmittance(1, 1.5, 1) * np.exp(-0.5))

    def test_a_full_tumbler_on_a_white_table_vanishes_in_a_white_sky(self) -> None:
        def lathe(material: Item, profile: list[tuple[float, float]]) -> Item:
            return {"shape": {"type": "lathe", "profile": profile, "segments": 24}, "material": material}

        tumbler = lathe(glass(1.5), [(0, 0), (1, 0), (1, 2), (0.8, 2), (0.8, 0.3), (0, 0.3)])
        water = lathe(glass(1.33), [(0, 0.3), (0.8, 0.3), (0.8, 1.5), (0, 1.5)])
        table = {"shape": {"type": "plane", "size": 50}, "material": WHITE}
        camera = {"camera": {"fov": 20}, "position": [0, 3, 5], "look_at": [0, 0.8, 0]}
        for name, objects in placements(camera, [water, tumbler, table]):
            with self.subTest(name):
                self.assert_mean(self.shoot(objects, size=8, spp=128, sky=WHITE_SKY), 1, 0.02)

    def test_a_solid_without_thickness_is_a_thin_sheet(self) -> None:
        pane = self.model("pane", (glass(1.5, absorption=9), [SQUARE, reverse(SQUARE, True)]))
        expected = self.shoot([ABOVE, wall(THIN_GLASS), GLOW]).mean()
        for name, objects in placements(ABOVE, [pane, GLOW]):
            with self.subTest(name):
                self.assert_mean(self.shoot(objects), expected)


class Edges(FaceTest):
    def test_no_sunlight_gets_under_the_walls_of_a_box_that_stands_on_the_floor(self) -> None:
        # The camera sees the foot of a wall from within, magnified so far that the seam fills the picture.
        camera = parallel_camera(2e-4) | {"position": [0.9, 0, 0.1], "look_at": [1, 0, 0]}
        scene = [camera, slab(WHITE, 0, 2, width=2), wall(WHITE, 4), sun((1, 0, 1))]
        picture = self.shoot(scene, size=16, spp=16, bounces=2)
        # Rounding alone lets a ray in a hundred through, and a tolerance of a hundred-thousandth one in ten.
        self.assertLess(picture.mean(), 0.01)

    def test_the_bits_do_not_depend_on_what_else_is_in_the_tree(self) -> None:
        pile = [block(glass(2.4), 1, 2), block(glass(1.5), 0, 1), wall(WHITE | {"base_color": 0.5}, 100)]
        scene = dict(placements(ABOVE, pile))["tilted"]
        hidden = [slab(WHITE, -3 - i, -2.5 - i, width=0.5 + 0.01 * i) | {"name": f"z{i}"} for i in range(9)]
        crowded = [scene[0] | {"children": scene[0]["children"] + hidden}]
        self.assert_same_bits(self.shoot(crowded, sky=WHITE_SKY), self.shoot(scene, sky=WHITE_SKY))

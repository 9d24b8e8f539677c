"""Closed solids whose faces have several materials."""

import numpy as np
from faces import FaceTest, cube_faces, placements
from studio import WHITE, WHITE_SKY, Item, glass, parallel_camera, probe, unlit
from test_contacts import ABOVE, THIN_GLASS
from test_solids import GLOW, transmittance

AMBER = glass(1.5, absorption=[0, 0.25, 0.5])
# The cube is 2 deep. Light that is reflected within it adds less than 0.2%.
THROUGH_AMBER = transmittance(1, 1.5, 1) * np.exp([0, -0.5, -1])


class Shells(FaceTest):
    def cube(self, rest: Item, apart: bool = False, **materials: Item) -> list[Item]:
        """`top`, `bottom` and `sides` may have materials of their own. With `apart`, each is an object too."""
        faces = cube_faces()
        groups = {"top": ["+z"], "bottom": ["-z"], "sides": ["+x", "-x", "+y", "-y"]}
        parts = {name: (materials.get(name, rest), [faces[face] for face in group]) for name, group in groups.items()}
        if apart:
            return [self.model(name, part) for name, part in parts.items()]
        return [self.model("cube", *parts.values())]

    def test_a_path_leaves_the_medium_through_a_face_of_another_material(self) -> None:
        for apart in (False, True):
            cube = self.cube(AMBER, apart, bottom=AMBER | {"roughness": 0.01})
            for name, objects in placements(ABOVE, [*cube, GLOW]):
                with self.subTest(name, apart=apart):
                    self.assert_mean(self.shoot(objects), THROUGH_AMBER)

    def test_each_face_tints_with_its_own_colour(self) -> None:
        cube = self.cube(AMBER, top=AMBER | {"base_color": [0.5, 1, 1]}, bottom=AMBER | {"base_color": [1, 1, 0.25]})
        self.assert_mean(self.shoot([ABOVE, *cube, GLOW]), THROUGH_AMBER * [0.5, 1, 0.25])

    def test_the_material_with_the_most_area_fills_it(self) -> None:
        for face in ("top", "bottom"):
            for other in (glass(2.4, absorption=3), THIN_GLASS):
                with self.subTest(face, other=other):
                    self.assert_mean(
                        self.shoot([ABOVE, *self.cube(AMBER, False, **{face: other}), GLOW]), THROUGH_AMBER
                    )

    def test_an_opaque_label_may_be_all_that_joins_two_ends(self) -> None:
        for apart in (False, True):
            with self.subTest(apart=apart):
                cube = self.cube(AMBER, apart, sides=WHITE, bottom=AMBER | {"roughness": 0.01})
                self.assert_mean(self.shoot([ABOVE, *cube, GLOW]), THROUGH_AMBER)

    def test_with_a_frosted_face_and_a_white_cap_it_vanishes_in_a_white_sky(self) -> None:
        camera = parallel_camera(1.5) | {"position": [4, 3, 3], "look_at": [0, 0, 1]}
        cube = self.cube(glass(1.5), top=WHITE, bottom=glass(1.3) | {"roughness": 0.4})
        self.assert_mean(self.shoot([camera, *cube], size=8, sky=WHITE_SKY), 1, 0.02)

    def test_the_same_material_keeps_its_own_medium_in_another_solid(self) -> None:
        green = glass(1.5, absorption=[0.5, 0, 0.5])
        mixed = self.cube(AMBER, bottom=green)[0] | {"position": [5, 0, 0]}
        whole = self.model("whole", (green, list(cube_faces().values())))
        self.assert_mean(self.shoot([ABOVE, mixed, whole, GLOW]), transmittance(1, 1.5, 1) * np.exp([-1, 0, -1]))

    def test_the_camera_may_be_inside_one_that_is_mostly_opaque(self) -> None:
        for apart in (False, True):
            with self.subTest(apart=apart):
                tank = self.cube(unlit(1), apart, top=AMBER)
                self.assert_mean(self.shoot([probe(1), *tank], spp=4), np.exp([0, -0.25, -0.5]), 1e-3)

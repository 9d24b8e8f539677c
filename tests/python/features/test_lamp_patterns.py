"""Lamps' temperature, IES profile, texture, spread and visibility. Figures "of Cycles" are from Blender 5.0.1."""

import numpy as np
from ies_files import BOTH_SIDES, ies_text
from studio import WHITE, SceneTest, glass, lamp, parallel_camera, pixel_centres, probe, slab, sun, wall

MIRROR = {"base_color": 1, "metallic": 1, "roughness": 0}
ABOVE = {"position": [0, 0, 1]}


class PatternTest(SceneTest):
    def floor(self, *objects, material=WHITE, **options):
        return self.shoot([probe(0.1), wall(material, 0.01), *objects], **{"bounces": 0} | options)


class Temperature(PatternTest):
    def test_a_temperature_gives_the_colour_of_cycles(self):
        colours = {1900: (2.6386, 0.6136, 0), 2700: (1.9351, 0.8035, 0.1917), 20000: (0.8263, 0.9945, 1.5663)}
        for kelvin, colour in colours.items():
            self.assert_mean(self.floor(sun([0, 0, 1], temperature=kelvin), spp=1), colour, 0.005)
        point = lamp("point", [0, 0, 1], temperature=6500, color=[1, 2, 3], intensity=np.pi)
        self.assert_mean(self.floor(point, spp=1), np.array([1.0426, 0.9841, 1.0353]) * [1, 2, 3], 0.005)


class Profiles(PatternTest):
    def intensities(self, text, placement=ABOVE, **light):
        """Towards the points of the floor from (-1, 1) to (1, -1), for a lamp at (0, 0, 1)."""
        (self.folder / "lamp.ies").write_text(text)
        x, y = pixel_centres(33, 33 / 16)
        item = {"light": {"type": "point", "ies": "lamp.ies", "ies_in_candela": True} | light} | placement
        picture = self.shoot([parallel_camera(33 / 16, 0.1), wall(WHITE, 3), item], 33, 16, 0)
        return (picture[..., 0] * np.pi * (1 + x * x + y * y) ** 1.5)[::16, ::16]

    def test_type_c_turns_counter_clockwise_from_x(self):
        text = ies_text(lambda v, h: v * (1 + h % 360 / 90), horizontal=range(0, 361, 15))
        for radius in 0, 0.01:
            found = self.intensities(text, radius=radius)
            self.assert_close(found[[0, 1, 2, 0], [1, 0, 1, 2]], [90, 135, 180, 1.5 * 54.74], 1)

    def test_the_documented_matrices_give_the_pictures_of_cycles(self):
        type_c = ies_text(lambda v, h: h, horizontal=range(0, 361, 15))
        type_b = ies_text(lambda v, h: 200 + v + h / 2, BOTH_SIDES, BOTH_SIDES, 2)
        type_a = ies_text(lambda v, h: 200 + v + h / 2, BOTH_SIDES, BOTH_SIDES, 3)
        cases = [
            (type_c, [[0, -1, 0, 0], [-1, 0, 0, 0], [0, 0, 1, 1]], np.s_[:2, ::2], [[135, 225], [90, 270]]),
            (type_b, [[0, 0, 1, 0], [0, 1, 0, 0], [1, 0, 0, 1]], np.s_[:, 0], [227.4, 177.5, 137.4]),
            (type_a, [[-1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 1]], np.s_[0], [187.2, 155, 142.2]),
        ]
        for text, matrix, part, of_cycles in cases:
            self.assert_close(self.intensities(text, {"matrix": matrix})[part], of_cycles, 1.5)

    def test_by_default_its_peak_is_1_and_a_spots_cone_and_a_spheres_area_apply(self):
        (self.folder / "lamp.ies").write_text(ies_text(lambda v, h: 900 - 10 * v, range(0, 91, 10)))
        inner, outer, angle = np.cos(np.radians([20, 60, 45]))
        cases = [
            ({"type": "point"}, 1),
            ({"type": "spot", "inner_angle": 20, "outer_angle": 60}, ((angle - outer) / (inner - outer)) ** 2),
            ({"type": "sphere", "radius": 0.1}, np.pi * 0.01),
        ]
        for light, factor in cases:
            picture = self.floor({"light": light | {"ies": "lamp.ies"}, "position": [1, 0, 1]})
            self.assert_mean(picture, 0.5 * factor / np.sqrt(8) / np.pi)

    def test_many_narrow_beams_add_up_and_a_bright_one_fits_the_film(self):
        (self.folder / "lamp.ies").write_text(ies_text(lambda v, h: 1e9 * max(1 - v / 30, 0)))
        places = np.random.default_rng(1).uniform([-3, -3, 1], [3, 3, 3], size=(200, 3))
        light = {"type": "point", "ies": "lamp.ies", "ies_in_candela": True}
        picture = self.floor(*({"light": light, "position": place} for place in places.tolist()), spp=1024)
        distances = np.linalg.norm(places, axis=1)
        shares = np.maximum(1 - np.degrees(np.arccos(places[:, 2] / distances)) / 30, 0)
        self.assert_mean(picture, 1e9 * np.sum(shares * places[:, 2] / distances**3) / np.pi, 0.02)
        self.assertNotIn("warning", self.log)

    def test_the_file_is_confined_protected_and_part_of_a_checkpoint(self):
        (self.folder / "inner").mkdir()
        (self.folder / "lamp.ies").write_text(ies_text(lambda v, h: 1 + v))
        self.write_scene([probe(), wall(WHITE), lamp("point", [0, 0, 1], ies="lamp.ies")])
        render = "render scene.json -o out.exr --size 2x2 --spp 1"
        self.assertIn("lamp.ies", self.angara(f"{render} --checkpoint lamp.ies", status=2).stderr)
        self.angara(f"{render} --checkpoint a.film")
        (self.folder / "lamp.ies").write_text(ies_text(lambda v, h: 2 + v))
        self.assertIn("scene", self.angara(f"{render} --checkpoint a.film --resume", status=2).stderr)
        (self.folder / "lamp.ies").write_text("TILT=NONE\n1 -1 1 2")
        self.assertRegex(self.angara(render, status=2).stderr, "lamp.ies: it ends before the number of horizontal")

        self.write_scene([probe(), lamp("point", [0, 0, 1], ies="../lamp.ies")])
        (self.folder / "scene.json").rename(self.folder / "inner/scene.json")
        self.assertIn("confined", self.angara("info inner/scene.json --confine inner", status=2).stderr)


class Textures(PatternTest):
    def test_a_mirror_shows_the_texture_with_x_to_its_right_and_y_to_its_top(self):
        texels = np.kron([[(1, 0, 0), (0, 1, 0)], [(0, 0, 1), (0.5, 0.5, 0.5)]], np.ones((4, 4, 1)))
        for name, grey in ("a.exr", 0.5), ("a.png", 0.2159):
            light = {"type": "rectangle", "size": 2, "color": [1, 2, 3], "texture": self.write_image(name, texels)}
            picture = self.shoot([parallel_camera(2, 0.5), wall(MIRROR), {"light": light} | ABOVE], 4, 4, 0)
            expected = np.array([[(1, 0, 0), (0, 1, 0)], [(0, 0, 1), (grey,) * 3]]) * [1, 2, 3]
            self.assert_close(picture[::3, ::3], expected, 0.01)

    def test_each_part_of_the_texture_lights_the_floor_by_its_form_factor(self):
        name = self.write_image("a.exr", np.kron([[(1, 0, 1), (0, 1, 1)]], np.ones((1, 64, 1))))
        x, y = pixel_centres(500)
        for kind, height in ("rectangle", 1), ("disc", 0.5), ("disc", 3), ("rectangle", 30):
            light = {"type": kind, "texture": name} | ({"size": 2} if kind == "rectangle" else {"radius": 1})
            share = height**2 / ((x + 0.5) ** 2 + y**2 + height**2) ** 2 * 4 / np.pi
            share *= (x * x + y * y < 1) | (kind == "rectangle")
            expected = [(share * (x < 0)).mean(), (share * (x > 0)).mean(), share.mean()]
            self.assert_mean(self.floor({"light": light, "position": [0.5, 0, height]}), expected, 0.02)


class Spread(PatternTest):
    def test_it_gives_the_light_of_cycles(self):
        of_cycles = {120: [0.4758, 0.4486, 0.3733, 0.2718, 0.1759], 60: [0.9715, 0.8939, 0.6557, 0.329, 0.0926]}
        for spread, row in (of_cycles | {0: [1, 1, 1, 0, 0]}).items():
            panel = {"light": {"type": "rectangle", "spread": spread}} | ABOVE
            picture = self.shoot([parallel_camera(0.2, 0.5), wall(WHITE), panel], (9, 1), 16384, 0)
            self.assert_close(picture[0, 4:, 0], row, 0.005)

    def test_it_keeps_the_power_of_a_sheared_disc_also_through_glass(self):
        matrix = [[1, 0.4, 0, 0], [0, 0.6, 0, 0], [0, 0, 1, 1]]
        pane = slab(glass(1.5), 0.6, 0.8)
        # Each face reflects 4%.
        for spread, between, passed in (50, [], 1), (3, [], 1), (20, [pane], 0.96 / 1.04):
            disc = {"light": {"type": "disc", "spread": spread}, "matrix": matrix}
            floor = wall({"base_color": 0.01, "specular": 0}, 3)
            picture = self.shoot([parallel_camera(2.4, 0.5), floor, disc, *between], 32, 64, 8)
            self.assert_mean(picture * 2.4**2, 0.01 * passed * 0.6 * np.pi / 4, 0.02)

    def test_a_prism_bends_all_of_its_light_out_of_the_beam(self):
        # The beam enters head-on, which reflects 4%, and leaves a face at 30 degrees, which reflects 5.5%.
        low, high = 3 - 0.3 * np.tan(np.pi / 6), 3.5
        section = [(-0.3, low), (0.3, 6 - low), (0.3, high), (-0.3, high)]
        faces = [[0, 1, 2, 3], [7, 6, 5, 4], [0, 4, 5, 1], [1, 5, 6, 2], [2, 6, 7, 3], [3, 7, 4, 0]]
        corners = [[x, y, z] for y in (-0.3, 0.3) for x, z in section]
        triangles = [[face[0], face[i], face[i + 1]] for face in faces for i in (1, 2)]
        prism = {"shape": {"type": "mesh", "positions": corners, "triangles": triangles}, "material": glass(1.5)}
        panel = {"light": {"type": "rectangle", "size": 0.1, "spread": 4}, "position": [0, 0, 4]}
        camera = parallel_camera(0.6, 0.5) | {"position": [-1, 0, 0.5]}
        picture = self.shoot([camera, wall(WHITE, 4), prism, panel], 16, 1024, 0)
        self.assert_mean(picture * 0.6**2, 0.96 * 0.945 * 0.1**2, 0.08)
        # The spot's middle has 0.3, and one ray that found the lamp by chance would bring 2.
        self.assertLess(picture.max(), 0.5)

    def test_a_narrow_one_has_little_noise(self):
        picture = self.floor({"light": {"type": "rectangle", "spread": 0.5}} | ABOVE, spp=64)
        self.assert_close(picture, 1, 0.1)


class Visibility(PatternTest):
    def test_diffuse_and_glossy_reflection_can_each_be_left_unlit(self):
        plastic = {"base_color": 0.2, "roughness": 0.4}
        for kind, size in ("point", {}), ("disc", {"radius": 0.5}), ("sun", {"angle": 30}):

            def lit(material, kind=kind, size=size, **visibility):
                return self.floor(lamp(kind, [0, 0, 1], **size, **visibility), material=material)

            self.assert_mean(lit(WHITE, visible_to_diffuse=False), 0)
            self.assert_mean(lit(MIRROR | {"roughness": 0.4}, visible_to_glossy=False), 0)
            glossy = lit(plastic, visible_to_diffuse=False)
            self.assert_mean(glossy, lit(plastic | {"base_color": 0}).mean(), 0.02)
            self.assert_mean(glossy + lit(plastic, visible_to_glossy=False), lit(plastic).mean())

    def test_mirrors_and_glass_show_only_the_lamps_that_allow_it(self):
        for hidden, mirrored, through in ("diffuse", 1, 1), ("glossy", 0, 1), ("transmission", 1, 0):
            disc = {"type": "disc", f"visible_to_{hidden}": False}
            self.assert_mean(self.floor({"light": disc} | ABOVE, material=MIRROR, spp=4), mirrored)
            below = {"light": disc, "position": [0, 0, -1], "rotation": [180, 0, 0]}
            picture = self.shoot([probe(), slab(glass(1.5), 0, 0.1), below], bounces=8)
            self.assert_mean(picture, through * 0.96 / 1.04, 0.02)

    def test_a_light_without_shadows_shines_through_walls_and_glass(self):
        cases = [("point", {}, 1 / np.pi), ("disc", {"radius": 2}, 4 / 5), ("sun", {"angle": 40}, 1 / np.pi)]
        for between in [], [slab({"base_color": 0, "specular": 0}, 0.4, 0.5)], [slab(glass(1.5), 0.4, 0.5)]:
            for kind, size, expected in cases:
                self.assert_mean(self.floor(lamp(kind, [0, 0, 1], casts_shadows=False, **size), *between), expected)

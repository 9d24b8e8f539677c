"""Decals. Most surfaces here are unlit, so a picture shows their base colour."""

import json

import numpy as np
import OpenImageIO as oiio
from harness import Gltf
from studio import WHITE_SKY, SceneTest, add_square, glass, node, parallel_camera, slab, unlit, wall

RED, GREEN, BLUE, GREY = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0.5, 0.5, 0.5)
# What the decal leaves of a grey surface.
QUARTERS = np.array([[RED, GREEN], [BLUE, GREY]])
CAMERA = parallel_camera()
BEHIND = CAMERA | {"position": [0, 0, -5], "look_at": [0, 0, 0]}
BOARD = wall(unlit(0.5), 4) | {"name": "board"}


def decal(target="board", **keys):
    return {"object": target, "image": "logo.png", "position": [0, 0, 3], "look_at": [0, 0, 0], "width": 2} | keys


class Decals(SceneTest):
    def setUp(self):
        super().setUp()
        texels = np.array([[(*RED, 1), (*GREEN, 1)], [(*BLUE, 1), (0, 0, 0, 0)]], np.float32)
        self.write_rgba("logo.png", texels.repeat(256, axis=0).repeat(256, axis=1))

    def write_rgba(self, name, texels):
        self.assertTrue(oiio.ImageBuf(np.ascontiguousarray(texels, np.float32)).write(str(self.folder / name)))

    def quarters(self, objects, decals, **scene):
        """The middle of each quarter of the picture."""
        return self.shoot(objects, 6, 4, decals=decals, **scene)[1::3, 1::3]

    def test_the_image_lands_upright_with_its_alpha_and_turns_counter_clockwise(self):
        self.assert_close(self.quarters([CAMERA, BOARD], [decal()]), QUARTERS)
        self.assert_close(self.quarters([CAMERA, BOARD], [decal(rotation=90)]), np.rot90(QUARTERS))
        self.assert_close(
            self.quarters([CAMERA, BOARD], [decal(up=[1, 0, 0], opacity=0.5)]), np.rot90(QUARTERS, -1) / 2 + 0.25
        )

    def test_it_has_its_width_and_the_images_aspect_and_slanting_rays_stretch_it(self):
        self.write_image("strip.png", np.ones((2, 4)))
        strip = decal(image="strip.png", width=0.5, position=[3 * np.sqrt(3), 0, 3])
        expected = np.full((16, 16), 0.5)
        expected[7:9, 4:12] = 1
        self.assert_close(self.shoot([CAMERA, BOARD], 16, 4, decals=[strip])[..., 0], expected)

    def test_transparent_black_texels_draw_no_outline(self):
        self.write_rgba("edge.png", [[(1, 1, 1, 1), (0, 0, 0, 0)]])
        white = BOARD | {"material": unlit(1)}
        self.assert_close(self.shoot([CAMERA, white], 8, 4, decals=[decal(image="edge.png")]), 1)

    def test_it_shows_neither_on_the_back_of_a_sheet_nor_on_a_far_wall(self):
        self.assert_close(self.quarters([BEHIND, BOARD], [decal()]), 0.5)
        # It does where it comes from behind.
        self.assert_close(self.quarters([BEHIND, BOARD], [decal(position=[0, 0, -3])]), QUARTERS)
        # The near wall hides the left half of the far one from the projector. The camera is between them.
        mug = {"name": "mug", "children": [BOARD, wall(unlit(0.5), [2, 4], [-1, 0, 1])]}
        self.assert_close(self.quarters([parallel_camera(z=0.5), mug], [decal("mug")]), [[GREY, GREEN], [GREY, GREY]])
        self.assert_close(self.quarters([CAMERA, mug], [decal("mug")]), QUARTERS)
        self.assert_close(self.quarters([CAMERA, mug], [decal("mug", depth=2.5)]), [[RED, GREY], [BLUE, GREY]])

    def test_a_ball_is_printed_without_holes_up_to_its_outline(self):
        self.write_image("white.png", [[1]])
        ball = {"name": "ball", "shape": {"type": "sphere", "radius": 1}, "material": unlit(0), "rotation": [20, 30, 0]}
        printed = self.shoot([CAMERA, ball], 32, 16, decals=[decal("ball", image="white.png")])
        self.assert_close(printed, self.shoot([CAMERA, ball | {"material": unlit(1)}], 32, 16), 0.13)
        self.assert_close(printed[5:-5, 5:-5], 1)
        self.assertEqual(self.shoot([BEHIND, ball], 32, 16, decals=[decal("ball", image="white.png")]).max(), 0)

    def test_later_decals_lie_over_earlier_ones_and_over_textures_and_graphs(self):
        self.write_image("white.png", [[1]])
        veil = decal(image="white.png", opacity=0.5)
        texture = {"texture": "white.png", "factor": 0.25, "offset": 0.25}
        for color in (texture, node("checker", a=0.5, b=0.5)):
            board = BOARD | {"material": unlit(color)}
            self.assert_close(self.quarters([CAMERA, board], [decal(), veil]), QUARTERS / 2 + 0.5)

    def test_a_mix_of_surfaces_is_printed_on(self):
        paints = {key: node("principled", base_color=grey, specular=0) for key, grey in (("a", 0.25), ("b", 0.75))}
        board = BOARD | {"material": {"surface": node("mix_surface", **paints)}}
        pixels = self.shoot([CAMERA, board], 6, 64, sky=WHITE_SKY, decals=[decal()])
        self.assert_close(pixels[1::3, 1::3], QUARTERS, 0.03)

    def test_a_part_takes_64_decals_and_a_scene_4096(self):
        # Most of their rays pass beside the board, which makes them quick.
        aside = decal(width=100, position=[0, 50.5, 3], look_at=[0, 50.5, 0])
        self.assert_close(self.quarters([CAMERA, BOARD], [aside] * 63 + [decal()])[1], QUARTERS[1])
        for count, message in ((65, 'more than 64 decals land on one part of "/board"'), (4097, "has 4097 decals")):
            self.write_scene([CAMERA, BOARD], decals=[aside] * count)
            self.assertIn(message, self.angara("render scene.json -o out.exr", 2).stderr)

    def test_vertex_colours_tint_the_surface_and_not_the_print(self):
        gltf = Gltf()
        add_square(gltf, {"extensions": {"KHR_materials_unlit": {}}}, COLOR_0=[GREY] * 4)
        self.write(gltf)
        self.assert_close(self.quarters([CAMERA, {"name": "board", "model": "scene.gltf"}], [decal()]), QUARTERS)

    def test_a_print_on_glass_or_metal_is_opaque_paint(self):
        for material in (glass(1.5), {"base_color": 1, "metallic": 1, "roughness": 0}):
            block = slab(material | {"specular": 0}, -1, 0, 4) | {"name": "board"}
            pixels = self.shoot([CAMERA, block, wall(unlit(0), 50, [0, 0, -2])], 6, 64, sky=WHITE_SKY, decals=[decal()])
            self.assert_close(pixels[1, 1], RED, 0.05)
            self.assert_close(pixels[4, 4], material.get("metallic", 0), 0.05)

    def test_it_moves_with_its_object_and_leaves_a_twin_and_all_ids_alone(self):
        twins = [CAMERA, BOARD | {"position": [10, 0, 0]}, BOARD | {"name": "twin", "position": [0, 0, -1]}]
        placed = [decal(position=[10, 0, 3], look_at=[10, 0, 0])]
        self.assert_close(self.quarters(twins, placed), 0.5)
        moved = {"objects": {"/board": {"position": [0, 0, 0], "rotation": [90, 0, 90]}}}
        self.assert_close(self.quarters(twins, placed, edits=moved), np.rot90(QUARTERS))

        def ids(decals):
            self.shoot(twins, 2, 1, options="--aov material-id,mesh-id", edits=moved, decals=decals)
            return self.pixels("out.exr")[..., 4:]

        self.assert_same_bits(ids(placed), ids([]))

    def test_it_follows_an_animated_child_and_a_morph_target(self):
        gltf = Gltf()
        # Both ways, the square ends 10 further along X. The key at the time 1 is a weight of 1.
        add_square(gltf, {"extensions": {"KHR_materials_unlit": {}}}, SHIFT=[(10, 0, 0)] * 4, ONE=[(1, 1)] * 4)
        gltf.parts["materials"][0]["pbrMetallicRoughness"] = {"baseColorFactor": [*GREY, 1]}
        primitive = gltf.parts["meshes"][0]["primitives"][0]
        shift, one = (primitive["attributes"].pop(name) for name in ("SHIFT", "ONE"))
        primitive["targets"] = [{"POSITION": shift}]
        key = {
            kind: gltf.add("accessors", bufferView=view, componentType=5126, count=1, type=kind)
            for kind, view in (("SCALAR", one), ("VEC3", shift))
        }
        for path, output in (("translation", key["VEC3"]), ("weights", key["SCALAR"])):
            channel = {"sampler": 0, "target": {"node": 0, "path": path}}
            gltf.add("animations", name=path, samplers=[{"input": key["SCALAR"], "output": output}], channels=[channel])
        self.write(gltf)
        objects = [CAMERA | {"position": [10, 0, 5]}, {"name": "board", "model": "scene.gltf"}]
        for path in ("translation", "weights"):
            with self.subTest(path):
                self.assert_close(self.quarters(objects, [decal()], pose={"animation": path, "time": 1}), QUARTERS)

    def test_edits_add_and_remove_decals_and_an_archive_keeps_them(self):
        self.write_scene([CAMERA, BOARD], decals=[decal(rotation=90)])
        (self.folder / "scene.json").rename(self.folder / "base.json")
        edits = {"objects": {"/board": {"decals": None}}, "decals": [decal("/board")]}
        pixels = self.shoot([], 6, 4, include="base.json", edits=edits)
        self.assert_close(pixels[1::3, 1::3], QUARTERS)
        self.angara("pack scene.json -o scene.angara")
        (self.folder / "logo.png").unlink()
        self.angara("render scene.angara -o packed.exr --size 6x6 --spp 4 --filter box")
        self.assert_same_bits(self.pixels("packed.exr")[..., :3], pixels)

    def test_mistakes_are_named(self):
        (self.folder / "broken.png").write_text("not an image")
        for keys, status, message in (
            ({"object": "bord"}, 2, 'decals[0].object: there is no object "bord"; did you mean "board"?'),
            ({"look_at": [0, 0, 3]}, 2, "look_at is its own position"),
            ({"width": 0}, 2, "decals[0].width"),
            ({"look_at": [0, 0, 9]}, 0, 'misses "/board"'),
            ({"image": "gone.png"}, 0, '"gone.png" is missing'),
            ({"image": "broken.png"}, 0, "broken.png"),
        ):
            with self.subTest(json.dumps(keys)):
                self.write_scene([CAMERA, BOARD], decals=[decal() | keys])
                self.assertIn(message, self.angara("render scene.json -o out.exr --size 2x2 --spp 1", status).stderr)
                if status == 0:
                    self.assert_close(self.pixels("out.exr")[..., :3], 0.5)

"""Objects that some kinds of ray do not see."""

import json

import numpy as np
from layers import LayerTest, named
from studio import WHITE, WHITE_SKY, Item, ball, glass, lamp, node, parallel_camera, probe, slab, sun, unlit, wall

MIRROR: Item = {"base_color": 1, "metallic": 1, "roughness": 0}
SHEET: Item = {"base_color": 1, "roughness": 0, "transmission": 1, "ior": 1}
PAINT: Item = {"base_color": [0.8, 0, 0], "roughness": 0.4}


def hidden(item: Item, *kinds: str) -> Item:
    return item | {"visibility": dict.fromkeys(kinds, False)}


def black_dome(*kinds: str) -> Item:
    """It holds the camera too."""
    return hidden(ball(unlit(0), 20, 8), *kinds)


class Kinds(LayerTest):
    def test_each_kind_of_ray_passes_only_what_is_hidden_from_it(self) -> None:
        tiles = [wall(material, 1, (x, 0, 0)) for material, x in [(WHITE, -1.5), (MIRROR, -0.5), (SHEET, 0.5)]]
        red_sun = sun((0, 0, 1), color=[1, 0, 0])
        # The tile and the channel in which the red sun or the green sky then shows.
        shown = {"shadow": (0, 0), "diffuse": (0, 1), "glossy": (1, 1), "transmission": (2, 1), "camera": (3, 1)}
        for kind, place in shown.items():
            with self.subTest(kind):
                scene = [parallel_camera(1), *tiles, red_sun, black_dome(kind)]
                expected = np.zeros((4, 3))
                expected[place] = 1
                self.assert_close(self.shoot(scene, (4, 1), 16, sky={"color": [0, 1, 0]})[0], expected, 2e-3)

    def test_a_graph_learns_how_its_ray_was_scattered(self) -> None:
        tiles = [wall(material, 1, (x, 0, 0)) for material, x in [(WHITE, -1.5), (MIRROR, -0.5), (SHEET, 0.5)]]
        # For the matte tile, the mirror, the glass and the gap, as Cycles' Light Path node has them.
        kinds = {
            "camera": [0, 0, 0, 1],
            "diffuse": [1, 0, 0, 0],
            "glossy": [0, 1, 1, 0],
            "singular": [0, 1, 1, 0],
            "reflection": [1, 1, 0, 0],
            "transmission": [0, 0, 1, 0],
        }
        for kind, expected in kinds.items():
            dome = ball(unlit(node("light_path", output=kind)), 20, 8)
            self.assert_close(self.shoot([parallel_camera(1), *tiles, dome], (4, 1), 16)[0, :, 0], expected, 2e-3)

    def test_subsurface_scattering_counts_as_diffuse_and_always_finds_its_own_surface(self) -> None:
        wax = hidden(ball(WHITE | {"subsurface": 1, "subsurface_radius": 0.3}), "diffuse", "transmission")
        self.assert_mean(self.shoot([probe(), wax, black_dome("diffuse")], sky=WHITE_SKY), 1, 0.02)
        self.assert_close(self.shoot([probe(), wax, black_dome("transmission")], spp=16, sky=WHITE_SKY), 0)

    def test_each_lobe_of_a_layered_material_sees_its_own_things(self) -> None:
        def seen(*others: Item) -> np.ndarray:
            return self.shoot([probe(), wall(PAINT), *others], spp=1024, sky=WHITE_SKY).mean(axis=(0, 1))

        whole, diffuse, glossy = seen(), seen(black_dome("diffuse")), seen(black_dome("glossy"))
        self.assert_close(diffuse[1:], 0, 0)
        self.assert_close(glossy, whole[1], 0.004)
        self.assert_close(diffuse + glossy, whole, 0.006)

    def test_an_emitter_lights_only_the_lobes_that_see_it(self) -> None:
        def seen(*kinds: str) -> np.ndarray:
            panel = wall({"base_color": 0, "specular": 0, "emission": 4, "double_sided": True}, 1, (0, 0, 1))
            scene = [probe(0.5), wall(PAINT), hidden(panel, *kinds)]
            return self.shoot(scene, spp=1024, bounces=0).mean(axis=(0, 1))

        whole, glossy, diffuse = seen(), seen("diffuse"), seen("glossy")
        self.assert_close(seen("diffuse", "glossy"), 0, 0)
        self.assert_close(diffuse[1:], 0, 0)
        self.assert_close(glossy, whole[1], 0.004)
        self.assert_close(diffuse + glossy, whole, 0.01)
        self.assert_close(seen("shadow", "camera"), whole, 0.002)

    def test_a_lamp_is_hidden_with_its_parent(self) -> None:
        group = {"children": [sun((0, 0, 1))]}
        self.assert_close(self.shoot([probe(), wall(WHITE), hidden(group, "diffuse")], spp=4), 0)
        self.assert_close(self.shoot([probe(), wall(WHITE), hidden(group, "glossy", "shadow")], spp=4), 1)


class Objects(LayerTest):
    def test_one_of_two_instances_is_in_no_aov_and_still_casts_a_shadow(self) -> None:
        tile = wall(unlit(0.5), (1, 2))
        left = hidden({"children": [named("left", tile | {"position": [-0.5, 0, 1]})]}, "camera")
        scene = [parallel_camera(), named("floor", wall(WHITE)), left, named("right", tile | {"position": [0.5, 0, 1]})]
        channels = self.layers("depth,object-id,albedo", [*scene, sun((0, 0, 1))], size=2, bounces=0, options="")
        self.assert_close(channels["Z"], [5, 4])
        self.assert_close(self.layer("albedo")[..., 0], [1, 0.5])
        self.assertEqual(self.names_in("object-id")[0].tolist(), ["/floor", "/right"])
        # Only the tile's own glow reaches the floor, which the sun would bring to 1.
        self.assertLess(channels["R"][:, 0].max(), 0.3)

    def test_a_framing_leaves_out_what_the_camera_does_not_see(self) -> None:
        model, card = ball(unlit(0.5), segments=8), hidden(wall(WHITE, 50, (0, 30, 0)), "camera")
        self.assert_same_bits(self.shoot([model, card], 16, 1), self.shoot([model], 16, 1))

    def test_an_edit_changes_only_the_kinds_that_it_names(self) -> None:
        self.write_scene([probe(), wall(WHITE), named("roof", hidden(wall(unlit(0), 2, (0, 0, 1)), "camera"))])
        edits = {"objects": {"/roof": {"visibility": {"shadow": False}}}, "new_objects": [sun((0, 0, 1))]}
        (self.folder / "edit.json").write_text(json.dumps({"version": 1, "include": "scene.json", "edits": edits}))
        self.angara("render edit.json -o out.exr --size 2x2 --spp 4")
        self.assert_close(self.pixels("out.exr"), 1)

    def test_the_back_of_a_face_shows_where_its_twin_is_hidden(self) -> None:
        veil = wall(unlit(1) | {"opacity": 0.5}, 4) | {"rotation": [-90, 0, 0]}
        self.assert_mean(self.shoot([probe(), veil, hidden(wall(unlit(0), 4), "camera")], spp=1024), 0.5, 0.03)

    def test_a_data_set_does_not_label_it(self) -> None:
        self.write_scene([named("seen", ball(unlit(1), 1, 8)), named("unseen", hidden(ball(unlit(1), 2, 8), "camera"))])
        self.angara("dataset scene.json -o set --views 1 --size 16x16 --spp 1 --write coco")
        self.assertEqual([each["name"] for each in self.json("set/annotations.json")["annotations"]], ["seen"])

    def test_a_crop_has_the_bits_of_the_whole_picture(self) -> None:
        red = hidden(ball(PAINT, 0.5, 8), "glossy") | {"position": [0, 0, 0.5]}
        scene = [parallel_camera(near_clip=4.2), wall(PAINT), red, sun((1, 0, 1))]
        whole = self.shoot(scene, 8, 16, sky=WHITE_SKY)
        self.assert_same_bits(self.shoot(scene, 8, 16, options="--crop 1,2,5,3", sky=WHITE_SKY), whole[2:5, 1:6])

    def test_a_wrong_kind_is_named(self) -> None:
        self.write_scene([hidden(wall(WHITE), "glosy")])
        self.assertIn('did you mean "glossy"', self.angara("render scene.json -o out.exr", 2).stderr)


class Glass(LayerTest):
    def test_glass_without_a_shadow_lets_the_light_through_once(self) -> None:
        pane = hidden(slab(glass(1.5, absorption=1), 1, 1.5), "shadow")
        dark = WHITE | {"base_color": 0.01}
        for light in sun((0, 0, 1), angle=5), lamp("sphere", (0, 0, 4), radius=0.2, intensity=400):
            self.assert_mean(self.shoot([probe(0.5), wall(dark), pane, light], spp=512), 0.01, 0.015)

    def test_a_ball_that_its_own_rays_do_not_see_vanishes_in_a_uniform_sky(self) -> None:
        for kind in "glossy", "transmission":
            scene = [parallel_camera(), hidden(ball(glass(1.5)), kind), ball(glass(1.5)) | {"position": [9, 0, 0]}]
            shared = [item | {"material": "glass"} if "shape" in item else item for item in scene]
            self.assert_mean(self.shoot(shared, sky=WHITE_SKY, materials={"glass": glass(1.5)}), 1)

    def test_the_camera_is_not_in_a_solid_that_it_does_not_see(self) -> None:
        water = hidden(slab(glass(1.33, absorption=1), 1, 9), "camera")
        self.assert_close(self.shoot([probe(), water, wall(unlit(1))], spp=4), 1)

    def test_light_behind_glass_is_seen_or_not_by_a_transmitted_ray(self) -> None:
        def seen(*kinds: str) -> np.ndarray:
            panel = wall({"base_color": 0, "specular": 0, "emission": 4, "double_sided": True}, 1, (0, 0, 2))
            return self.shoot([probe(0.5), wall(WHITE), wall(SHEET, 99, (0, 0, 1)), hidden(panel, *kinds)], bounces=0)

        self.assert_close(seen("transmission"), 0, 0)
        self.assert_mean(seen("diffuse"), seen().mean())

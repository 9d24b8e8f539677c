"""Graphs on the inputs of materials and on the sky, in whole scenes."""

from typing import ClassVar

import numpy as np
from harness import Pixels
from studio import WHITE, WHITE_SKY, Item, SceneTest, node, parallel_camera, pixel_centres, probe, sun, unlit, wall


def quotient(divisor: float) -> Item:
    return node("divide", a=node("uv"), b=divisor)


def tiles(divisor: float) -> list[Item]:
    """Top left, top right, bottom left and bottom right."""
    ramp = node("remap", a=node("position", space="world"), from_low=-1, from_high=1)
    materials = [
        unlit(quotient(divisor)),
        WHITE | {"base_color": ramp},
        unlit(node("checker", scale=2, a=[1, 0, 0], b=[0, 0, 1])),
        # Two graphs on one material: a white mirror only if each value reaches its own input.
        {"base_color": node("abs", a=node("length", a=node("normal"))), "roughness": quotient(0), "metallic": 1},
    ]
    places = [(-0.5, 0.5, 0), (0.5, 0.5, 0), (-0.5, -0.5, 0), (0.5, -0.5, 0)]
    return [wall(material, 1, place) for material, place in zip(materials, places, strict=True)]


class Evaluated(SceneTest):
    def show(self, objects: list[Item], options: str = "") -> Pixels:
        return self.shoot([parallel_camera(), *objects], spp=64, options=options, sky=WHITE_SKY)

    def source(self, folder: str, worker: int) -> bytes:
        return (self.folder / folder / f"worker-{worker}" / "inputmap.cl").read_bytes()

    def test_the_values_of_graphs_reach_the_picture(self) -> None:
        picture = self.show(tiles(2))
        x, y = pixel_centres(4)
        self.assert_close(picture[:2, :2], np.stack([x + 1, 1 - y, 0 * x], axis=-1)[:2, :2] / 2, 0.002)
        self.assert_close(picture[:2, 2:], np.stack([x + 1, y + 1, 0 * x + 1], axis=-1)[:2, 2:] / 2, 0.002)
        self.assert_close(picture[2:, :2], [[(1, 0, 0), (0, 0, 1)], [(0, 0, 1), (1, 0, 0)]])
        self.assert_close(picture[2:, 2:], 1)

    def test_a_new_value_compiles_nothing_and_a_division_by_zero_gives_zero(self) -> None:
        self.show(tiles(2))
        picture = self.show(tiles(0))
        self.assertNotIn("Compiling", self.log)
        # The film would count a NaN as zero too, but not in silence.
        self.assertNotIn("not a number", self.log)
        self.assert_close(picture[:2, :2], 0)

    def test_another_graph_compiles_nothing(self) -> None:
        self.show(tiles(2))
        picture = self.show([wall(unlit(node("max", a=node("cos", a=0), b=node("noise"))))])
        self.assertNotIn("Compiling", self.log)
        self.assert_close(picture, 1)

    def test_every_worker_has_the_same_source_whatever_the_order_of_the_scene(self) -> None:
        first = self.show(tiles(2), "--device 0,0 --dump-kernels first")
        second = self.show(tiles(2)[::-1], "--device 0,0 --dump-kernels second")
        self.assertIn(b"node_checker(", self.source("first", 0))
        self.assertEqual(len({self.source(folder, worker) for folder in ("first", "second") for worker in (0, 1)}), 1)
        self.assert_close(second, first, 1e-6)


class OnOpacityAndEmission(SceneTest):
    def test_a_graph_on_opacity_cuts_holes_for_the_camera_and_for_light(self) -> None:
        screen = wall(unlit(0) | {"opacity": node("checker", scale=2), "alpha_mode": "mask"}, at=(0, 0, 1))
        for camera_z in (5, 0.5):
            objects = [parallel_camera(z=camera_z), screen, wall(WHITE), sun([0, 0, 1])]
            self.assert_close(self.shoot(objects, size=2, bounces=0)[..., 0], [[1, 0], [0, 1]], 0.005)

    def test_a_graph_on_emission_is_seen(self) -> None:
        picture = self.shoot([parallel_camera(), wall({"emission": quotient(0.25)})], size=2)
        self.assert_close(picture, [[(1, 1, 0), (3, 1, 0)], [(1, 3, 0), (3, 3, 0)]], 0.005)

    def test_holes_follow_the_position_and_are_sharp_however_fine(self) -> None:
        # A slit a thousandth of the screen wide, which the camera fills its view with.
        across = node("abs", a=node("subtract", a=node("position", space="world"), b=0.25))
        screen = wall(unlit(0) | {"opacity": node("select", a=0, b=1, t=across, threshold=0.001)}, at=(0, 0, 1))
        for camera_z in (5, 0.5):
            camera = parallel_camera(0.004) | {"position": [0.25, 0, camera_z]}
            picture = self.shoot([camera, screen, wall(WHITE), sun([0, 0, 1])], spp=16, bounces=0)
            self.assert_close(picture[..., 0], [[0, 1, 1, 0]] * 4, 0.005)

    def test_light_samples_find_the_emission_that_rays_do(self) -> None:
        """A panel that glows where its own x is positive lights a point as a panel of half the size does."""
        glow = node(
            "select", a=0, b=[4, 2, 1], t=node("shuffle", a=node("position"), components=[0, 0, 0]), threshold=0
        )
        facing_down = {"rotation": [-90, 0, 0]}
        half = wall({"base_color": 0, "specular": 0, "emission": [4, 2, 1]}, (0.5, 1), (0.75, 0, 1)) | facing_down
        expected = self.shoot([probe(0.5), wall(WHITE), half], bounces=0).mean(axis=(0, 1))
        whole = wall({"base_color": 0, "specular": 0, "emission": glow}, 1, (0.5, 0, 1)) | facing_down
        mirrored = whole | {"position": [-0.5, 0, 1], "scale": [-1, 1, 1]}
        for panel in (whole, mirrored, mirrored | {"moves": True}):
            with self.subTest(panel):
                self.assert_mean(self.shoot([probe(0.5), wall(WHITE), panel], bounces=0), expected)


class OnTheSky(SceneTest):
    def test_it_lights_the_scene_and_has_z_up(self) -> None:
        # Radiance that is the cosine to the zenith gives a white floor two thirds.
        sky = {"color": [1, 2, 3], "graph": node("dot", a=node("position"), b=[0, 0, 1])}
        floor = {"shape": {"type": "plane", "size": 2}, "material": WHITE}
        camera = parallel_camera(1e-3) | {"position": [0, 1, 0], "rotation": [-90, 0, 0]}
        self.assert_mean(self.shoot([camera, floor], sky=sky), np.array([1, 2, 3]) * 2 / 3)

    def test_the_camera_sees_it_sharply_and_it_turns(self) -> None:
        edge = node("select", a=0, b=1, t=node("dot", a=node("position", space="world"), b=[1, 0, 0]), threshold=0)
        camera = {"camera": {"fov": 0.01}}
        self.assert_close(self.shoot([camera], sky={"graph": edge})[..., 0], [[0, 0, 1, 1]] * 4, 0.01)
        self.assert_close(self.shoot([camera], sky={"graph": edge, "rotation": 90}), 1)

    def test_a_graph_that_passes_an_atmosphere_on_keeps_its_light_and_its_sun(self) -> None:
        sky = {"atmosphere": {"sun_rotation": 150}, "rotation": 20}
        expected = self.shoot([probe(), wall(WHITE)], sky=sky).mean(axis=(0, 1))
        self.assert_mean(self.shoot([probe(), wall(WHITE)], sky=sky | {"graph": node("sky")}), expected)

    def test_the_camera_may_see_another_sky_than_lights_the_scene(self) -> None:
        self.write_image("sky.exr", [[(0.25, 0.5, 1)]])
        graph = node("lerp", a=node("sky"), b=[3, 0, 0], t=node("light_path", output="camera"))
        picture = self.shoot([parallel_camera(), wall(WHITE, at=(1, 0, 0))], sky={"map": "sky.exr", "graph": graph})
        self.assert_close(picture[:, :2], np.broadcast_to([3, 0, 0], (4, 2, 3)))
        self.assert_mean(picture[:, 2:], [0.25, 0.5, 1])

    def test_the_denoiser_follows_mirrors_to_it(self) -> None:
        graph = node("lerp", a=1, b=2, t=node("light_path", output="singular"))
        mirror = wall({"base_color": 1, "metallic": 1, "roughness": 0})
        self.assert_mean(self.shoot([probe(), mirror], 16, 4, options="--denoise", sky={"graph": graph}), 2)


class OnTheSun(SceneTest):
    """The sun stands in front of the wall, and is so wide that scattered rays find much of its light."""

    SKY: ClassVar[Item] = {"atmosphere": {"sun_rotation": 180, "sun_elevation": 30, "sun_size": 40}}
    TOWARDS = (0, 0.5, np.sqrt(0.75))

    def lit(self, **sky: object) -> Pixels:
        return self.shoot([probe(), wall(WHITE)], sky=self.SKY | sky).mean(axis=(0, 1))

    def disc(self, **sky: object) -> Pixels:
        return self.shoot([{"camera": {"fov": 1}, "look_at": self.TOWARDS}], 1, 4, sky=self.SKY | sky)[0, 0]

    def test_the_graph_tints_its_light_and_its_disc(self) -> None:
        tint = [0.1, 0.02, 0]
        graph = node("multiply", a=node("sky"), b=tint)
        self.assert_mean(self.lit(graph=graph), self.lit() * tint)
        self.assert_mean(self.disc(graph=graph), self.disc() * tint)

    def test_a_graph_that_does_not_read_the_sky_has_no_sun(self) -> None:
        self.assert_mean(self.lit(graph=node("abs", a=2)), 2)

    def test_the_camera_may_see_it_or_not_whatever_the_light(self) -> None:
        is_camera = node("light_path", output="camera")
        hidden, shown = node("lerp", a=node("sky"), b=3, t=is_camera), node("lerp", a=3, b=node("sky"), t=is_camera)
        self.assert_mean(self.disc(graph=hidden), 3)
        self.assert_mean(self.lit(graph=hidden), self.lit())
        self.assert_mean(self.disc(graph=shown), self.disc())
        self.assert_mean(self.lit(graph=shown), 3)


class Refused(SceneTest):
    def refusal(self, material: Item, **maps: Item) -> str:
        self.write_scene([probe(), wall("paint")], materials={"paint": material}, maps=maps)
        message = self.angara("render scene.json -o out.exr", status=2).stderr
        self.assertNotIn("out.exr", self.files())
        return message

    def test_a_cycle_is_refused_by_the_names_of_its_maps(self) -> None:
        message = self.refusal({"base_color": "hen"}, hen=node("abs", a="egg"), egg=node("abs", a="hen"))
        self.assertRegex(message, "cycle.*(hen -> egg|egg -> hen)")

    def test_an_oversized_graph_is_refused_by_material_and_input(self) -> None:
        def tree(low: int, high: int) -> Item:
            if high - low == 1:
                return node("multiply", a=node("uv"), b=low)
            return node("add", a=tree(low, (low + high) // 2), b=tree((low + high) // 2, high))

        self.assertRegex(self.refusal({"roughness": tree(0, 1100)}), '"paint".*roughness.*2048')

    def test_a_wrong_type_is_refused_by_material_and_node(self) -> None:
        surface = node("mix_surface", a=node("principled"), b="rust")
        self.assertRegex(
            self.refusal({"surface": surface}, rust=node("noise")), r'paint.*needs a surface.*"rust" \(noise\)'
        )
        self.assertRegex(self.refusal({"roughness": node("transparent")}), '"paint".*roughness.*is a surface')

    def test_a_material_without_a_name_is_refused_by_its_place(self) -> None:
        self.write_scene([probe(), wall({"roughness": node("transparent")})])
        self.assertRegex(self.angara("info scene.json", status=2).stderr, r"objects\[1\].material.roughness.*a surface")

    def test_a_texture_as_an_operand_is_told_its_node(self) -> None:
        surface = node("principled", base_color={"texture": "oak.png"})
        self.assertRegex(self.refusal({"surface": surface}), 'paint.surface.base_color.*add "node": "image_texture"')

    def test_the_ray_depth_is_refused_on_a_plain_opacity(self) -> None:
        self.assertRegex(self.refusal({"opacity": node("light_path", output="depth")}), '"paint".*opacity.*depth')

    def test_an_input_beside_a_surface_is_refused(self) -> None:
        self.assertRegex(self.refusal({"surface": node("principled"), "roughness": 0}), 'paint.roughness.*"surface"')

"""Input maps in whole scenes. Most tests share one scene, since each set of topologies is a compilation."""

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

    def test_every_worker_has_the_same_source_whatever_the_order_of_the_scene(self) -> None:
        first = self.show(tiles(2), "--device 0,0 --dump-kernels first")
        second = self.show(tiles(2)[::-1], "--device 0,0 --dump-kernels second")
        self.assertIn(b"node_checker(", self.source("first", 0))
        self.assertEqual(len({self.source(folder, worker) for folder in ("first", "second") for worker in (0, 1)}), 1)
        self.assert_close(second, first, 1e-6)


class Baked(SceneTest):
    def test_a_graph_on_opacity_cuts_holes_for_the_camera_and_for_light(self) -> None:
        screen = wall(unlit(0) | {"opacity": node("checker", scale=2), "alpha_mode": "mask"}, at=(0, 0, 1))
        for camera_z in (5, 0.5):
            objects = [parallel_camera(z=camera_z), screen, wall(WHITE), sun([0, 0, 1])]
            self.assert_close(self.shoot(objects, size=2, bounces=0)[..., 0], [[1, 0], [0, 1]], 0.005)

    def test_a_graph_on_emission_is_seen(self) -> None:
        picture = self.shoot([parallel_camera(), wall({"emission": quotient(0.25)})], size=2)
        self.assert_close(picture, [[(1, 1, 0), (3, 1, 0)], [(1, 3, 0), (3, 3, 0)]], 0.005)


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

        self.assertRegex(self.refusal({"roughness": tree(0, 200)}), '"paint".*roughness.*256')

    def test_a_graph_that_cannot_be_baked_is_refused_by_material_input_and_node(self) -> None:
        for name in ("opacity", "emission"):
            self.assertRegex(self.refusal({name: node("noise")}), f'"paint".*{name}.*position')

"""IDs and Cryptomatte."""

import json
from collections.abc import Sequence

import numpy as np
from harness import Gltf
from layers import LayerTest, named
from studio import WHITE, Item, add_square, parallel_camera, pixel_centres, wall

KINDS = ("object-id", "mesh-id", "material-id", "group-id")
PAINTS = {"red": {"base_color": [1, 0, 0]}, "blue #2": {"base_color": [0, 0, 1]}}
LEFT = named("left", wall("red", (1, 2), (-0.5, 0, 0)))
RIGHT = {
    "name": "a/b",
    "children": [{"name": "arm", "children": [named("hand", wall("blue #2", (0.5, 2), (0.25, 0, 0)))]}],
}


class Ids(LayerTest):
    def ids(self, objects: Sequence[Item], options: str = "") -> list[list[float]]:
        layers = self.layers(",".join(KINDS), [parallel_camera(), *objects], options, materials=PAINTS)
        return [layers[f"{kind}.id"].ravel().tolist() for kind in ("object-id", "material-id", "group-id")]

    def test_the_header_names_what_each_pixel_shows(self) -> None:
        self.ids([LEFT, RIGHT], "--filter gaussian --half")
        x, _ = pixel_centres(8)
        for kind, left, right in (
            ("object-id", "/left", r"/a\/b/arm/hand"),
            ("group-id", "/left", r"/a\/b"),
            ("material-id", "red", r"blue \#2"),
        ):
            np.testing.assert_array_equal(self.names_in(kind), np.select([x < 0, x < 0.5], [left, right], ""))

    def test_ids_survive_reordering_other_objects_another_seed_and_more_workers(self) -> None:
        expected = self.ids([LEFT, RIGHT])
        self.assertEqual(self.ids([RIGHT, LEFT], "--seed 5"), expected)
        self.assertEqual(self.ids([named("a", wall(WHITE, 1, (9, 0, 0))), LEFT, RIGHT], "--device 0,0"), expected)

    def test_300_nodes_of_one_name_and_mesh_are_300_objects_with_one_mesh_id(self) -> None:
        gltf = Gltf()
        add_square(gltf, {})
        gltf.parts["nodes"] = [
            {"name": "leaf", "mesh": 0, "translation": [2 * (i % 20) - 19, 2 * (i // 20) - 14, -15]} for i in range(300)
        ]
        self.write(gltf.camera())
        layers = self.layers("object-id,mesh-id,cryptomatte", [{"model": "scene.gltf"}], size=(20, 15))
        self.assertEqual(len(set(layers["object-id.id"].ravel()) - {0}), 300)
        self.assertEqual(len(set(self.names_in("mesh-id").ravel())), 1)
        self.assertGreater(layers["mesh-id.id"].min(), 0)
        self.assertEqual(len(self.header_json("cryptomatte/3ae39a5/manifest")), 300)

    def test_a_collision_is_reported_and_resolved(self) -> None:
        # 20,000 names in 2^24 IDs collide about 12 times.
        gltf = Gltf()
        add_square(gltf, {})
        gltf.parts["nodes"] = [{"name": str(i), "mesh": 0, "translation": [3 * i, 0, -5]} for i in range(20_000)]
        self.write(gltf.camera())
        self.render("--aov object-id")
        self.assertRegex(self.log, "warning: object-id: .* taken")
        self.assertEqual(len(json.loads(self.spec("out.exr").getattribute("angara.object-id"))), 20_000)


class Cryptomatte(LayerTest):
    def test_a_pixel_ranks_its_objects_and_materials_by_coverage(self) -> None:
        strips = [("bunny", "red", 1, -0.5), ("twin", "red", 0.25, 0.125), ("twin", "blue #2", 0.5, 0.5)]
        walls = [named(name, wall(paint, (width, 2), (x, 0, 0))) for name, paint, width, x in strips]
        layers = self.layers("cryptomatte", [parallel_camera(), *walls], "--half", size=1, spp=64, materials=PAINTS)
        spec = self.spec("out.exr")
        types = {item.value: item.name[:-4] for item in spec.extra_attribs if item.name.endswith("/name")}
        self.assertEqual(types["CryptoObject"], "cryptomatte/3ae39a5/")
        self.assertEqual(self.header_json("cryptomatte/3ae39a5/manifest")["bunny"], "13851a76")

        for kind, expected in (
            ("CryptoObject", [("bunny", 0.5), ("/twin[1]", 0.25), ("/twin[0]", 0.125)]),
            ("CryptoMaterial", [("red", 0.625), ("blue #2", 0.25)]),
        ):
            self.assertEqual(spec.getattribute(types[kind] + "hash"), "MurmurHash3_32")
            self.assertEqual(spec.getattribute(types[kind] + "conversion"), "uint32_to_float32")
            manifest = self.header_json(types[kind] + "manifest")
            pairs = np.array([layers[f"{kind}0{n}.{c}"] for n in range(3) for c in "RGBA"]).reshape(6, 2)
            found = [(f"{pair[0].view(np.uint32):08x}", float(pair[1])) for pair in pairs]
            empty = [("00000000", 0.0)] * (6 - len(expected))
            self.assertEqual(found, [(manifest[name], share) for name, share in expected] + empty)

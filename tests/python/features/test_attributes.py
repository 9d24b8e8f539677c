"""What graphs read of meshes and objects: named attributes, generated coordinates, a location and a random number."""

import json
from typing import Any

import numpy as np
from harness import Gltf, Pixels
from studio import Item, SceneTest, add_accessor, add_square, node, parallel_camera, pixel_centres, unlit, wall

X, Y = pixel_centres(4)
CORNERS = np.array([(-1, 1, 0), (1, 1, 0), (-1, -1, 0), (1, -1, 0)])
# Linear in x and y, so that interpolation gives it exactly.
RAMP = 2 + CORNERS[:, 0] + 0.5 * CORNERS[:, 1]
SEEN_RAMP = 2 + X + 0.5 * Y


def showing(name: str, output: str = "vector") -> Item:
    return unlit(node("attribute", name=name, output=output))


def square(material: Item | str, **lists: Any) -> Item:
    shape = {"type": "mesh", "positions": CORNERS.tolist(), "triangles": [[0, 2, 3], [0, 3, 1]]} | lists
    return {"shape": shape, "material": material}


class AttributeTest(SceneTest):
    def see(self, *objects: Item, **scene: Any) -> Pixels:
        return self.shoot([parallel_camera(), *objects], spp=64, bounces=0, **scene)

    def see_model(self, gltf: Gltf, material: Item, **scene: Any) -> Pixels:
        self.write(gltf)
        return self.see({"model": "scene.gltf", "material": material}, **scene)


class Vertices(AttributeTest):
    def test_values_are_interpolated_and_padded_to_four_numbers(self) -> None:
        columns = np.stack([RAMP, 2 * RAMP, 3 * RAMP, 4 * RAMP], axis=1)
        lists = {f"of {width}": columns[:, :width].tolist() for width in (1, 2, 3, 4)}
        for width, factors in {1: (1, 1, 1), 2: (1, 2, 0), 3: (1, 2, 3), 4: (1, 2, 3)}.items():
            picture = self.see(square(showing(f"of {width}"), attributes=lists))
            self.assert_close(picture, SEEN_RAMP[..., None] * factors, 0.02)
        self.assert_close(self.see(square(showing("of 4", "alpha"), attributes=lists))[..., 0], 4 * SEEN_RAMP, 0.02)
        self.assert_close(self.see(square(showing("of 3", "alpha"), attributes=lists)), 1)
        self.assert_close(self.see(square(showing("missing", "alpha"), attributes=lists)), 0)

    def test_they_stay_on_their_vertices_in_a_mirror_image_and_in_instances(self) -> None:
        plain = square("ramp", attributes={"ramp": RAMP.tolist()})
        for others in [], [plain | {"position": [9, 0, 0]}]:
            picture = self.see(plain | {"scale": [-1, 1, 1]}, *others, materials={"ramp": showing("ramp")})
            self.assert_close(picture[..., 0], SEEN_RAMP[:, ::-1], 0.01)

    def test_colours_and_uvs_have_standard_names(self) -> None:
        uvs = np.stack([RAMP, RAMP], axis=1).tolist()
        self.assert_close(self.see(square(showing("uv0"), uvs=uvs))[..., 1], SEEN_RAMP, 0.01)
        self.assert_close(self.see(square(showing("color", "alpha"), colors=[[1, 1, 1, 0.25]] * 4)), 0.25)

    def test_gltf_s_own_attributes_and_further_sets_are_read(self) -> None:
        gltf = Gltf()
        pairs = np.stack([RAMP, RAMP], axis=1)
        add_square(gltf, {}, _WIND=pairs, TEXCOORD_2=2 * pairs, COLOR_1=np.outer(RAMP, [3, 0, 0]))
        for factor, name in enumerate(["_WIND", "TEXCOORD_2", "COLOR_1"], 1):
            self.assert_close(self.see_model(gltf, showing(name))[..., 0], factor * SEEN_RAMP, 0.02)

    def test_a_damaged_one_in_gltf_is_left_out_with_a_warning(self) -> None:
        gltf = Gltf()
        add_square(gltf, {})
        gltf.parts["meshes"][0]["primitives"][0]["attributes"]["_SHORT"] = add_accessor(gltf, [1, 2])
        self.assert_close(self.see_model(gltf, unlit(1)), 1)
        self.assertRegex(self.log, 'attribute "_SHORT" is left out: .*2 values for 6 vertices')

    def test_ply_s_further_properties_follow_their_vertices(self) -> None:
        names = "x y z Heat wind_x wind_y wind_z".split()
        header = ["ply", "format ascii 1.0", "element vertex 4", *(f"property float {name}" for name in names)]
        header += ["element face 1", "property list uchar int vertex_indices", "end_header"]
        rows = [" ".join(map(str, [*corner, ramp, 1, 2, ramp])) for corner, ramp in zip(CORNERS, RAMP, strict=True)]
        (self.folder / "scan.ply").write_text("\r\n".join([*header, *rows, "4 3 1 0 2", ""]))
        model = {"model": "scan.ply", "import": {"up": "y", "scale": 1}}
        self.assert_close(self.see(model | {"material": showing("Heat")})[..., 0], SEEN_RAMP, 0.01)
        wind = self.see(model | {"material": showing("wind")})
        self.assert_close(wind, np.stack(np.broadcast_arrays(1, 2, SEEN_RAMP), axis=-1), 0.01)

    def test_ply_s_properties_beyond_the_limit_get_a_warning(self) -> None:
        names = [*"xyz", *(f"p{i}" for i in range(65))]
        header = ["ply", "format ascii 1.0", "element vertex 3", *(f"property float {name}" for name in names)]
        header += ["element face 1", "property list uchar int vertex_indices", "end_header"]
        rows = [" ".join(map(str, [*corner, *range(65)])) for corner in CORNERS[:3]]
        (self.folder / "scan.ply").write_text("\n".join([*header, *rows, "3 0 1 2", ""]))
        self.assertIn("properties after the first 64", self.angara("info scan.ply").stderr)

    def test_only_what_a_graph_names_takes_memory_on_a_device(self) -> None:
        def geometry_bytes(name: str) -> int:
            positions = [*CORNERS.tolist(), *[[0, 0, 0]] * 996]
            self.write_scene([square(showing(name), positions=positions, attributes={"wear": [1] * 1000})])
            return int(json.loads(self.angara("info scene.json --json").stdout)["memory"]["geometry"])

        self.assertGreaterEqual(geometry_bytes("wear") - geometry_bytes("other"), 4000)

    def test_a_bad_list_is_named(self) -> None:
        cases = [
            (square("m", attributes={"wear": [1, 2, 3]}), 'attribute "wear" has 3 values for 4 vertices'),
            (square("m", attributes={"wear": [1, 2, [3, 4], 5]}), "wear[2]: it has 2 numbers"),
            (square("m", triangles=[[0, 1, 4]]), "triangles[0][2]"),
            (square("m") | {"attributes": {"tint": [1, 2, 3, 4, 5]}}, "tint: expected a number, a list of 1 to 4"),
            (square("m") | {"attributes": {"tint": [[1], [2]]}}, 'attribute "tint" has 2 values; it needs one'),
            (square("m") | {"attributes": {"": 1}}, "an attribute's name has 0 bytes"),
        ]
        for item, message in cases:
            self.write_scene([item], materials={"m": {}})
            self.assertIn(message, self.angara("info scene.json", 2).stderr)


class Objects(AttributeTest):
    def test_vertices_come_before_the_object_and_that_before_its_parent(self) -> None:
        def column(x: float, **shape: Any) -> Item:
            return square("m", **shape) | {"position": [x, 0, 0], "scale": [0.25, 1, 1]}

        own = {"attributes": {"tint": [0, 2, 0]}}
        children = [column(-0.75, attributes={"tint": [1] * 4}) | own, column(-0.25) | own, column(0.25)]
        parent = {"attributes": {"tint": [0, 0, 3]}, "children": [{"attributes": {"other": 1}, "children": children}]}
        picture = self.see(parent, column(0.75), materials={"m": showing("tint")})
        self.assert_close(picture, [(1, 1, 1), (0, 2, 0), (0, 0, 3), (0, 0, 0)])

    def test_each_instance_has_its_own_value_location_and_random_number(self) -> None:
        gltf = Gltf()
        add_square(gltf, {})
        lists = {"TRANSLATION": [(x, 0, 0) for x in X[0]], "SCALE": [(0.25, 1, 1)] * 4, "_AGE": [4, 3, 2, 1]}
        accessors = {name: add_accessor(gltf, rows) for name, rows in lists.items()}
        gltf.parts["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": accessors}}
        self.assert_close(self.see_model(gltf, showing("_AGE"))[..., 0], [4, 3, 2, 1])
        location = node("add", a=node("object_info", output="location"), b=1)
        self.assert_close(self.see_model(gltf, unlit(location))[..., 0], X + 1)
        random = self.see_model(gltf, unlit(node("object_info", output="random")))[0, :, 0]
        self.assertEqual(len(set(random.round(3))), 4)

    def test_the_random_number_is_cycles_for_the_name_unless_an_attribute_gives_it(self) -> None:
        # From Blender 5.0.1.
        cycles = {"Cube": 0.31314194, "Sphere.001": 0.26529333, "Würfel": 0.57020688}
        material = unlit(node("object_info", output="random"))
        columns = [wall(material, (0.5, 2), (x, 0, 0)) for x in X[0]]
        named = [column | {"name": name} for column, name in zip(columns, cycles, strict=False)]
        picture = self.see(*named, columns[3] | {"attributes": {"random": 0.75}})
        self.assert_close(picture[..., 0], [*cycles.values(), 0.75], 1e-5)

    def test_generated_coordinates_span_the_mesh_s_box(self) -> None:
        positions = (CORNERS * [4, 0.5, 0] + [4, 0, 7]).tolist()
        placed = {"scale": [0.25, 2, 1], "position": [-1, 0, -7]}
        picture = self.see(square(unlit(node("coordinates", output="generated")), positions=positions) | placed)
        self.assert_close(picture, np.stack(np.broadcast_arrays((X + 1) / 2, (Y + 1) / 2, 0.5), axis=-1), 0.005)

    def test_generated_coordinates_and_attributes_stay_on_a_morphing_mesh(self) -> None:
        gltf = Gltf()
        add_square(gltf, {}, _RAMP=np.stack([RAMP, RAMP], axis=1))
        # At its end, the square is sheared: each point has moved right by as much as it lies above the bottom.
        shear = [(y + 1, 0, 0) for _, y, _ in CORNERS[[0, 2, 3, 0, 3, 1]]]
        gltf.parts["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": add_accessor(gltf, shear)}]
        keys = {"input": add_accessor(gltf, [0, 1]), "output": add_accessor(gltf, [0, 1])}
        gltf.add("animations", samplers=[keys], channels=[{"sampler": 0, "target": {"node": 0, "path": "weights"}}])
        at_rest = X - (Y + 1)
        picture = self.see_model(gltf, unlit(node("coordinates", output="generated")), pose={"time": 1})
        self.assert_close(picture[..., 0][at_rest > -0.5], (at_rest[at_rest > -0.5] + 1) / 2, 0.01)
        picture = self.see_model(gltf, showing("_RAMP"), pose={"time": 1})
        self.assert_close(picture[..., 0][at_rest > -0.5], (SEEN_RAMP - (Y + 1))[at_rest > -0.5], 0.02)

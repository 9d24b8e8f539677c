"""Subdivision surfaces have the limit points that theory and Blender give."""

from itertools import combinations

import numpy as np
from harness import Gltf
from meshes import CUBE, MeshTest, grid, is_watertight, nearest, needs_blender, unit
from studio import add_accessor, add_square, parallel_camera

CUBE_EDGES = [[a, b] for a, b in combinations(range(8), 2) if a ^ b in (1, 2, 4)]


def obj_text(shape, materials=()):
    lines = [f"v {x} {y} {z}" for x, y, z in shape["positions"]]
    for i, face in enumerate(shape["faces"]):
        lines += [f"usemtl {materials[i]}"] if materials else []
        lines.append("f " + " ".join(str(index + 1) for index in face))
    return "\n".join([*lines, ""])


def open_shell():
    """Quads, triangles and a pentagon, with a boundary, a seam, creases and a sharp vertex."""
    rng = np.random.default_rng(3)
    flat = np.array([[x, y] for y in range(4) for x in range(5)], dtype=float)
    positions = np.column_stack([flat, np.zeros(20)]) + rng.uniform(-0.25, 0.25, (20, 3))
    faces = grid(5, 4)
    faces[5:7] = [[6, 7, 8, 12, 11], [8, 13, 12]]
    faces.remove([8, 9, 14, 13])
    faces += [[8, 9, 14], [8, 14, 13]]
    uvs = flat / 5 + rng.uniform(-0.03, 0.03, (20, 2))
    corner_uvs = [(uvs[index] + (2 if min(face) >= 10 else 0)).tolist() for face in faces for index in face]
    creases = [[1, 6, 10], [6, 11, 10], [11, 16, 10], [3, 8, 1], [8, 13, 1.5]]
    shape = {"type": "polygons", "positions": positions.tolist(), "faces": faces, "uvs": corner_uvs}
    return shape | {"creases": creases, "sharp_vertices": [[12, 10]]}


class SubdivisionTest(MeshTest):
    def assert_has_points(self, geometry, points, tolerance=1e-6):
        self.assert_close(geometry.positions[nearest(points, geometry.positions)], points, tolerance)

    def test_a_cube_has_its_limit_points_and_normals_at_any_level(self):
        # Halstead, Kass and DeRose 1993: (n^2 v + 4 edges + faces) / (n (n + 5)), after one level.
        points = np.array([(0.5, 0.5, 0.5), (68 / 81, 0, 0), (0, -395 / 648, 395 / 648)])
        for levels in 1, 3:
            cube = self.refined(CUBE, subdivision=levels)
            self.assertEqual(len(cube.triangles), 12 * 4**levels)
            self.assert_has_points(cube, points)
            self.assert_close(cube.normals[nearest(points, cube.positions)], unit(points), 1e-6)
            self.assertTrue(is_watertight(cube))

    def test_a_regular_grid_is_the_b_spline_with_its_exact_normals(self):
        # A cubic B-spline over x^2 is x^2 + 1/3, and it reproduces x y.
        points = [[x, y, 0.2 * x * x + 0.1 * x * y] for y in range(-3, 4) for x in range(-3, 4)]
        patch = self.refined({"type": "polygons", "positions": points, "faces": grid(7, 7)}, subdivision=2)
        is_inner = np.abs(patch.positions[:, :2]).max(axis=1) <= 2
        x, y, z = patch.positions[is_inner].T
        self.assert_close(z, 0.2 * (x * x + 1 / 3) + 0.1 * x * y, 1e-6)
        self.assert_close(patch.normals[is_inner], unit(np.stack([-0.4 * x - 0.1 * y, -0.1 * x, x * 0 + 1], 1)), 1e-6)

    def test_loop_gives_an_octahedron_its_limit_points(self):
        axes = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]]
        faces = [[x, y, z][:: (-1) ** (x + y + z)] for x in (0, 1) for y in (2, 3) for z in (4, 5)]
        shape = {"type": "mesh", "positions": axes, "triangles": faces}
        ball = self.refined(shape, subdivision={"scheme": "loop", "levels": 2})
        # Loop 1987, for four neighbours whose sum is 0.
        beta = (5 / 8 - (3 / 8) ** 2) / 4
        points = np.array(axes) * (3 / (8 * beta)) / (3 / (8 * beta) + 4)
        self.assertEqual(len(ball.triangles), 8 * 16)
        self.assert_has_points(ball, points)
        self.assert_close(ball.normals[nearest(points, ball.positions)], axes, 1e-6)

    def test_creases_keep_a_cube_with_its_flat_faces(self):
        by_list = {"shape": CUBE | {"creases": [[*edge, 10] for edge in CUBE_EDGES]}, "subdivision": 2}
        by_angle = {"shape": {"type": "box", "size": 2}, "subdivision": {"crease_angle": 80}}
        for cube in self.geometries(by_list, by_angle):
            self.assertEqual(len(cube.positions), 6 * 25)
            self.assert_close(np.abs(cube.normals).sum(axis=1), 1, 1e-6)
            self.assert_close((cube.positions * cube.normals).sum(axis=1), 1, 1e-6)

    @needs_blender
    def test_positions_and_uvs_are_those_of_blenders_modifier(self):
        shell = open_shell()
        # Blender's "Simple" spaces the vertices of other faces in a way of its own.
        quads = shell | {"faces": shell["faces"][:5], "uvs": shell["uvs"][:20], "creases": []}
        cases = [
            (shell, {}, {"boundary_smooth": "PRESERVE_CORNERS"}),
            (shell, {"boundary": "smooth", "linear_uvs": "none"}, {"uv_smooth": "SMOOTH_ALL"}),
            (shell, {"boundary": "smooth", "linear_uvs": "corners_only"}, {"uv_smooth": "PRESERVE_CORNERS"}),
            (shell, {"boundary": "smooth", "linear_uvs": "all"}, {"uv_smooth": "NONE"}),
            (quads, {"scheme": "linear"}, {"subdivision_type": "SIMPLE", "uv_smooth": "NONE"}),
        ]
        theirs = self.in_blender([shape | {"modifier": {"levels": 2} | modifier} for shape, _, modifier in cases])
        for (shape, options, _), blender in zip(cases, theirs, strict=True):
            with self.subTest(**options):
                ours = self.refined(shape, subdivision=options)
                self.assertEqual(len(ours.triangles), len(blender.positions) // 2)
                vertices, corners = np.hstack([ours.positions, ours.uv0]), np.hstack([blender.positions, blender.uvs])
                self.assert_close(vertices[nearest(corners, vertices)], corners, 1e-4)

    def test_colours_and_attributes_are_smoothed_as_the_positions_are(self):
        at_corners = [CUBE["positions"][index] for face in CUBE["faces"] for index in face]
        lists = {
            "attributes": {"place": CUBE["positions"]},
            "corner_attributes": {"face": np.repeat(range(6), 4).tolist()},
            "colors": (np.array(at_corners) + 1).tolist(),
        }
        cube = self.refined(CUBE | lists, subdivision=2)
        self.assert_close(cube.place, cube.positions, 1e-6)
        self.assert_close(cube.colors[:, :3], cube.positions + 1, 1e-6)
        self.assert_close(cube.generated, cube.positions / 2 + 0.5, 1e-6)
        self.assert_close(np.sort(cube.face[cube.triangles].ravel()), np.repeat(range(6), 96), 1e-6)

    def test_obj_ply_and_archives_keep_their_quads_and_materials_leave_no_crack(self):
        (self.folder / "cube.mtl").write_text("newmtl a\nnewmtl b\n")
        (self.folder / "cube.obj").write_text("mtllib cube.mtl\n" + obj_text(CUBE, "aaabbb"))
        header = ["ply", "format ascii 1.0", "element vertex 8", *(f"property float {axis}" for axis in "xyz")]
        header += ["element face 6", "property list uchar int vertex_indices", "end_header"]
        rows = [" ".join(map(str, row)) for row in CUBE["positions"] + [[4, *face] for face in CUBE["faces"]]]
        (self.folder / "cube.ply").write_text("\n".join([*header, *rows, ""]))
        self.angara("pack cube.obj -o cube.angara")
        expected = self.refined(CUBE, subdivision=2)
        for model, count in ("cube.obj", 2), ("cube.ply", 1), ("cube.angara", 2):
            parts = self.geometries({"model": model, "subdivision": 2})
            self.assertEqual([len(part.triangles) for part in parts], [192 // count] * count)
            self.assertTrue(is_watertight(*parts))
            for part in parts:
                self.assert_has_points(expected, part.positions)

    def test_a_concave_face_of_an_obj_file_stays_one_face(self):
        points = [[0, 0, 0], [2, 0, 0], [2, 1, 1], [1, 1, 0], [1, 2, 0], [0, 2, 0]]
        shape = {"type": "polygons", "positions": points, "faces": [[2, 3, 4, 5, 0, 1]]}
        (self.folder / "l.obj").write_text(obj_text(shape))
        (model,) = self.geometries({"model": "l.obj", "subdivision": 1})
        self.assertEqual(len(model.triangles), 12)
        self.assert_has_points(model, self.refined(shape, subdivision=1).positions)

    def test_objects_share_a_model_only_where_they_refine_it_alike(self):
        (self.folder / "cube.obj").write_text(obj_text(CUBE))
        smooth = {"model": "cube.obj", "subdivision": 1}
        found = self.geometries(smooth, smooth | {"material": {"metallic": 1}}, {"model": "cube.obj"})
        self.assertEqual(sorted(len(each.triangles) for each in found), [12, 48])

    def test_the_camera_sees_the_limit_surface(self):
        self.layers("depth", [parallel_camera(1e-3), {"shape": CUBE, "subdivision": 3}], size=1, spp=1, bounces=0)
        self.assert_close(self.channels["Z"], 5 - 68 / 81, 1e-3)

    def test_faces_that_form_no_proper_surface_give_finite_triangles(self):
        rng = np.random.default_rng(1)
        objects = []
        for i in range(120):
            faces = [rng.integers(0, 7, rng.integers(3, 7)).tolist() for _ in range(rng.integers(1, 9))]
            uvs = rng.integers(0, 2, (sum(map(len, faces)), 2)).tolist()
            shape = {"type": "polygons", "positions": rng.integers(0, 3, (8, 3)).tolist(), "faces": faces, "uvs": uvs}
            rules = {"scheme": ("catmull_clark", "loop", "linear")[i % 3], "linear_uvs": ("none", "boundaries")[i % 2]}
            objects.append({"shape": shape, "subdivision": rules, "displacement": {"vector": [1, 2, 3]}})
        found = [each for each in self.geometries(*objects) if hasattr(each, "positions")]
        self.assertGreater(len(found), 100)
        for geometry in found:
            self.assertTrue(np.isfinite(geometry.positions).all())
            self.assert_close(np.linalg.norm(geometry.normals, axis=1), 1, 1e-6)

    def test_the_budget_names_the_level_that_fits(self):
        error = self.refusal({"shape": CUBE, "subdivision": 12})
        self.assertIn("objects[0].subdivision: 12 levels of subdivision make 201326592 triangles", error)
        self.assertIn("set levels to 10, which makes 12582912", error)
        self.assertIn("levels to 1", self.refusal({"shape": CUBE, "subdivision": {"max_triangles": 191}}))
        self.assertEqual(len(self.refined(CUBE, subdivision={"max_triangles": 192}).triangles), 192)

    def test_mistakes_are_named(self):
        fan = {"positions": [[i, i * i, 0] for i in range(4099)], "faces": [[0, i, i + 1] for i in range(1, 4098)]}
        for changes, words in [
            ({"creases": [[0, 7, 1]]}, "a crease runs from vertex 0 to 7, and no edge does"),
            ({"creases": [[0, 1, -1]]}, "creases[0][2]"),
            ({"faces": [[0, 1]]}, "faces[0]: expected three or more indices"),
            ({"faces": [[0, 1, 8]]}, "faces[0][2]"),
            ({"uvs": [[0, 0]] * 8}, "uvs has 8 values for 24 corners"),
            (fan, "more than 4096 faces meet at a vertex"),
        ]:
            self.assertIn(words, self.refusal({"shape": CUBE | changes, "subdivision": 1}))
        self.assertIn('did you mean "loop"', self.refusal({"shape": CUBE, "subdivision": {"scheme": "lop"}}))
        self.assertIn('needs a "shape" or a "model"', self.refusal({"subdivision": 1}))

    def test_a_morphing_mesh_is_left_alone_with_a_warning(self):
        gltf = Gltf()
        add_square(gltf, {})
        (primitive,) = gltf.parts["meshes"][0]["primitives"]
        primitive["targets"] = [primitive["attributes"]]
        times = add_accessor(gltf, [0, 1])
        channel = {"sampler": 0, "target": {"node": 0, "path": "weights"}}
        gltf.add("animations", samplers=[{"input": times, "output": times}], channels=[channel])
        self.write(gltf)
        found = self.geometries({"model": "scene.gltf", "subdivision": 2})
        self.assertEqual({len(each.triangles) for each in found}, {2})
        self.assertIn("neither subdivided nor displaced", self.log)

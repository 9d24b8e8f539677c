"""Curves and points in PLY files, scene files and archives."""

import json

import numpy as np
from strands import curves, points, tuft
from studio import WHITE, WHITE_SKY, SceneTest, parallel_camera, wall

LINE = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]]


class Files(SceneTest):
    def write_cloud(self, rows, properties="float x,float y,float z"):
        header = ["ply", "format ascii 1.0", f"element vertex {len(rows)}"]
        header += [f"property {each}" for each in properties.split(",")]
        lines = [*header, "end_header", *(" ".join(map(str, row)) for row in rows)]
        (self.folder / "cloud.ply").write_text("\n".join(lines))

    def info(self, arguments):
        return json.loads(self.angara(f"info {arguments} --json").stdout)

    def test_a_scanned_grid_becomes_a_closed_surface_in_its_colours(self):
        steps = np.linspace(-1.5, 1.5, 31)
        rows = [(x, y, 0, 255, 188, 0) for x in steps for y in steps]
        self.write_cloud([*rows, (500, 0, 0, 0, 0, 0)], "float x,float y,float z,uchar red,uchar green,uchar blue")
        self.shoot([parallel_camera(), {"model": "cloud.ply"}], size=16, spp=4, options="--transparent --aov albedo")
        self.assertIn("962 points", self.log)
        self.assert_close(self.alpha, 1)
        albedo = [self.spec("out.exr").channelindex(f"albedo.{name}") for name in "RGB"]
        self.assert_close(self.pixels("out.exr")[..., albedo], (1, 0.503, 0), 1e-3)

    def test_the_radius_is_the_options_or_else_the_files(self):
        self.write_cloud([(0, 0, 0, 0.25), (1, 0, 0, 0.5)], "float x,float y,float z,float radius")
        for options, low, high in (("", -0.25, 1.5), ("--point-radius 2", -2, 3), ("--scale 2", -0.5, 3)):
            info = self.info(f"cloud.ply {options}")
            self.assertEqual(tuple(info["counts"][name] for name in ("points", "strands", "triangles")), (2, 0, 0))
            self.assert_close([info["bounds"]["min"][0], info["bounds"]["max"][0]], (low, high))

    def test_the_pixels_that_a_depth_camera_missed_count_as_one_point(self):
        rows = [(x, y, 50) for x in range(20) for y in range(20)]
        self.write_cloud([(0, 0, 0)] * 1000 + rows)
        # On a square grid, the eighth neighbour is a diagonal one.
        self.assertIn(f"401 points as spheres of radius {0.7 * 2**0.5:.3g}", self.angara("info cloud.ply").stderr)
        self.assertAlmostEqual(self.info("cloud.ply")["bounds"]["min"][2], -0.7 * 2**0.5, 4)

    def test_a_cloud_is_framed_and_lit(self):
        self.write_cloud(tuft(40, 1000).tolist())
        self.angara("render cloud.ply -o out.exr --size 32x32 --spp 1 --transparent --strict")
        pixels = self.pixels("out.exr")
        self.assertGreater(pixels[8:24, 8:24, :3].mean(), 0.05)
        self.assert_close(np.concatenate([pixels[[0, -1], :, 3], pixels[:, [0, -1], 3].T]), 0)

    def test_another_radius_does_not_resume_a_checkpoint(self):
        self.write_cloud(LINE)
        command = "render cloud.ply -o out.exr --size 8x8 --checkpoint work"
        self.angara(f"{command} --spp 1 --point-radius 0.1")
        self.assertIn("scene", self.angara(f"{command} --spp 2 --resume --point-radius 0.2", status=2).stderr)

    def test_an_archive_renders_with_the_same_bits(self):
        hair = curves(tuft(10, 1), [0.01 * i for i in range(10)], WHITE, strand_sizes=5, basis="b_spline")
        objects = [parallel_camera(), hair, points(LINE, 0.2, WHITE, colors=["#ff0000", 0.1, 0.2, 0.3])]
        source = self.shoot(objects, size=16, spp=2, bounces=2, sky=WHITE_SKY)
        self.angara("pack scene.json -o packed.angara")
        self.angara("render packed.angara -o out.exr --size 16x16 --spp 2 --max-bounces 2 --filter box")
        self.assert_same_bits(self.pixels("out.exr")[..., :3], source)
        info = self.info("packed.angara")["counts"]
        self.assertEqual((info["strands"], info["points"]), (10, 4))

    def test_a_data_set_labels_the_hidden_part_of_a_strand(self):
        # The plate hides the left half of the rod from every view along Z.
        rod = curves([[-0.7, 0, 0], [0.7, 0, 0]], 0.2, WHITE) | {"name": "rod"}
        self.write_scene([rod, wall(WHITE, (1, 1), (-0.5, 0, 0.3))], sky=WHITE_SKY)
        self.angara(
            "dataset scene.json -o set --views 1 --size 64x64 --spp 1 --labels bop "
            "--look-at 0,0,0 --distance 4 --azimuth 0 --elevation 0"
        )
        (path,) = self.folder.glob("set/**/scene_gt_info.json")
        (view,) = json.loads(path.read_text()).values()
        self.assert_close(sorted(each["visib_fract"] for each in view), (0.5, 1), 0.02)

    def test_a_warning_says_that_a_cloud_is_not_subdivided(self):
        self.write_cloud(LINE)
        self.write_scene([{"model": "cloud.ply", "subdivision": 1}])
        self.assertIn('points of "cloud.ply" are neither subdivided', self.angara("info scene.json").stderr)

    def test_what_does_not_fit_is_refused_by_name(self):
        cases = {
            "3 radii for 4 positions": curves(LINE, [1, 1, 1], WHITE),
            "radii[1]": points(LINE, [1, -1, 1, 1], WHITE),
            "add up to 5": curves(LINE, 1, WHITE, strand_sizes=[2, 3]),
            "strand_sizes[0]": curves(LINE, 1, WHITE, strand_sizes=[1, 3]),
            "does not divide the 4": curves(LINE, 1, WHITE, strand_sizes=3),
            "3 values for 4 positions": curves(LINE, 1, WHITE, colors=[1, 1, 1]),
            "catmull_rom": curves(LINE, 1, WHITE, basis="bezier"),
            "cannot be subdivided": points(LINE, 1, WHITE) | {"subdivision": 1},
            "key 0 has 3 positions": points(LINE, 1, WHITE) | {"keys": [{"time": 0, "positions": LINE[1:]}]},
            "the time of key 1": points(LINE, 1, WHITE) | {"keys": [{"time": t, "positions": LINE} for t in (1, 0)]},
        }
        for words, item in cases.items():
            with self.subTest(words):
                self.write_scene([item])
                self.assertIn(words, self.angara("info scene.json", status=2).stderr)

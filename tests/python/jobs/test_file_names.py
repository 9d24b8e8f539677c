"""No output replaces an input or another output, and a bad path is reported before any device is needed."""

from jobs import TRIANGLE, JobTest

NO_DEVICE = "--device 99"


class Inputs(JobTest):
    def test_a_texture_is_spared_under_any_name(self) -> None:
        self.put_model("crate", "maps/crate.png")
        (self.folder / "link.png").symlink_to("maps/crate.png")
        (self.folder / "hard.png").hardlink_to(self.folder / "maps/crate.png")
        (self.folder / "other").symlink_to("maps")
        for name in ("maps/crate.png", "link.png", "hard.png", "other/{name}.png", "new/../other/{name}.png"):
            with self.subTest(name):
                self.assert_refused(f"render crate.obj -o {name}", "overwrite an input")

    def test_every_kind_of_output_spares_it(self) -> None:
        self.put_model("crate", "crate.depth.png")
        for option in ("--stats", "--profile", "--checkpoint", "--preview"):
            with self.subTest(option):
                self.assert_refused(f"render crate.obj -o out.exr {option} crate.depth.png", "overwrite an input")
        self.assert_refused("render crate.obj -o crate.png --aov depth", "crate.depth.png .*overwrite an input")

    def test_a_late_frame_is_refused_before_the_first_is_written(self) -> None:
        self.put_model("crate", "7.png")
        self.assert_refused("render crate.obj --turntable 8 -o #.png", "7.png .*overwrite an input")

    def test_one_scene_spares_the_files_of_a_later_one(self) -> None:
        self.put_model("crate", "plain.png")
        self.put_scene("room.json", {"shape": {"type": "box"}})
        self.assert_refused("render plain.obj crate.obj -o {name}.png", "plain.png .*overwrite an input")
        self.assert_refused("render plain.obj room.json -o {name}.exr --stats {name}.json", "room.json")

    def test_a_batch_may_replace_its_own_earlier_pictures_and_warns_once(self) -> None:
        self.put("bare.obj", f"mtllib absent.mtl\n{TRIANGLE}")
        for _ in range(2):
            self.assertEqual(self.job("render plain.obj bare.obj -o {name}.png").count("absent.mtl"), 1)

    def test_a_data_set_spares_textures_and_skies(self) -> None:
        self.put_model("crate", "set/masks/000002.png")
        self.assert_refused("dataset crate.obj -o set --views 3", "000002.png .*overwrite an input")
        self.assert_refused("dataset crate.obj -o other --views 1 --stats crate.mtl", "overwrite an input")
        (self.folder / "set/depth").mkdir()
        self.write_image("set/depth/000001.exr", [[1, 1]])
        self.assert_refused("dataset plain.obj -o set --views 2 --vary-env set/depth", "overwrite an input")

    def test_pack_merge_and_denoise_spare_what_they_read(self) -> None:
        self.job("pack plain.obj -o part.angara")
        self.put_scene("room.json", {"model": "part.angara"})
        self.assert_refused("pack room.json -o part.angara", "overwrite an input")
        self.job("render plain.obj --aov depth -o a.exr --checkpoint sum.depth.png")
        self.assert_refused("denoise a.exr -o ./a.exr", "overwrite an input")
        self.assert_refused("merge sum.depth.png -o sum.png", "overwrite an input")

    def test_a_sum_may_replace_one_of_its_parts(self) -> None:
        for name, samples in (("a", "0:0"), ("b", "1:1")):
            self.job(f"render plain.obj --sample-range {samples} --checkpoint {name}.film")
        self.job("merge a.film b.film --checkpoint ./a.film -o both.pfm")
        self.job("merge a.film -o sum.pfm")
        self.assertEqual(self.content("sum.pfm"), self.content("both.pfm"))

    def test_the_files_of_a_scene_that_is_left_out_are_spared(self) -> None:
        self.put_model("crate", "plain.png")
        self.put_scene("room.json", {"model": "crate.obj"}, {"model": "absent.obj"})
        self.assert_refused("render plain.obj room.json -o {name}.png", "plain.png .*overwrite an input")


class Outputs(JobTest):
    def test_two_never_share_a_name(self) -> None:
        self.put("plain1.obj", TRIANGLE)
        (self.folder / "link.png").symlink_to("a.png")
        for command in (
            "render plain.obj -o a.png -o link.png",
            "render plain.obj -o a.png -o a.depth.png --aov depth",
            "render plain.obj --turntable 12 -o #.png -o 1#.png",
            "render plain.obj --turntable 4 -o #.png --stats 3.png",
            "render plain.obj plain1.obj --turntable 12 -o {name}#.png",
            "dataset plain.obj -o set --views 3 --stats set/transforms.json",
            "dataset plain.obj -o set --views 3 --stats set/views/000002.json",
            "merge absent.film -o a.png -o ./a.png",
            "denoise absent.exr -o a.png -o link.png",
            "compare a.exr b.exr --diff c.png --page c.png",
        ):
            with self.subTest(command):
                self.assert_refused(command, "named twice")

    def test_a_scene_whose_picture_is_an_earlier_ones_aov_is_left_out(self) -> None:
        self.put("plain.depth.obj", TRIANGLE)
        log = self.job("render plain.obj plain.depth.obj --aov depth -o {name}.png", 2)
        self.assertRegex(log, "plain.depth.obj is left out: .*named twice")
        self.job("render plain.obj --aov depth -o alone.png")
        self.assertEqual(self.content("plain.depth.png"), self.content("alone.depth.png"))

    def test_each_path_is_tried_before_the_first_frame(self) -> None:
        self.put("other.obj", TRIANGLE)
        self.put("out/other", "no folder")
        for folder in ("5.png", "a.normal.png", "set/normals/000002.png"):
            (self.folder / folder).mkdir(parents=True)
        for command, path in (
            ("render plain.obj --turntable 6 -o #.png", "5.png"),
            ("render plain.obj --aov normal -o a.png", "a.normal.png"),
            ("render plain.obj other.obj -o out/{name}/a.png", "out/other/a.png"),
            ("dataset plain.obj -o set --views 3", "000002.png"),
        ):
            with self.subTest(command):
                self.assert_refused(f"{command} {NO_DEVICE}", path, 4)

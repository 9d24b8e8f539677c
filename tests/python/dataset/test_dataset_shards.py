"""Shards, continued runs, and refusals."""

import os
import shutil
import signal
import time

import numpy as np
from harness import TIMEOUT
from views import DatasetTest, crates

SET = "--size 24x16 --vary-env a.exr --vary-env b.exr --vary-env-rotate 0:360 --vary-lamp-strength 0:2"


class Shards(DatasetTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(crates().lamp((0, 3, 0), 5))
        self.write_image("a.exr", np.arange(32).reshape(4, 8) / 32)
        self.write_image("b.exr", np.eye(4, 8))

    def times(self, pattern: str) -> dict[str, int]:
        return {str(path): path.stat().st_mtime_ns for path in self.folder.glob(pattern)}

    def holds(self, name: str, data: bytes) -> bool:
        try:
            return (self.folder / name).read_bytes() == data
        except FileNotFoundError:
            return False

    def test_shards_that_run_at_once_in_one_folder_equal_the_whole(self) -> None:
        self.dataset(f"--views 7 {SET}", "whole")
        command = f"dataset scene.gltf -o set --spp 1 --max-bounces 1 --views 7 {SET}"
        for process in [self.start(f"{command} --shard {shard}/3") for shard in (1, 2, 3)]:
            self.finish(process)
        self.assert_same_files("set", "whole")

    def test_shards_that_are_copied_together_equal_the_whole_and_need_no_device(self) -> None:
        self.dataset(f"--views 5 {SET} --device 0,0", "whole")
        for shard in range(2):
            transforms = self.dataset(f"--views 5 {SET} --device 0 --shard {shard}/2", f"shard{shard}")
            own = list(range(shard, 5, 2))
            self.assertEqual([frame["view"] for frame in transforms["frames"]], own)
            self.assertEqual([image["id"] for image in self.json(f"shard{shard}/annotations.json")["images"]], own)
            self.assertFalse(transforms["complete"])
            self.assertIn(f"{len(own)} of the 5 views", self.log)
            shutil.copytree(self.folder / f"shard{shard}", self.folder / "set", dirs_exist_ok=True)
        self.assertTrue(self.dataset(f"--views 5 {SET} --skip-existing --device 99")["complete"])
        self.assert_same_files("set", "whole")

    def test_a_set_grows_without_changing_its_views(self) -> None:
        self.dataset(f"--views 4 {SET}", "whole")
        self.dataset(f"--views 2 {SET}")
        self.dataset(f"--views 4 {SET} --skip-existing --stats stats.json")
        self.assert_same_files("set", "whole")
        stats = self.json("stats.json")
        self.assertEqual(stats["samples"], 2 * 24 * 16)
        self.assertGreater(stats["seconds"]["render"], 0)
        self.assertGreater(stats["seconds"]["total"], stats["seconds"]["import"])

    def test_a_view_that_a_kill_left_half_written_is_made_again(self) -> None:
        options = f"--views 6 {SET} --format exr --compression none --write depth"
        self.dataset(options, "whole")
        # The files of an earlier set lie in the way, and have the same sizes as the new ones.
        self.dataset(f"{options} --seed 1")
        # Nobody reads the pipe, so view 3 gets its colour and then waits to write its depth.
        depth, stale = self.folder / "set/depth/000003.exr", self.folder / "stale.exr"
        depth.rename(stale)
        os.mkfifo(depth)
        process = self.start(f"dataset scene.gltf -o set --spp 1 --max-bounces 1 {options}")
        expected = {name: data for name, data in self.contents("whole").items() if name.startswith(("views", "images"))}
        del expected["views/000003.json"]
        deadline = time.monotonic() + TIMEOUT
        while not all(self.holds(f"set/{name}", data) for name, data in expected.items()):
            self.assertIsNone(process.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        process.kill()
        self.finish(process, -signal.SIGKILL)
        stale.replace(depth)
        self.assertEqual(depth.stat().st_size, (self.folder / "whole/depth/000003.exr").stat().st_size)
        self.assertFalse((self.folder / "set/transforms.json").exists())

        finished = self.times("set/images/00000[!3].exr")
        self.dataset(f"{options} --skip-existing")
        self.assertIn("kept 5 that existed", self.log)
        self.assertEqual(self.times("set/images/00000[!3].exr"), finished)
        self.assert_same_files("set", "whole")

    def test_a_view_with_a_missing_or_short_file_is_made_again(self) -> None:
        self.dataset(f"--views 5 {SET}", "whole")
        shutil.copytree(self.folder / "whole", self.folder / "set")
        (self.folder / "set/masks/000000.png").rename(self.folder / "set/masks/.000000.png.0123abcd.tmp")
        for name in ("depth/000001.exr", "images/000002.png", "views/000003.json"):
            path = self.folder / "set" / name
            path.write_bytes(path.read_bytes()[:-9])
        self.dataset(f"--views 5 {SET} --skip-existing")
        self.assertIn("kept 1 that existed", self.log)
        self.assert_same_files("set", "whole")

    def test_a_damaged_view_of_another_shard_keeps_a_set_from_being_complete(self) -> None:
        self.dataset(f"--views 4 {SET} --shard 0/2")
        path = self.folder / "set/images/000002.png"
        sound = path.read_bytes()
        path.write_bytes(sound[:60] + bytes([sound[60] ^ 1]) + sound[61:])
        transforms = self.dataset(f"--views 4 {SET} --shard 1/2")
        self.assertEqual([frame["view"] for frame in transforms["frames"]], [0, 1, 3])
        self.assertFalse(transforms["complete"] or self.json("set/annotations.json")["info"]["complete"])
        self.assertIn("first view 2, have damaged files", self.log)
        self.assertTrue(self.dataset(f"--views 4 {SET} --skip-existing")["complete"])
        self.assertEqual(path.read_bytes(), sound)

    def test_views_made_in_another_way_are_neither_kept_nor_lost(self) -> None:
        self.dataset(f"--views 2 {SET}")
        before = self.contents("set")
        changes = "--seed 1,--spp 2,--fov 50,--sphere,--exposure 1,--env-strength 2,--vary-env-tint 0.1,--write color"
        for change in changes.split(","):
            self.assertIn("other files, options", self.refusal(f"--views 3 {SET} --skip-existing {change}"))
        self.write(crates().lamp((0, 3, 0), 6))
        self.assertIn("other files, options", self.refusal(f"--views 3 {SET} --skip-existing"))
        self.refusal(f"--views 2 {SET} --device 99", 3)
        self.assertEqual(self.contents("set"), before)

        # A shard of the new set does not list what is left of the old one.
        self.assertEqual([frame["view"] for frame in self.dataset(f"--views 2 {SET} --shard 1/2")["frames"]], [1])

    def test_bad_options_are_refused_by_name(self) -> None:
        for options, message in (
            ("", "--views N"),
            ("--views 0", "--views"),
            ("--views 1 --poses p.json", "excludes"),
            ("--poses p.json", "cannot read p.json"),
            ("--views 1 --shard 3/2", "--shard"),
            ("--views 1 --distance 2:1", "LOW:HIGH"),
            ("--views 1 --elevation 0:91", "-90 to 90"),
            ("--views 1 --intrinsics 1,2,3", "four numbers"),
            ("--views 1 --intrinsics 9,9,30,4 --size 8x8", "principal point"),
            ("--views 1 --write colour", "expected one of color"),
            ("--views 1 --vary-env none.exr", "none.exr"),
            ("--views 1 --vary-env a.exr --env b.exr", "both name the sky"),
        ):
            self.assertIn(message, self.refusal(options))
        self.assertNotIn("set", self.files())

    def test_inputs_and_other_files_are_not_overwritten(self) -> None:
        (self.folder / "set").write_text("a file")
        self.assertIn("cannot make the folder", self.refusal("--views 1", 4))
        (self.folder / "set").unlink()
        self.dataset("--views 1 --size 4x4")
        self.assertIn("would be overwritten", self.refusal("--poses set/transforms.json"))
        self.assertIn("would be overwritten", self.refusal("--views 1 --stats scene.gltf"))

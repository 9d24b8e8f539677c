"""Files from strangers: what they can reach, and what of them reaches the terminal."""

import numpy as np
import OpenImageIO as oiio
from jobs import TRIANGLE, JobTest


class Strangers(JobTest):
    def test_confine_covers_poses_and_folders_of_skies(self) -> None:
        self.put("in/t.obj", TRIANGLE)
        self.put("out/private.json", {"frames": [{"transform_matrix": np.eye(4).tolist(), "w": "private"}]})
        self.put("out/private.hdr", "")
        (self.folder / "in/poses.json").symlink_to("../out/private.json")
        (self.folder / "in/skies").symlink_to("../out")
        for option in ("--poses in/poses.json", "--views 1 --vary-env in/skies", "--views 1 --vary-env out"):
            log = self.job(f"dataset in/t.obj -o set {option} --confine in", 2)
            self.assertIn("to which reading is confined", log)
            self.assertNotIn("private", log)

    def test_a_long_name_is_cut_and_the_message_keeps_its_ends(self) -> None:
        for name in ("é" * 500_000, "\n" * 500_000, "\x1b[2J\n" * 100_000):
            self.put_scene("s.json", {"shape": {"type": "box"}, "material": name})
            log = self.job("info s.json", 2)
            self.assertRegex(log, "^error: s.json")
            self.assertLess(len(log.encode()), 8200)
            self.assertNotIn("\x1b", log)
            self.put_scene("s.json", {"shape": {"type": "box"}, "name": name[:500]})
            self.assertLess(len(self.angara("info s.json").stdout.encode()), 3000)

    def test_the_names_of_an_images_channels_are_escaped(self) -> None:
        for name, channels in (("a.exr", ("\x1b[2J.Y", "\x9b2J.Y")), ("b.exr", ("\x1b[2J.Y", "\x1b[1J.Y"))):
            spec = oiio.ImageSpec(2, 2, 2, oiio.FLOAT)
            spec.channelnames = channels
            self.assertTrue(oiio.ImageBuf(spec).write(str(self.folder / name)))
        for option in ("", "--json"):
            report = self.angara(f"compare a.exr b.exr {option}", 5).stdout
            self.assertIn("[2J", report)
            self.assertNotRegex(report, "[\x1b\x9b]")

    def test_a_huge_file_of_another_kind_is_refused_by_its_start(self) -> None:
        with (self.folder / "huge").open("wb") as sparse:
            sparse.truncate(1 << 40)
        self.assertIn("not a checkpoint", self.job("merge huge -o a.exr", 2))
        self.assertIn("not an EXR", self.job("denoise huge -o a.exr", 2))

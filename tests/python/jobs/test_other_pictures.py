"""Samples and views are combined only if they show one picture, even where the files' bytes agree."""

import unittest
from collections.abc import Callable
from pathlib import Path

from harness import PROGRAM
from jobs import TRIANGLE, JobTest


class OtherPictures(JobTest):
    def assert_kept_apart(self, change: Callable[[], None]) -> None:
        self.job("render s.json --spp 4 --sample-range 0:1 --checkpoint a.film")
        views = "dataset s.json -o set --views 2 --look-at 0,0,0 --distance 9"
        self.job(f"{views} --shard 0/2")
        change()
        self.job("render s.json --spp 4 --sample-range 2:3 --checkpoint b.film")
        self.assert_refused("merge a.film b.film -o sum.exr", "another scene.*texture.*link")
        self.assert_refused("render s.json --spp 4 --checkpoint a.film --resume", "another scene")
        self.assert_refused(f"{views} --shard 1/2 --skip-existing", "view 0 .*other files")
        self.assertIn("not listed", self.job(f"{views} --shard 1/2"))
        self.assertEqual(self.listed(), [1])

    @unittest.skipUnless(Path(PROGRAM).with_name("angara-oiio.so").exists(), "the OpenImageIO module is not built")
    def test_a_texture_that_one_machine_cannot_decode(self) -> None:
        texture = self.write_image("red.tif", [[(1, 0, 0)]])
        self.put_scene("s.json", {"shape": {"type": "box"}, "material": {"base_color": {"texture": texture}}})
        self.assert_kept_apart(lambda: self.environment.update(ANGARA_READER_DIR=str(self.folder)))

    def test_a_link_that_leads_to_another_of_the_scenes_models(self) -> None:
        self.put("wide.obj", TRIANGLE.replace("v 1 0 0", "v 2 0 0"))
        link = self.folder / "current.obj"
        link.symlink_to("plain.obj")
        self.put_scene(
            "s.json",
            *({"model": f"{name}.obj", "position": [0, 0, z]} for z, name in enumerate(("plain", "wide", "current"))),
        )

        def point_elsewhere() -> None:
            link.unlink()
            link.symlink_to("wide.obj")

        self.assert_kept_apart(point_elsewhere)

    def test_a_texture_that_is_damaged_everywhere_is_one_picture(self) -> None:
        self.put_model("crate", "crate.png")
        self.put("crate.png", "no image")
        self.job("render crate.obj --checkpoint a.film")
        self.assertIn("2 of 4", self.job("render crate.obj --spp 4 --checkpoint a.film --resume"))
        self.job("dataset crate.obj -o set --views 1")
        self.assertIn("kept 1", self.job("dataset crate.obj -o set --views 2 --skip-existing"))

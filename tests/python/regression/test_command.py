"""`angara compare` and `angara average`, on files that OpenImageIO writes and reads."""

import base64
import json
import re
from typing import Any

import numpy as np
import numpy.typing as npt
import OpenImageIO as oiio
from harness import ProgramTest


class Compare(ProgramTest):
    def image(self, name: str, pixels: npt.ArrayLike, channels: str = "R G B") -> None:
        values = np.asarray(pixels, dtype=np.float32)
        spec = oiio.ImageSpec(values.shape[1], values.shape[0], values.shape[2], "float" if ".exr" in name else "uint8")
        spec.channelnames = channels.split()
        output = oiio.ImageOutput.create(name)
        self.assertTrue(output.open(str(self.folder / name), spec) and output.write_image(values) and output.close())

    def figures(self, arguments: str, status: int) -> Any:
        return json.loads(self.angara(f"compare {arguments} --json", status).stdout)

    def write_pair(self) -> None:
        self.image("a.exr", [[[1, 1, 1], [1, 4, 1], [1, 1, 1], [0, 1, 1]]])
        self.image("b.exr", np.ones((1, 4, 3)))

    def test_the_status_is_5_beyond_each_threshold(self) -> None:
        self.write_pair()
        self.assertIn("the first is at 1,0", self.angara("compare a.exr b.exr", 5).stdout)
        self.assertAlmostEqual(self.figures("a.exr b.exr", 5)["layers"]["color"]["rmse"], (10 / 12) ** 0.5)
        for option, tight, loose in (
            ("tolerance", 2.9, 3),
            ("relative", 2.9, 3),
            ("outliers", 0.4, 0.5),
            ("max-rmse", 0.9, 0.92),
        ):
            self.angara(f"compare a.exr b.exr --{option} {tight}", 5)
            self.angara(f"compare a.exr b.exr --{option} {loose}")

    def test_the_difference_is_signed_in_exr_and_red_or_blue_in_png(self) -> None:
        self.write_pair()
        self.angara("compare a.exr b.exr --diff d.exr", 5)
        self.assert_close(self.pixels("d.exr"), self.pixels("a.exr") - 1, 0)
        self.angara("compare a.exr b.exr --diff d.png", 5)
        same, above, _, below = self.pixels("d.png")[0]
        self.assertEqual((same.max(), above.argmax(), below.argmax()), (0, 0, 2))

    def test_the_page_shows_expected_and_then_actual(self) -> None:
        self.image("a.png", np.full((2, 3, 3), 0.2))
        self.image("<b>.png", np.full((2, 3, 3), 0.6))
        self.angara("compare a.png <b>.png --page page.html", 5)
        page = (self.folder / "page.html").read_text()
        self.assertNotIn("<b>", page)
        for name, text in zip(("expected", "actual", "difference"), re.findall('base64,([^"]*)', page), strict=True):
            (self.folder / f"{name}.png").write_bytes(base64.b64decode(text, validate=True))
        self.assert_close(self.pixels("expected.png"), 0.6)
        self.assert_close(self.pixels("actual.png"), 0.2)

    def test_png_and_jpeg_are_compared_as_encoded(self) -> None:
        self.image("a.png", np.full((8, 8, 4), (0.6, 0.6, 0.6, 1)), "R G B A")
        self.image("b.jpg", np.full((8, 8, 3), 0.4))
        layers = self.figures("a.png b.jpg", 5)["layers"]
        self.assert_close(layers["color"]["mean_error"], 0.2, 1 / 255)
        self.assertEqual(layers["alpha"]["max_error"], 0)

    def test_a_pfm_agrees_with_an_opaque_exr(self) -> None:
        (self.folder / "a.pfm").write_bytes(b"PF\n1 2\n-1\n" + np.arange(6, dtype="<f4").tobytes())
        self.image("b.exr", [[[3, 4, 5, 1]], [[0, 1, 2, 1]]], "R G B A")
        self.angara("compare a.pfm b.exr")

    def test_other_sizes_and_missing_channels_are_differences(self) -> None:
        self.write_pair()
        self.image("tall.exr", np.ones((2, 4, 3)))
        self.image("deep.exr", np.ones((1, 4, 4)), "R G B Z")
        self.assertEqual(
            self.figures("b.exr tall.exr --diff d.png", 5)["faults"], ["the sizes differ: 4 x 1 and 4 x 2"]
        )
        self.assertEqual(self.figures("b.exr deep.exr", 5)["faults"], ["the image lacks Z"])
        self.assertEqual(self.figures("deep.exr b.exr", 5)["faults"], ["the reference lacks Z"])
        self.angara("compare b.exr deep.exr --layers color")

    def test_an_average_brings_its_noise_to_the_comparison(self) -> None:
        for name, value in (("1", 1), ("3", 3), ("5", 5), ("9", 9)):
            self.image(f"{name}.exr", np.full((1, 1, 3), value))
        self.angara("average -o mean.exr 1.exr 3.exr 5.exr")
        # The error is 6, and its standard deviation 2 * sqrt(3 * (1 + 1 / 3)) = 4.
        for files in ("9.exr mean.exr", "mean.exr 9.exr"):
            self.angara(f"compare {files} --variance-factor 3 --sigmas 1.51")
            self.angara(f"compare {files} --variance-factor 3 --sigmas 1.49", 5)

    def test_bad_input_is_named(self) -> None:
        self.write_pair()
        self.image("c.png", np.ones((1, 4, 3)))
        (self.folder / "text.exr").write_text("no image")
        before = self.files()
        for arguments, status, words in (
            ("compare a.exr absent.exr", 2, "absent.exr"),
            ("compare a.exr text.exr", 2, "text.exr: not an image"),
            ("compare c.png a.exr", 2, "a.exr holds linear light"),
            ("compare a.exr b.exr --layers depth", 2, "the reference has color"),
            ("compare a.exr b.exr --outliers 5", 2, "from 0 to 1"),
            ("compare a.exr b.exr --diff b.exr", 2, "overwrite an input"),
            ("compare a.exr b.exr --diff absent/d.png", 4, "absent/d.png"),
            ("average a.exr b.exr -o mean.png", 2, "only EXR"),
        ):
            self.assertIn(words, self.angara(arguments, status).stderr)
        self.assertEqual(self.files(), before)

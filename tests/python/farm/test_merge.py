"""Ranges of samples add up to the bits of one render."""

import itertools

from farm import FarmTest
from harness import noisy_scene


class Merging(FarmTest):
    def setUp(self) -> None:
        super().setUp()
        for name, samples in {"a": "0:4", "b": "5:22", "c": "23:36"}.items():
            self.part(name, f"--sample-range {samples}")

    def part(self, name: str, options: str) -> str:
        return self.frame(f"--spp 37 --checkpoint {name}.film {options}")

    def merge(self, names: str, options: str = "--denoise -o out.exr", status: int = 0) -> str:
        return self.angara(f"merge {' '.join(f'{name}.film' for name in names)} {options}", status).stderr

    def test_three_ranges_in_any_order_and_without_the_scene(self) -> None:
        self.frame("--spp 37 -o whole.exr -o whole.png --exposure 1")
        (self.folder / "scene.gltf").unlink()
        for order in itertools.permutations("abc"):
            self.assertNotIn("warning", self.merge("".join(order), "--denoise -o out.exr -o out.png --exposure 1"))
            self.assert_same_image("out.exr", "whole.exr")
            self.assertEqual(self.content("out.png"), self.content("whole.png"))

    def test_a_sum_with_a_gap_warns_and_can_be_filled(self) -> None:
        self.frame("--spp 37 -o whole.exr")
        self.assertRegex(self.merge("ca", "--checkpoint s.film"), "warning: .*gap.* 5:22")
        self.assertRegex(self.merge("ab"), "warning: .*gap.* 23:36")
        self.merge("bs")
        self.assert_same_image("out.exr", "whole.exr")
        self.part("s", "--sample-range 5:22 --resume -o filled.exr")
        self.assert_same_image("filled.exr", "whole.exr")

    def test_parts_that_were_planned_for_other_totals(self) -> None:
        self.frame("--spp 50 --sample-range 37:49 --checkpoint d.film")
        self.merge("dcba")
        self.frame("--spp 50 -o whole.exr")
        self.assert_same_image("out.exr", "whole.exr")

    def test_refusals_name_the_part_and_the_reason(self) -> None:
        self.part("o", "--sample-range 20:30")
        self.part("s", "--sample-range 5:6 --seed 2")
        (self.folder / "d.film").write_bytes(self.content("b.film")[:-100])
        self.write(noisy_scene())
        self.part("x", "--sample-range 5:6")
        reasons = {
            "abo": "overlap: b.film and o.film both hold 20:22",
            "aa": "overlap",
            "as": "s.film has other settings.*--seed",
            "ax": "x.film is of another scene",
            "ad": "d.film: it is damaged",
            "az": "z.film",
        }
        for names, reason in reasons.items():
            with self.subTest(names):
                self.assertRegex(self.merge(names, status=2), f"error: .*{reason}")
        self.assertIn("not a checkpoint", self.angara("merge scene.gltf -o out.exr", 2).stderr)
        self.assertNotIn("out.exr", self.files())

    def test_denoising_needs_its_guides(self) -> None:
        self.angara("render scene.gltf --size 8x8 --spp 2 --checkpoint p.film")
        self.assertIn("--aov denoise", self.merge("p", status=2))

    def test_a_time_limit_hides_no_gap(self) -> None:
        self.part("t", "--sample-range 0:4 --time-limit 3600")
        for names in ("tb", "bt"):
            self.assertRegex(self.merge(names), "warning: .*gap.* 23:36")

    def test_a_caught_shadow_follows_the_options_of_the_merge(self) -> None:
        (self.folder / "ball.json").write_text('{"version": 1, "objects": [{"shape": {"type": "sphere"}}]}')
        shot = "render ball.json --size 24x24 --spp 8 --ground shadow"
        for sampled, merged in (("", "--background #8080ff"), ("--denoise", "")):
            self.angara(f"{shot} {sampled} --checkpoint p.film")
            self.merge("p", f"{merged} -o out.jpg -o out.exr")
            self.angara(f"{shot} {merged} -o whole.jpg -o whole.exr")
            self.assertEqual(self.content("out.jpg"), self.content("whole.jpg"))
            self.assertEqual(self.spec("out.exr").channelnames, self.spec("whole.exr").channelnames)

"""A render that is stopped, in whatever way, goes on to the bits of one that was not."""

import random
import resource
import shutil
import signal
import time
from pathlib import Path

from farm import ENDLESS, FRAME, FarmTest, rewrite, take_apart
from harness import noisy_scene

KEEP = "--checkpoint a.film --resume"
STORED = Path(__file__).parents[2] / "data/stored"


class Resuming(FarmTest):
    def kill_at_random_moments(self, options: str, kills: int) -> None:
        """Each run may have gained nothing, and may die while it writes."""
        moments = random.Random(7)
        for _ in range(kills):
            process = self.start(f"render {FRAME} {options} {KEEP} --checkpoint-every 0 -o out.exr --verbose 1")
            assert process.stderr
            self.assertTrue(any(line.startswith("Wrote a.film") for line in process.stderr))
            time.sleep(moments.uniform(0, 0.1))
            process.kill()
            self.finish(process, -signal.SIGKILL)

    def test_killed_at_random_moments(self) -> None:
        # The number of samples may change, so the runs that are killed can be sure not to finish.
        self.kill_at_random_moments(ENDLESS, 6)
        reached = self.samples_in("a.film")
        self.assertGreater(reached, 0)
        samples = f"--spp {reached + 37}"
        log = self.frame(f"{samples} {KEEP} -o out.exr --stats s.json")
        self.assertRegex(log, f"Resuming a.film, which has .*{reached} of")
        self.assertLess(self.json("s.json")["samples"], (reached + 37) * 45 * 35)
        self.frame(f"{samples} -o whole.exr")
        self.assert_same_image("out.exr", "whole.exr")

    def test_adaptive_sampling_decides_as_if_it_had_not_stopped(self) -> None:
        adaptive = "--noise-threshold 0.04"
        self.frame(f"{adaptive} --spp 200 -o whole.exr")
        counts = self.pixels("whole.exr")[:, :, self.spec("whole.exr").channelnames.index("sample-count.Y")]
        self.assertLess(counts.min(), counts.max())
        for samples in (5, 32, 41, 100, 200):
            self.frame(f"{adaptive} --spp {samples} {KEEP} -o out.exr")
        self.assert_same_image("out.exr", "whole.exr")

    def test_a_signal_writes_the_checkpoint_and_no_image(self) -> None:
        reached = 0
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start(f"render {FRAME} {ENDLESS} {KEEP} --checkpoint-every 9999 -o out.exr")
            assert process.stderr
            self.assertTrue(any("%" in line for line in process.stderr))
            process.send_signal(number)
            self.finish(process, 128 + number)
            self.assertEqual(self.files(), {"scene.gltf", "a.film"})
            self.assertGreater(self.samples_in("a.film"), reached)
            reached = self.samples_in("a.film")

    def test_a_finished_render_goes_on_to_more_samples(self) -> None:
        for samples in (1, 7, 7, 40):
            self.frame(f"--spp {samples} {KEEP} -o out.exr")
            self.frame(f"--spp {samples} -o whole.exr")
            self.assert_same_image("out.exr", "whole.exr")

    def test_without_resume_it_starts_anew_and_says_so(self) -> None:
        self.frame(f"--spp 9 {KEEP}")
        self.assertIn("add --resume", self.frame("--spp 2 --checkpoint a.film"))
        self.assertEqual(self.samples_in("a.film"), 2)

    def test_each_frame_of_a_batch_has_its_own(self) -> None:
        batch = "--turntable 2 --resume --checkpoint films/#.film"
        self.frame(f"{batch} --spp 3")
        self.frame(f"{batch} --spp 8 -o out#.exr")
        self.frame("--turntable 2 --spp 8 -o whole#.exr")
        for view in range(2):
            self.assert_same_image(f"out{view}.exr", f"whole{view}.exr")
        self.assertIn("####", self.frame(f"--turntable 2 {KEEP}", 2))

    def test_resuming_with_fewer_samples_loses_nothing(self) -> None:
        self.frame(f"--spp 70 {KEEP} -o whole.exr")
        self.assertIn("they all stay", self.frame(f"--spp 4 {KEEP} -o out.exr"))
        self.assert_same_image("out.exr", "whole.exr")
        self.angara("merge a.film --denoise -o merged.exr")
        self.assert_same_image("merged.exr", "whole.exr")

    def test_a_full_disk_leaves_the_earlier_checkpoint_and_still_tries_the_image(self) -> None:
        # Above what the driver writes for itself.
        limit = 12 << 20
        large = f"render scene.gltf --size 800x600 --max-bounces 0 {KEEP} --checkpoint-every 0"
        self.angara(f"{large} --spp 1")
        earlier = self.content("a.film")
        self.assertGreater(len(earlier), limit)

        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        log = self.angara(f"{large} --spp 2 -o out.jpg", 4, preexec_fn=limit_files).stderr
        self.assertRegex(log, "error: .*a.film")
        self.assertEqual(self.content("a.film"), earlier)
        self.assertEqual(self.files(), {"scene.gltf", "a.film", "out.jpg"})


class Refusals(FarmTest):
    def setUp(self) -> None:
        super().setUp()
        self.frame(f"--spp 4 {KEEP}")

    def assert_refused(self, options: str, reason: str) -> None:
        earlier = self.content("a.film")
        self.assertRegex(self.frame(f"--spp 8 {KEEP} -o out.exr {options}", 2), f"error: (?=.*a.film).*{reason}")
        self.assertEqual(self.content("a.film"), earlier)
        self.assertNotIn("out.exr", self.files())

    def test_files_of_one_name_that_change_places_are_another_scene(self) -> None:
        for folder, x in (("a", 1), ("b", 2)):
            (self.folder / folder).mkdir()
            (self.folder / folder / "part.obj").write_text(f"v 0 0 0\nv {x} 0 0\nv 0 1 0\nf 1 2 3\n")
        objects = '[{"model": "a/part.obj"}, {"model": "b/part.obj", "position": [0, 1, 0]}]'
        (self.folder / "two.json").write_text(f'{{"version": 1, "objects": {objects}}}')
        job = "render two.json --size 8x8 --checkpoint two.film --resume"
        self.angara(f"{job} --spp 1")
        for old, new in (("a", "c"), ("b", "a"), ("c", "b")):
            (self.folder / old).rename(self.folder / new)
        self.assertIn("another scene", self.angara(f"{job} --spp 2", 2).stderr)

    def test_other_settings_are_named(self) -> None:
        changes = "--size 60x40", "--crop 0,0,45,35", "--seed 1", "--max-bounces 2", "--clamp 3", "--filter box"
        later = "--clamp-indirect 3", "--filter-glossy 1"
        for change in (*changes, *later, "--transparent", "--noise-threshold 0.1", "--ao-distance 2"):
            with self.subTest(change):
                self.assert_refused(change, f"other settings.*{change.split()[0]}")

    def test_a_setting_of_a_later_release_is_not_ignored(self) -> None:
        header, _ = take_apart(self.folder / "a.film")
        rewrite(self.folder / "a.film", settings=header["settings"] | {"guiding": True})
        self.assert_refused("", 'the setting "guiding", which this Angara lacks')

    def test_another_scene(self) -> None:
        for change in ("--fov 30", "--env 1,1,1", "--look-from 0,0.1,0"):
            with self.subTest(change):
                self.assert_refused(change, "another scene")
        self.write(noisy_scene())
        self.assert_refused("", "another scene")

    def test_a_moved_or_reformatted_scene_and_another_look_are_the_same_frame(self) -> None:
        (self.folder / "moved.gltf").write_bytes(self.content("scene.gltf") + b"\r\n")
        options = FRAME.replace("scene.gltf", "moved.gltf")
        log = self.angara(f"render {options} --spp 5 {KEEP} --exposure 1 --tonemap agx -o out.png").stderr
        self.assertNotIn("warning", log)
        self.assertEqual(self.samples_in("a.film"), 5)

    def test_overlapping_samples(self) -> None:
        self.frame("--spp 8 --sample-range 4:5 --checkpoint a.film")
        self.assert_refused("--sample-range 2:4", "overlap.* 4:4")

    def test_damage_anywhere(self) -> None:
        whole = self.content("a.film")
        places = (0, 9, 13, 40, len(whole) // 2, len(whole) - 1)
        flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
        for index, damaged in enumerate([*flipped, *(whole[:at] for at in places), whole + b"\0"]):
            with self.subTest(index):
                (self.folder / "a.film").write_bytes(damaged)
                self.assert_refused("", "damaged")

    def test_a_later_version(self) -> None:
        rewrite(self.folder / "a.film", version=3)
        self.assert_refused("", "version 3 of the format")

    def test_another_build_or_device_is_only_a_warning(self) -> None:
        self.frame("--spp 8 --sample-range 4:7 --checkpoint b.film")
        rewrite(self.folder / "a.film", builds=["0.0.1+0"], devices=["Abacus"])
        for log in self.angara("merge b.film a.film -o out.exr").stderr, self.frame(f"--spp 8 {KEEP}"):
            self.assertRegex(log, r"warning: .*another build.*0\.0\.1")
            self.assertRegex(log, "warning: .*device model.*Abacus")

    def test_bad_options(self) -> None:
        reasons = {
            "--resume": "--checkpoint",
            "--sample-range 3": "A:B",
            "--sample-range 5:4": "--sample-range",
            "--spp 8 --sample-range 0:8": "raise --spp",
            "--sample-range 0:1 --noise-threshold 0.1": "noise threshold",
            "--checkpoint out.exr": "named twice",
            "--checkpoint scene.gltf": "named twice",
        }
        for options, reason in reasons.items():
            with self.subTest(options):
                self.assertIn(reason, self.frame(f"-o out.exr {options}", 2))
        self.assertIn("absent/a.film", self.frame("--checkpoint absent/a.film", 4))


class StoredFormats(FarmTest):
    """These files stand for what users keep. They are never made anew; a new version of the format adds its own."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(STORED, self.folder, dirs_exist_ok=True)

    def test_version_1_gives_its_image(self) -> None:
        self.angara("merge version-1.film -o out.exr")
        self.assertEqual(self.spec("out.exr").channelnames, self.spec("version-1.exr").channelnames)
        self.assert_same_bits(self.pixels("out.exr"), self.pixels("version-1.exr"))

    def test_version_1_resumes(self) -> None:
        self.assertEqual(self.samples_in("version-1.film"), 16)
        log = self.angara("render still-life.json --spp 32 --checkpoint version-1.film --resume -o out.exr").stderr
        self.assertIn("which has 16 of 32", log)
        self.assertEqual(self.samples_in("version-1.film"), 32)
        self.angara("render still-life.json --spp 32 -o whole.exr")
        means = [self.pixels(name)[:, :, :4].mean(axis=(0, 1)) for name in ("out.exr", "whole.exr")]
        self.assert_close(means[0] / means[1], 1, 0.02)

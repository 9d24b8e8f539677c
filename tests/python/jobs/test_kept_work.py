"""What can be known to fail is reported before rendering, and what fails afterwards costs nothing else."""

import os
import re
import resource
import signal

from jobs import SMALL, TRIANGLE, JobTest


class BeforeRendering(JobTest):
    def test_a_denoiser_that_lacks_memory(self) -> None:
        tight = "--size 128x128 --denoise --memory-limit 6M --verbose 1"
        for command in ("render plain.obj -o a.exr", "dataset plain.obj -o set --views 2"):
            log = self.job(f"{command} {tight}", 3)
            self.assertRegex(log, "error: .*[Dd]enois")
            self.assertNotIn("traced", log)
        self.assertEqual(list(self.folder.rglob("*.exr")), [])

    def test_any_bad_sky_map(self) -> None:
        (self.folder / "skies").mkdir()
        for name in "abc":
            self.write_image(f"skies/{name}.exr", [[1, 1]])
        self.put("skies/z.hdr", "<html>404</html>")
        self.assert_refused("dataset plain.obj -o set --views 1 --vary-env skies --device 99", "z.hdr")


class FailedOutputs(JobTest):
    def fill_disk_for(self, *names: str) -> None:
        for name in names:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).symlink_to("/dev/full")

    def test_the_other_files_of_a_frame_are_written(self) -> None:
        self.fill_disk_for("full.exr", "a.depth.png")
        files = "-o full.exr -o a.png -o a.exr --checkpoint b.film"
        for command in ("render plain.obj --aov depth,normal --stats s.json", "merge a.film"):
            log = self.job(f"{command} {files}", 4)
            self.assertRegex(log, "warning: .*a.depth.png(?s:.*)error: .*full.exr")
            (self.folder / "b.film").rename(self.folder / "a.film")
            for name in ("a.png", "a.normal.png", "a.exr"):
                self.assertEqual(self.pixels(name).shape[:2], (12, 16))
                (self.folder / name).unlink()
        self.assertEqual(self.json("s.json")["samples"], 16 * 12 * 2)

    def test_the_other_frames_and_views_are_written(self) -> None:
        self.fill_disk_for("1.png", "set/depth/000001.exr")
        self.assertIn("Rendered 11 frames", self.job("render plain.obj --turntable 12 -o #.png", 4))
        self.assertIn("view 1 is left out", self.job("dataset plain.obj -o set --views 12", 4))
        self.assertEqual(self.listed(), [0, *range(2, 12)])

    def test_a_batch_that_can_write_nothing_ends_early(self) -> None:
        self.fill_disk_for(*(f"{frame}.png" for frame in range(200)))
        log = self.job("render plain.obj --turntable 200 -o #.png", 4)
        self.assertIn("no more are begun", log)
        self.assertLess(log.count("No space"), 100)

    def test_a_failed_denoiser_leaves_the_noisy_picture_which_is_not_kept(self) -> None:
        self.job("render plain.obj --aov denoise -o noisy.exr --checkpoint a.film")
        frame, views = (
            "render plain.obj --denoise --skip-existing -o a.exr",
            "dataset plain.obj --denoise -o set --views 1",
        )
        sound = dict(self.environment)
        self.plan_fault("0:final_pass")
        for command in (frame, "merge a.film --denoise -o b.exr", views):
            self.assertRegex(self.job(f"{command} --device 0", 3), "error: .*is left noisy")
        for name in ("a.exr", "b.exr"):
            self.assert_same_bits(self.pixels(name), self.pixels("noisy.exr"))
        self.assertTrue((self.folder / "set/images/000000.png").exists())
        self.assertEqual(self.listed(), [])

        self.environment = sound
        self.assertIn("Wrote a.exr", self.job(frame))
        self.assertIn("kept 1", self.job(frame))

    def test_a_finished_film_that_could_not_be_written_is_tried_again_at_a_signal(self) -> None:
        films, away = self.folder / "films", self.folder / "away"
        films.mkdir()
        os.mkfifo(self.folder / "a.pfm")
        process = self.start(f"render plain.obj {SMALL} --spp 1000000 --time-limit 3 --checkpoint films/a -o a.pfm")
        self.wait_until((films / ".a.lock").exists, process)
        films.rename(away)
        assert process.stderr
        self.assertTrue(any("cannot write films/a" in line for line in process.stderr))
        away.rename(films)
        process.send_signal(signal.SIGTERM)
        picture = self.content("a.pfm")
        process.wait()
        self.job("merge films/a -o merged.pfm")
        self.assertEqual(self.content("merged.pfm"), picture)


class Continuing(JobTest):
    def spoil(self, name: str) -> None:
        """As a crash may: its size stays."""
        whole = self.content(name)
        middle = len(whole) // 2
        (self.folder / name).write_bytes(whole[:middle] + bytes(20) + whole[middle + 20 :])
        self.assertNotEqual(self.content(name), whole)

    def test_a_frame_is_kept_only_if_its_every_file_is_sound(self) -> None:
        files = "-o #.png --stats #.json --checkpoint #.film"
        batch = f"render plain.obj --turntable 6 --aov depth,light-groups {files} --skip-existing"
        self.job(batch)
        (self.folder / "0.light_default.png").unlink()
        for name in ("1.depth.png", "2.png", "3.json", "4.film"):
            self.spoil(name)
        (self.folder / "5.film").unlink()
        self.assertEqual(sorted(re.findall(r"Wrote (\d).png", self.job(batch))), list("01234"))

    def test_a_video_is_kept_only_if_it_has_all_its_frames(self) -> None:
        for name in ("a.mp4", "a.webm", "a.gif"):
            with self.subTest(name):
                batch = f"render plain.obj --turntable 4 -o {name} --skip-existing"
                self.job(batch)
                self.assertIn("kept 4", self.job(batch))
                (self.folder / name).write_bytes(self.content(name)[:-60])
                self.assertIn(f"Wrote {name}", self.job(batch))

    def test_a_view_is_kept_only_if_its_files_and_its_mark_are_sound(self) -> None:
        views = "dataset plain.obj -o set --views 4 --azimuth 0 --elevation 0 --skip-existing"
        self.job(views)
        whole = self.everything()
        self.spoil("set/depth/000000.exr")
        for view, place, value in ((1, 0, 999), (2, 3, "0")):
            mark = self.json(f"set/views/{view:06}.json")
            mark["regions"][0][place] = value
            self.put(f"set/views/{view:06}.json", mark)
        self.assertIn("kept 1", self.job(views))
        self.assertEqual(self.everything(), whole)

    def test_a_finished_set_stays_whole_while_it_is_extended(self) -> None:
        self.job("dataset plain.obj -o set --views 2")
        whole = self.everything()
        os.mkfifo(self.folder / "set/depth/000003.exr")
        process = self.start(f"dataset plain.obj {SMALL} -o set --views 4 --skip-existing")
        self.wait_until((self.folder / "set/views/000002.json").exists, process)
        process.kill()
        process.wait()
        self.assertLessEqual(whole.items(), self.everything().items())


class Memory(JobTest):
    def assert_left_out(self, model: str, options: str = "", **popen: object) -> None:
        self.put("last.obj", TRIANGLE)
        log = self.angara(f"render plain.obj {model} last.obj {SMALL} -o {{name}}.exr {options}", 3, **popen).stderr
        self.assertRegex(log, f"{model} is left out: .*(memory|MiB)")
        self.assertIn("1 of 3 scenes", log)
        self.assertEqual(self.content("last.exr"), self.content("plain.exr"))

    def test_a_model_that_exhausts_the_host(self) -> None:
        with (self.folder / "huge.obj").open("wb") as sparse:
            sparse.truncate(15 << 30)
        self.assert_left_out(
            "huge.obj", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (8 << 30, 8 << 30))
        )

    def test_a_model_that_exhausts_the_device(self) -> None:
        self.put_model("huge", "huge.png")
        self.write_image("huge.png", [[(0.2, 0.4, 0.6)] * 2048] * 2048)
        self.assert_left_out("huge.obj", "--memory-limit 8M")

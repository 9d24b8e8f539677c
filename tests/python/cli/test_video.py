"""Videos, made by ffmpeg and read back with it."""

import json
import signal
import subprocess
import time

import numpy as np
from harness import TIMEOUT, Pixels, ProgramTest
from test_batch import busy_room

TURN = "render box.json --turntable 6 --spp 8"


class Video(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        box = {"shape": {"type": "box", "size": [2, 1, 0.3]}, "material": {"base_color": [0.6, 0.05, 0.02]}}
        (self.folder / "box.json").write_text(json.dumps({"version": 1, "objects": [box]}))

    def frames(self, name: str, width: int, height: int) -> Pixels:
        # Only that decoder reads VP9's alpha.
        decoder = ["-c:v", "libvpx-vp9"] if name.endswith(".webm") else []
        as_rgba = ["-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgba", "-vsync", "0"]
        command = ["ffmpeg", "-v", "error", *decoder, "-i", str(self.folder / name), *as_rgba, "-"]
        data = subprocess.run(command, check=True, capture_output=True).stdout
        return np.frombuffer(data, np.uint8).reshape(-1, height, width, 4).astype(np.float32) / np.float32(255)

    def stand_in(self, script: str) -> None:
        """Puts a shell script in ffmpeg's place."""
        program = self.folder / "bin" / "ffmpeg"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        self.environment["PATH"] = f"{program.parent}:{self.environment['PATH']}"

    def test_each_format_holds_the_frames_in_order_and_in_their_colours(self) -> None:
        videos = ("-$(a);b.MP4", "turn.webm", "turn.gif")
        outputs = " ".join(f"--output={name}" for name in videos)
        self.angara(f"{TURN} --turntable 5 --size 63x47 --background white --device 0,0 -o #.png {outputs}")
        pictures = np.array([self.pixels(f"{frame}.png") for frame in range(5)])
        for name, (width, height) in zip(videos, ((64, 48), (63, 47), (63, 47)), strict=True):
            with self.subTest(name):
                frames = self.frames(name, width, height)[:, :47, :63, :3]
                errors = np.abs(frames[:, None] - pictures).mean(axis=(2, 3, 4))
                self.assertEqual(errors.argmin(axis=1).tolist(), list(range(5)))
                self.assert_close(
                    frames[0, 20:28, 28:36].mean(axis=(0, 1)), pictures[0, 20:28, 28:36].mean(axis=(0, 1)), 0.015
                )
                self.assert_close(np.median(frames[:, 0]), 1, 0)

    def test_webm_keeps_alpha_and_the_others_lie_on_the_backdrop(self) -> None:
        self.angara(f"{TURN} --size 32x32 --ground shadow -o #.png -o a.webm -o a.mp4")
        self.assertLess(np.abs(self.frames("a.webm", 32, 32)[0, ..., 3] - self.pixels("0.png")[..., 3]).mean(), 0.02)
        self.angara(f"{TURN} --size 32x32 --ground shadow --frames 0 -o #.jpg")
        self.assertLess(np.abs(self.frames("a.mp4", 32, 32)[0, ..., :3] - self.pixels("0.jpg")).mean(), 0.02)

    def test_an_animation_plays_whole_and_at_its_own_speed(self) -> None:
        self.write(busy_room())
        for frames, count, rate in (("--animation slide", 7, "6/1"), ("--frames 0:6:2", 4, "3/1")):
            self.angara(f"render scene.gltf {frames} --fps 6 --size 16x16 --spp 1 -o a.mp4")
            command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", str(self.folder / "a.mp4")]
            stream = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["streams"][0]
            self.assertEqual((int(stream["nb_frames"]), stream["r_frame_rate"]), (count, rate))

    def test_each_scene_has_its_own_video_which_is_kept_or_made_whole(self) -> None:
        (self.folder / "twin.json").write_text((self.folder / "box.json").read_text())
        job = "render box.json twin.json --turntable 3 --spp 1 --size 16x16 --skip-existing -o {name}/#.png"
        self.assertIn("{name}", self.angara(f"{job} -o all.gif", 2).stderr)
        self.angara(f"{job} -o videos/{{name}}.gif")
        (self.folder / "videos/twin.gif").unlink()
        self.assertIn("kept 3", self.angara(f"{job} -o videos/{{name}}.gif").stderr)
        self.assertEqual(len(self.frames("videos/twin.gif", 16, 16)), 3)

    def test_what_cannot_work_is_said_before_the_scene_is_read(self) -> None:
        self.assertIn("--turntable", self.angara("render absent.json -o a.mp4", 2).stderr)
        self.assertIn("no #", self.angara("render absent.json --turntable 2 -o a#.mp4", 2).stderr)
        self.assertIn("does not exist", self.angara("render absent.json --turntable 2 -o no/a.mp4", 4).stderr)
        self.environment["PATH"] = str(self.folder)
        self.assertIn("needs the program ffmpeg", self.angara("render absent.json --turntable 2 -o a.gif", 2).stderr)

    def test_a_failure_of_ffmpeg_is_passed_on_and_leaves_the_old_file(self) -> None:
        (self.folder / "a.mp4").write_text("old")
        for reading in ("", "cat >/dev/null; echo half;"):
            self.stand_in(f"{reading} echo no such encoder >&2; exit 7")
            log = self.angara(f"{TURN} --size 128x128 --spp 1 -o a.mp4", 4).stderr
            self.assertIn("a.mp4: ffmpeg ended with status 7: no such encoder", log)
            self.assertEqual(self.files(), {"a.mp4", "bin", "box.json"})
            self.assertEqual((self.folder / "a.mp4").read_text(), "old")

    def wait_for(self, name: str) -> None:
        deadline = time.monotonic() + TIMEOUT
        while not (self.folder / name).exists():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def test_an_interruption_ends_ffmpeg_and_leaves_no_file(self) -> None:
        self.stand_in("touch bin/begun; cat; touch bin/ended")
        process = self.start(f"{TURN} --turntable 1000000 --size 16x16 -o a.mp4")
        self.wait_for("bin/begun")
        process.send_signal(signal.SIGINT)
        self.finish(process, 128 + signal.SIGINT)
        self.wait_for("bin/ended")
        self.assertEqual(self.files(), {"bin", "box.json"})

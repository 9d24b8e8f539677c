"""Three ranks on this machine, which talk through shared memory."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from farm import ENDLESS, FRAME, FarmTest
from harness import FAILING_OPENCL, MPIRUN, PROGRAM, TIMEOUT, noisy_scene

KEEP = "--checkpoint a.film --resume"
pytestmark = pytest.mark.skipif(not Path(f"{PROGRAM}-mpi").exists(), reason="angara-mpi is not built")


class Ranks(FarmTest):
    def launch(self, options: str, first_rank: str = "") -> "subprocess.Popen[str]":
        """`first_rank` holds options of mpirun for rank 0 alone."""
        rank = [f"{PROGRAM}-mpi", "render", *options.split()]
        command = [*MPIRUN.split(), "-n", "1", *first_rank.split(), *rank, ":", "-n", "2", *rank]
        process = subprocess.Popen(
            command, cwd=self.folder, env=self.environment, text=True, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        self.enterContext(process)
        self.addCleanup(process.terminate)
        return process

    def job(self, options: str, status: int = 0, first_rank: str = "") -> str:
        return self.finish(self.launch(options, first_rank), status).stderr

    @staticmethod
    def process_of(rank: int, launcher: "subprocess.Popen[str]") -> int:
        children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
        mark = f"OMPI_COMM_WORLD_RANK={rank}\0".encode()
        return next(int(child) for child in children if mark in Path(f"/proc/{child}/environ").read_bytes())

    def endless_job(self, options: str = "") -> "subprocess.Popen[str]":
        """Once it has stored some more samples."""
        reached = self.samples_in("a.film")
        launcher = self.launch(f"{FRAME} {ENDLESS} {KEEP} --checkpoint-every 0.2 -o out.exr {options}")
        self.wait_until(lambda: self.samples_in("a.film") > reached, launcher)
        return launcher

    def assert_resumes(self) -> None:
        self.assertNotIn("out.exr", self.files())
        samples = f"--spp {self.samples_in('a.film') + 50}"
        self.assertIn("Resuming", self.job(f"{FRAME} {samples} {KEEP} -o out.exr"))
        self.frame(f"{samples} -o whole.exr")
        self.assert_same_image("out.exr", "whole.exr")

    def test_they_share_a_frame_and_give_the_bits_of_one_process(self) -> None:
        for options in ("--spp 600", "--spp 600 --noise-threshold 0.02"):
            with self.subTest(options):
                self.frame(f"{options} -o whole.exr --stats whole.json")
                self.job(f"{FRAME} {options} -o out.exr --stats out.json")
                self.assert_same_image("out.exr", "whole.exr")
                shares = [worker["samples"] for worker in self.json("out.json")["workers"]]
                self.assertEqual(sum(shares), self.json("whole.json")["samples"])
                self.assertGreaterEqual(sum(share > 0 for share in shares), 3)

    def test_each_rank_learns_the_same(self) -> None:
        # A rank joins once it has learned, so the frame grows until it lasts long enough for that.
        for samples in (128, 512, 2048):
            frame = "scene.gltf --size 1024x1024 --crop 500,500,96,96 --max-bounces 1"
            frame += f" --spp {samples} --sample-range 32:{samples - 1}"
            self.angara(f"render {frame} -o whole.exr")
            self.job(f"{frame} -o out.exr --stats out.json")
            self.assert_same_bits(self.pixels("out.exr"), self.pixels("whole.exr"))
            if sum(worker["samples"] > 0 for worker in self.json("out.json")["workers"]) >= 2:
                return
        self.fail("one rank took all the samples")

    def test_they_take_each_frame_of_a_sequence_once(self) -> None:
        views = "--turntable 7 --spp 16 --skip-existing"
        self.frame(f"{views} -o whole#.exr")
        self.frame(f"{views} --frames 2 -o out#.exr")
        log = self.job(f"{FRAME} {views} -o out#.exr")
        self.assertEqual(sorted(re.findall(r"Wrote out(\d)", log)), list("013456"))
        self.assertIn("Rendered 6 frames", log)
        for view in range(7):
            self.assert_same_image(f"out{view}.exr", f"whole{view}.exr")

    def test_they_compile_each_program_once(self) -> None:
        self.angara("render scene.gltf --size 8x8 --spp 1 -o whole.exr")
        self.environment["ANGARA_CACHE_DIR"] = str(self.folder / "cache")
        compiled = re.findall(r"Compiling (\S+) for", self.job("scene.gltf --size 8x8 --spp 1 -o out.exr"))
        self.assertIn("shade", compiled)
        self.assertEqual(len(compiled), len(set(compiled)), compiled)

    def test_a_dead_rank_ends_the_job_and_the_next_resumes(self) -> None:
        for rank in (2, 0):
            launcher = self.endless_job()
            os.kill(self.process_of(rank, launcher), signal.SIGKILL)
            launcher.communicate(timeout=TIMEOUT)
            self.assertNotEqual(launcher.returncode, 0)
        self.assert_resumes()

    def test_a_silent_rank_counts_as_dead(self) -> None:
        launcher = self.endless_job("--rank-timeout 4")
        os.kill(self.process_of(1, launcher), signal.SIGSTOP)
        self.assertIn("rank 1 has not answered", self.finish(launcher, 3).stderr)

    def test_a_signal_to_one_rank_stops_all_with_a_checkpoint(self) -> None:
        launcher = self.launch(f"{FRAME} {ENDLESS} {KEEP} --checkpoint-every 9999 -o out.exr")
        assert launcher.stderr
        self.assertTrue(any("%" in line for line in launcher.stderr))
        self.assertNotIn("a.film", self.files())
        os.kill(self.process_of(1, launcher), signal.SIGTERM)
        self.assertIn("Wrote a.film", self.finish(launcher, 128 + signal.SIGTERM).stderr)
        self.assertGreater(self.samples_in("a.film"), 0)
        self.assert_resumes()

    def test_a_bad_file_gives_its_status_and_the_other_files_are_rendered(self) -> None:
        (self.folder / "bad.gltf").write_text("{")
        self.assertRegex(self.job("bad.gltf -o out.exr", 2), "error: .*bad.gltf")
        log = self.job("bad.gltf scene.gltf --size 8x8 --spp 1 -o {name}.exr", 2)
        self.assertIn("1 of 2 scenes could not be rendered", log)
        self.assertIn("scene.exr", self.files())

    def test_no_rank_writes_for_a_command_that_is_refused(self) -> None:
        (self.folder / "keep.exr").write_text("mine")
        self.assertIn("several frames", self.job("scene.gltf --size 8x8 --spp 1 --frames 0:9 -o keep.exr", 2))
        self.assertEqual(self.content("keep.exr"), b"mine")

    def test_a_rank_with_a_stale_copy_of_the_scene_is_refused(self) -> None:
        (self.folder / "stale").mkdir()
        (self.folder / "scene.gltf").rename(self.folder / "stale/scene.gltf")
        self.write(noisy_scene())
        for frames in ("", "--turntable 4"):
            log = self.job(f"scene.gltf --size 8x8 --spp 1 {frames} -o out#.exr", 2, f"--wdir {self.folder}/stale")
            self.assertIn("rank 1 has another scene", log)
        self.assertEqual(list(self.folder.rglob("*.exr")), [])

    def test_the_job_ends_at_once_when_no_device_is_left_for_the_aovs(self) -> None:
        self.job(f"{FRAME} {ENDLESS} {KEEP} -o out.exr", 3, f"-x LD_PRELOAD={FAILING_OPENCL} -x ANGARA_FAULT=0:start")
        self.assertNotIn("out.exr", self.files())

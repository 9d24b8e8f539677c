"""A memory cap or a full disk ends in status 3 or 4 with the cause, and never in a crash or a wrong picture."""

import os
import resource
import shutil
import signal
import subprocess
import time

import numpy as np
import OpenImageIO as oiio
from harness import PROGRAM, TIMEOUT
from studio import SceneTest, parallel_camera, unlit, wall

MIB = 1 << 20
RENDER = "render scene.json --device cpu --size 4x4 --spp 1 -o out.exr"


class Exhaustion(SceneTest):
    def test_every_memory_cap_gives_the_picture_or_status_3(self) -> None:
        oiio.ImageBuf(np.full((6000, 6000, 3), (255, 0, 0), np.uint8)).write(str(self.folder / "red.png"))
        self.write_scene([parallel_camera(), wall(unlit({"texture": "red.png"}), 10)])
        self.angara(RENDER)
        refusals = 0
        for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
            cap = 300 * MIB
            while True:
                process = self.start(RENDER, preexec_fn=lambda k=kind, c=cap: resource.setrlimit(k, (c, c)))
                log = process.communicate(timeout=TIMEOUT)[1]
                if process.returncode == 0:
                    break
                self.assertEqual(process.returncode, 3, f"{cap // MIB} MiB: {log}")
                self.assertRegex(log, "error: .*out of memory", f"{cap // MIB} MiB")
                refusals += 1
                cap += cap // 6
            self.assert_close(self.pixels("out.exr")[..., :3], (1, 0, 0))
        self.assertGreater(refusals, 3)

    def test_a_batch_goes_on_after_a_scene_that_the_cpu_device_cannot_hold(self) -> None:
        # Its film takes 1.1 GiB.
        self.write_scene([parallel_camera()], render={"size": [6000, 6000]})
        (self.folder / "scene.json").rename(self.folder / "large.json")
        self.write_scene([parallel_camera()], render={"size": [4, 4]}, sky={"color": 1})
        self.angara(RENDER)
        batch = "render large.json scene.json --device cpu --spp 1 -o {name}.exr"
        cap = (1300 + 48 * (os.cpu_count() or 1)) * MIB
        self.environment["MALLOC_ARENA_MAX"] = "2"
        process = self.start(batch, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)))
        self.assertRegex(self.finish(process, 3).stderr, "large.json.*out of memory")
        self.assert_close(self.pixels("scene.exr"), 1)

    def test_a_crash_with_memory_to_spare_stays_a_crash(self) -> None:
        self.write_scene([parallel_camera()])
        process = self.start("render scene.json --time-limit 30 -o out.exr --verbose 1")
        process.stderr.readline()
        # Like a real fault it comes again, since LLVM's handler takes the first.
        while process.poll() is None:
            process.send_signal(signal.SIGSEGV)
            time.sleep(0.05)
        self.finish(process, -signal.SIGSEGV)

    def on_full_disk(self, variables: str) -> "subprocess.CompletedProcess[str]":
        """Renders with the folder `full` on a disk that has no room."""
        if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], check=False).returncode != 0:
            self.skipTest("this user cannot mount a file system of its own")
        self.write_scene([parallel_camera()], sky={"color": 1})
        self.angara(RENDER)
        (self.folder / "out.exr").unlink()
        (self.folder / "full").mkdir()
        script = f"""mount -t tmpfs -o size=64k none full && mkdir -p full/pocl/kcache
            cat /dev/zero > full/filler
            exec env -u POCL_CACHE_DIR TMPDIR="$PWD" {variables} "$0" {RENDER}"""
        command = ["unshare", "-rm", "sh", "-c", script, PROGRAM]
        options = {"cwd": self.folder, "env": self.environment, "timeout": TIMEOUT}
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    def test_a_full_home_is_passed_over(self) -> None:
        result = self.on_full_disk('XDG_CACHE_HOME="$PWD/full"')
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assert_close(self.pixels("out.exr"), 1)

    def test_a_full_folder_that_was_asked_for_is_named(self) -> None:
        result = self.on_full_disk('POCL_CACHE_DIR="$PWD/full"')
        self.assertEqual(result.returncode, 4, result.stderr)
        self.assertRegex(result.stderr, "error: PoCL cannot write .*/full: its disk is full")

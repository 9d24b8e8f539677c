"""A second job on a checkpoint or a data set is refused while the first lives, even if that is suspended."""

import os
import signal
import subprocess

from jobs import SMALL, JobTest

IN_USE = "another job is using it"


class TwoJobs(JobTest):
    def suspended(self, command: str, sign: str) -> "subprocess.Popen[str]":
        """Once the file `sign` exists."""
        process = self.start(command)
        self.wait_until((self.folder / sign).exists, process)
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        return process

    def test_one_checkpoint(self) -> None:
        self.job("render plain.obj --checkpoint part.film")
        endless = f"render plain.obj {SMALL} --spp 1000000 --checkpoint a.film --checkpoint-every 0"
        first = self.suspended(endless, "a.film")
        (self.folder / "link.film").symlink_to("a.film")
        for second in ("render plain.obj --resume", "render plain.obj", "merge part.film"):
            for name in ("a.film", "link.film"):
                self.assert_refused(f"{second} --checkpoint {name}", IN_USE, 4)
        first.kill()
        first.wait()
        self.assertIn("Resuming", self.job("render plain.obj --checkpoint a.film --resume"))
        self.assertEqual([name for name in self.files() if name.endswith(".lock")], [])

    def test_a_job_that_a_signal_stops_leaves_no_lock(self) -> None:
        process = self.start(f"dataset plain.obj -o set --views 9999 {SMALL}")
        self.wait_until((self.folder / "set/views/000000.json").exists, process)
        process.terminate()
        self.finish(process, 128 + signal.SIGTERM)
        self.assertEqual(list(self.folder.rglob(".*")), [])

    def test_one_data_set(self) -> None:
        views = "dataset plain.obj -o set --views 6"
        # Nobody reads the pipe, so the job never ends.
        (self.folder / "set/depth").mkdir(parents=True)
        os.mkfifo(self.folder / "set/depth/000002.exr")
        first = self.suspended(f"{views} {SMALL} --shard 0/2", "set/views/000000.json")
        for second in ("", "--skip-existing", "--shard 0/2", "--shard 1/3", "--shard 1/2 --seed 1"):
            with self.subTest(second):
                self.assert_refused(f"{views} {second}", IN_USE, 4)
        for shard in ("1/2", "3/4"):
            self.job(f"{views} --shard {shard}")
        first.kill()
        first.wait()
        (self.folder / "set/depth/000002.exr").unlink()
        self.job(f"{views} --skip-existing")
        self.assertEqual(self.listed(), list(range(6)))
        self.assertEqual(list(self.folder.glob("set/.*")), [])

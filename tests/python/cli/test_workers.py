"""However the work is shared, and whichever worker fails, the image has the same bits."""

import json

from harness import ProgramTest, noisy_scene

# On two CPU threads, enough work for every worker to get some. On a GPU, the first would take it all.
FRAME = "--size 128x96 --spp 24 --max-bounces 2 --stats stats.json"
SAMPLES = 128 * 96 * 24


class Workers(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(noisy_scene())
        self.environment |= {"POCL_DEVICES": "pthread", "POCL_MAX_PTHREAD_COUNT": "2"}
        devices = json.loads(self.angara("devices --json").stdout)["devices"]
        self.cpu = next(str(device["index"]) for device in devices if device["type"] == "cpu")

    def frame(self, workers: int) -> str:
        return f"{FRAME} --device {','.join([self.cpu] * workers)}"

    def shares(self) -> list[int]:
        shares = [worker["samples"] for worker in self.json("stats.json")["workers"]]
        self.assertEqual(sum(shares), SAMPLES)
        return shares

    def test_one_two_and_three_workers_write_identical_files(self) -> None:
        self.render(self.frame(1))
        alone = (self.folder / "out.exr").read_bytes()
        most_sharing = 0
        for workers in (1, 2, 3, 2, 3):
            self.render(self.frame(workers))
            self.assertEqual((self.folder / "out.exr").read_bytes(), alone, workers)
            self.assertEqual(len(self.shares()), workers)
            most_sharing = max(most_sharing, sum(share > 0 for share in self.shares()))
        self.assertGreater(most_sharing, 1)

    def test_two_identical_devices_give_the_bits_of_one(self) -> None:
        self.environment["POCL_DEVICES"] = "pthread pthread"
        both = self.render(f"{FRAME} --device cpu")
        self.assertEqual(len(self.shares()), 2)
        self.environment["POCL_DEVICES"] = "pthread"
        self.assert_same_bits(both, self.render(f"{FRAME} --device cpu"))

    def test_the_others_redo_a_failed_workers_share(self) -> None:
        alone = self.render(self.frame(1))
        for fault, failed in {"0:start": [0], "1:1": [1], "0:2": [0], "0:2,2:start": [0, 2]}.items():
            with self.subTest(fault):
                self.plan_fault(fault)
                self.assert_same_bits(self.render(self.frame(len(failed) + 1)), alone)
                self.shares()
                workers = self.json("stats.json")["workers"]
                self.assertEqual([index for index, worker in enumerate(workers) if worker["failed"]], failed)
                for index in failed:
                    self.assertRegex(self.log, rf"(?mi)^warning: .*worker {index}\b")

    def test_with_no_worker_left_the_status_is_3_and_there_is_no_image(self) -> None:
        for fault in ("0:start,1:start", "0:start,1:2", "0:1,1:2"):
            with self.subTest(fault):
                self.plan_fault(fault)
                self.assertIn("error: ", self.angara(self.render_arguments(self.frame(2)), 3).stderr)
                self.assertEqual(self.files(), {"scene.gltf"})

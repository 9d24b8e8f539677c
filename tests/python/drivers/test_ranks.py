"""Ranks on one machine divide GPUs that have no UUID."""

import re
import subprocess
import unittest
from pathlib import Path

from harness import MPIRUN, PROGRAM, TIMEOUT, noisy_scene
from mock_drivers import MockDriverTest, gpu


@unittest.skipUnless(Path(f"{PROGRAM}-mpi").exists(), "angara-mpi is not built")
class Ranks(MockDriverTest):
    def shares(self, *buses: list[int]) -> list[set[int]]:
        """Each rank sees the GPUs on its buses, numbered from 0, as in a control group of its own."""
        self.write(noisy_scene())
        command = MPIRUN.split()
        for rank, seen in enumerate(buses):
            driver = self.add_driver(f"Rank {rank}", *(gpu(f"bus{bus}", bus=bus, dialect="amd") for bus in seen))
            command += ["-n", "1", "-x", f"OCL_ICD_VENDORS={driver}", f"{PROGRAM}-mpi"]
            command += [*self.render_arguments("--verbose 1").split(), ":"]
        log = subprocess.run(
            command[:-1], cwd=self.folder, input="", capture_output=True, text=True, timeout=TIMEOUT, check=False
        ).stderr
        pattern = r"Rank {} uses device \d \(bus(\d)\)"
        return [set(map(int, re.findall(pattern.format(rank), log))) for rank in range(len(buses))]

    def test_each_keeps_those_that_only_it_sees(self) -> None:
        self.assertEqual(self.shares([1, 2], [3, 4]), [{1, 2}, {3, 4}])

    def test_one_that_both_see_under_different_indices_goes_to_one(self) -> None:
        self.assertEqual(self.shares([1, 2], [2, 1]), [{1}, {2}])

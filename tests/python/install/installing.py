"""Installs the build that ANGARA_BUILD_DIR names, in a folder of the test's own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["ANGARA_BUILD_DIR"]).resolve()


def run(*command: str | Path, **options: Any) -> "subprocess.CompletedProcess[str]":
    """The limit on time is only against hangs."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False, **options)
    if result.returncode:
        raise AssertionError(f"{command} gave {result.returncode}\n{result.stdout}{result.stderr}")
    return result


class InstallTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def install(self, *components: str) -> Path:
        """The prefix is moved afterwards, so nothing may remember it."""
        first = self.folder / "first"
        for component in components:
            run("cmake", "--install", BUILD, "--prefix", first, "--component", component)
        return first.rename(self.folder / "the prefix")

    def assert_needs_no_checkout(self, file: Path) -> None:
        libraries = run("ldd", file).stdout
        self.assertIn("libc.so", libraries)
        for unwanted in "not found", f"{SOURCE}/", f"{BUILD}/":
            self.assertNotIn(unwanted, libraries + run("readelf", "-d", file).stdout)

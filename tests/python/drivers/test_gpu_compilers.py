"""The programs compile to machine code for GPUs that the tests cannot run on."""

import os
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

from harness import TIMEOUT

BUILD = Path(os.environ["ANGARA_BUILD_DIR"]).resolve()
SCENE = Path(__file__).parents[3] / "scenes/regression/graphs.json"
AMD_LIBRARIES = next(Path("/usr/lib").glob("*/amdgcn/bitcode"), None)
# `./dev test` unpacks it there.
OCLOC = shutil.which("ocloc", path=f"{BUILD}/ocloc/usr/bin:{os.environ['PATH']}")


class GpuCompilers(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        writer = BUILD / "tests/kernels/programs/write_programs"
        subprocess.run([writer, SCENE, self.folder], check=True, timeout=TIMEOUT)

    def main_programs(self) -> dict[str, str]:
        """Names and flags: each source with the most defines, and without any where it is built so."""
        flags = {path.stem: path.read_text() for path in sorted(self.folder.glob("*.flags"))}
        by_size = sorted(flags, key=lambda name: flags[name].count("-D"))
        fullest = {(self.folder / f"{name}.cl").read_text(): name for name in by_size}.values()
        programs = {name: flags[name] for name in flags if name in fullest or "-D" not in flags[name]}
        self.assertLessEqual({"paths", "trace", "shade", "denoise-fit", "inputmap-blur"}, programs.keys())
        return programs

    def assert_compile(self, command: Callable[[str, str], list[str]], **variables: str) -> None:
        """The command for a name and flags writes NAME.bin."""
        for name, flags in self.main_programs().items():
            with self.subTest(name):
                result = subprocess.run(
                    command(name, flags),
                    cwd=self.folder,
                    env=os.environ | variables,
                    capture_output=True,
                    text=True,
                    timeout=TIMEOUT,
                    check=False,
                )
                self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
                self.assertEqual((self.folder / f"{name}.bin").read_bytes()[:4], b"\x7fELF")

    @unittest.skipUnless(AMD_LIBRARIES and shutil.which("clang-15"), "needs clang-15, lld-15 and rocm-device-libs")
    def test_they_compile_for_amds_rdna_2(self) -> None:
        compiler = ["clang-15", "-x", "cl", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-O3"]
        # A driver defines the version.
        compiler += [f"--rocm-device-lib-path={AMD_LIBRARIES}", "-D__OPENCL_VERSION__=120"]
        self.assert_compile(lambda name, flags: [*compiler, *flags.split(), f"{name}.cl", "-o", f"{name}.bin"])

    @unittest.skipUnless(OCLOC, "needs ocloc, from intel-opencl-icd")
    def test_they_compile_for_intels_arc(self) -> None:
        compiler = [str(OCLOC), "compile", "-device", "dg2-g10", "-output_no_suffix"]
        self.assert_compile(
            lambda name, flags: [*compiler, "-options", flags, "-file", f"{name}.cl", "-output", f"{name}.bin"],
            LD_LIBRARY_PATH=str(BUILD / "ocloc/usr/lib/x86_64-linux-gnu"),
        )

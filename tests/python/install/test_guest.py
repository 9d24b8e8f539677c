"""The library leaves its host's process as it was."""

import os
import subprocess
import sys

from harness import TIMEOUT, ProgramTest, noisy_scene
from installing import BUILD, run

LOAD = """
import ctypes, locale, os, signal, sys

libc = ctypes.CDLL(None)

def handler(number):
    action = (ctypes.c_size_t * 32)()
    libc.sigaction(number, None, action)
    return action[0]

def state():
    environ = ctypes.POINTER(ctypes.c_char_p).in_dll(libc, "environ")
    variables = []
    while environ[len(variables)]:
        variables.append(environ[len(variables)])
    return {
        "environment": variables,
        "handlers": [handler(number) for number in signal.valid_signals()],
        "blocked": signal.pthread_sigmask(signal.SIG_BLOCK, []),
        "locale": locale.setlocale(locale.LC_ALL),
        "threads": os.listdir("/proc/self/task"),
    }

before = state()
ctypes.CDLL(sys.argv[1])
assert state() == before, (before, state())
"""


class Guest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(noisy_scene())
        self.environment = {name: os.environ[name] for name in ("PATH", "ANGARA_CACHE_DIR")}
        self.environment |= {"TMPDIR": str(self.folder), "HOME": "/dev/null", "LC_ALL": "C.UTF-8"}

    def host(self, mode: str, status: int = 0) -> "subprocess.CompletedProcess[str]":
        command = [BUILD / "tests/unit/library/host_program", mode, "scene.gltf", f"{mode}.exr"]
        result = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, timeout=TIMEOUT, check=False
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def variables_added(self, mode: str) -> dict[str, str]:
        after = dict(line.split("=", 1) for line in self.host(mode).stdout.splitlines())
        return dict(after.items() - self.environment.items())

    def test_loading_changes_no_variable_signal_or_locale_and_starts_no_thread(self) -> None:
        run(sys.executable, "-c", LOAD, BUILD / "libangara.so", env=self.environment)
        self.assertEqual(self.files(), {"scene.gltf"})

    def test_an_unprepared_host_keeps_its_environment_and_gets_the_same_bits(self) -> None:
        # It lasts between runs, since PoCL compiles every kernel again for such a host.
        self.environment["POCL_CACHE_DIR"] = str(BUILD / "tests/python/pocl-cache")
        # PoCL sets this one itself.
        self.environment["HWLOC_PLUGINS_PATH"] = "/dev/null"
        # This one is added only on a processor with AVX-512.
        self.environment["CL_CONFIG_CPU_TARGET_ARCH"] = "core-avx2"
        self.assertEqual(self.variables_added("unprepared"), {})
        self.assertEqual(self.variables_added("prepared"), {"POCL_WORK_GROUP_SPECIALIZATION": "0"})
        self.assert_same_bits(self.pixels("unprepared.exr"), self.pixels("prepared.exr"))
        self.assertGreater(self.pixels("prepared.exr")[..., :3].min(), 0)

    def test_without_a_home_only_a_prepared_host_has_a_folder_for_pocl(self) -> None:
        self.assertIn("set POCL_CACHE_DIR", self.host("unprepared", 1).stderr)
        folder = self.folder / f"angara-pocl-{os.geteuid()}"
        self.assertEqual(self.variables_added("prepared")["POCL_CACHE_DIR"], str(folder))
        self.assertEqual(folder.stat().st_mode & 0o777, 0o700)

    def test_a_folder_that_others_can_write_is_not_given_to_pocl(self) -> None:
        folder = self.folder / f"angara-pocl-{os.geteuid()}"
        folder.mkdir()
        folder.chmod(0o777)
        self.assertRegex(self.variables_added("prepared")["POCL_CACHE_DIR"], rf"^{folder}-\w{{6}}$")
        self.assertEqual(list(folder.iterdir()), [])

    def test_the_shipped_build_cannot_be_told_to_fail(self) -> None:
        self.environment["ANGARA_FAULT"] = "0:start"
        self.host("prepared")

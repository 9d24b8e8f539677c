"""A program is compiled once for each device model, and `angara cache` manages the result."""

import json
import re
import shutil
import stat
from collections import Counter

from harness import ProgramTest, noisy_scene


def compilations(log: str) -> Counter[tuple[str, str]]:
    """How often each program was compiled for each device."""
    return Counter(re.findall(r"(?m)^Compiling (.+?) for (.+)$", log))


class Cache(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(noisy_scene())
        self.environment["POCL_DEVICES"] = "pthread"
        self.cache = self.folder / "cache"

    def copy_warm_cache(self) -> None:
        """Fills the test's own cache from the one that all tests share."""
        self.angara("cache warm scene.gltf --device cpu")
        shared = self.angara("cache list").stdout.splitlines()[-1].split(" holds ")[0]
        shutil.copytree(shared, self.cache, ignore=shutil.ignore_patterns(".*"))

    def test_four_processes_with_two_identical_devices_each_compile_every_program_once(self) -> None:
        self.environment["POCL_DEVICES"] = "pthread pthread"
        command = "render scene.gltf --size 16x16 --spp 4 --device cpu --cache-dir cache -o"
        processes = [self.start(f"{command} {index}.exr") for index in range(4)]
        log = "".join(self.finish(process).stderr for process in processes)
        self.assertEqual(set(compilations(log).values()), {1}, log)
        self.assertIn("Waiting for another", log)
        self.assertEqual(stat.S_IMODE(self.cache.stat().st_mode), 0o700)

        listed = self.angara("cache list --cache-dir cache").stdout
        self.assertIn(f"holds {len(compilations(log))} program", listed)
        for program, device in compilations(log):
            self.assertIn(f"{program} for {device}", listed)

        self.assertFalse(compilations(self.angara(f"{command} warm.exr").stderr))
        for index in range(4):
            self.assert_same_bits(self.pixels(f"{index}.exr"), self.pixels("warm.exr"))

    def test_two_different_models_compile_once_each_and_share_a_frame(self) -> None:
        self.environment["POCL_DEVICES"] = "basic pthread"
        devices = json.loads(self.angara("devices --json").stdout)["devices"]
        models = {device["name"] for device in devices if device["type"] == "cpu"}
        self.assertEqual(len(models), 2)

        self.render("--device cpu --cache-dir cache")
        compiled = compilations(self.log)
        self.assertTrue(compiled)
        self.assertEqual(
            compiled, Counter((program, model) for program in {p for p, _ in compiled} for model in models)
        )

        both = self.render("--device cpu --cache-dir cache --size 96x96")
        self.assertFalse(compilations(self.log))
        self.environment["POCL_DEVICES"] = "pthread"
        self.assert_close(both.mean(), self.render("--device cpu --size 96x96").mean(), 1e-3)

    def test_a_system_cache_serves_a_user_whose_own_is_empty(self) -> None:
        self.copy_warm_cache()
        self.render("--device cpu --cache-dir own --system-cache cache")
        self.assertFalse(compilations(self.log))
        listed = self.angara("cache list --cache-dir own --system-cache cache").stdout
        self.assertIn("(system cache)", listed)
        self.assertIn("holds 0 programs", listed)

    def test_clear_removes_the_caches_files_and_no_others(self) -> None:
        self.copy_warm_cache()
        (self.cache / "notes.txt").write_text("mine")
        self.angara("cache clear --cache-dir cache")
        self.assertEqual([path.name for path in self.cache.iterdir()], ["notes.txt"])

    def test_the_option_wins_over_the_variables_that_name_the_folder(self) -> None:
        self.environment |= {name: str(self.folder / name) for name in ("ANGARA_CACHE_DIR", "XDG_CACHE_HOME", "HOME")}
        self.assertRegex(self.angara("cache list --cache-dir mine").stdout, "mine holds")
        for name, below in {"ANGARA_CACHE_DIR": "", "XDG_CACHE_HOME": "/angara", "HOME": "/.cache/angara"}.items():
            self.assertIn(f"{self.folder / name}{below} holds", self.angara("cache list").stdout)
            del self.environment[name]

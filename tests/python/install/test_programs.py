"""Each way to install renders from any folder, for a user who cannot write to their home."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

from installing import BUILD, SOURCE, InstallTest, run
from pictures import read_pixels
from reader_model import DAE

SCENE = '{"version": 1, "sky": {"color": [0.25, 0.5, 2]}}'
NOBODY = 65534


class Programs(InstallTest):
    def setUp(self) -> None:
        super().setUp()
        self.folder.chmod(0o755)
        self.home, self.work = self.folder / "home", self.folder / "work"
        self.home.mkdir(0o555)
        self.work.mkdir()
        self.work.chmod(0o777)
        (self.work / "scene.json").write_text(SCENE)
        # Only to save the time of compiling.
        run(BUILD / "angara", "render", "scene.json", "--size", "4x4", "-o", self.folder / "a.exr", cwd=self.work)
        shutil.copytree(os.environ["ANGARA_CACHE_DIR"], self.folder / "kernels", ignore=shutil.ignore_patterns(".*"))
        run("chmod", "-R", "a+rX", self.folder / "kernels")

    def assert_renders(self, prefix: Path, output: str = "out.exr") -> None:
        program = prefix / "bin/angara"
        self.assert_needs_no_checkout(program)
        environment = {"HOME": self.home, "TMPDIR": self.work, "ANGARA_SYSTEM_CACHE": self.folder / "kernels"}
        user: dict[str, Any] = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        arguments = f"render scene.json --size 4x4 --spp 1 -o {output} -o out.exr".split()
        run(program, *arguments, cwd=self.work, env=environment | {"PATH": "/usr/bin:/bin"}, **user)
        self.assertEqual(tuple(read_pixels(self.work / "out.exr")[2, 1]), (0.25, 0.5, 2, 1))
        self.assertTrue((self.work / output).exists())
        self.assertNotRegex(run("ldd", program).stdout, "(?i)assimp|openimageio")
        self.assert_needs_no_checkout(prefix / "lib/angara/angara-reader")
        (self.work / "part.dae").write_text(DAE)
        info = run(program, "info", "part.dae", "--json", cwd=self.work, env=environment, **user).stdout
        self.assertRegex(info, r'"triangles": 1\b')
        shutil.copy(SOURCE / "scenes/regression/puff.vdb", self.work)
        info = run(program, "info", "puff.vdb", "--json", cwd=self.work, env=environment, **user).stdout
        self.assertRegex(info, r'"volumes": 1\b')
        self.assertEqual(list(self.home.iterdir()), [])
        for file in "man/man1/angara.1", "bash-completion/completions/angara", "angara/scene.schema.json":
            self.assertGreater((prefix / "share" / file).stat().st_size, 1000)
        self.assertTrue((prefix / "share/doc/angara/docs/reference/options.md").is_file())

    def test_cmake_install(self) -> None:
        has_module = (BUILD / "angara-oiio.so").exists()
        self.assert_renders(self.install("cli", "oiio"), "out.tif" if has_module else "out.png")

    def test_the_bundle(self) -> None:
        run(SOURCE / "scripts/bundle.sh", BUILD, env=os.environ | {"XZ_LEVEL": "0"})
        run("tar", "-C", self.folder, "-xf", BUILD / "angara.tar.xz")
        self.assertIn(
            f"{self.folder}/angara/bin/../lib/libembree", run("ldd", self.folder / "angara/bin/angara").stdout
        )
        reader_libraries = run("ldd", self.folder / "angara/lib/angara/angara-reader").stdout
        self.assertRegex(reader_libraries, f"{self.folder}/angara/\\S*libassimp")
        self.assertEqual(list((self.folder / "angara/lib").glob("libOpenImageIO*")), [])
        self.assert_renders(self.folder / "angara", "out.png")

    def test_the_debian_package(self) -> None:
        if not shutil.which("dpkg-shlibdeps"):
            self.skipTest("there is no dpkg-shlibdeps")
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder, "-D", "CPACK_COMPONENTS_ALL=cli")
        [package] = self.folder.glob("angara_*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends").stdout
        for needed in "libembree3", "libassimp", "libopenexr", "opencl-icd":
            self.assertIn(needed, depends)
        self.assertIsNone(re.search("mpi|x11|glfw|openimageio|-dev", depends), depends)
        run("dpkg-deb", "--extract", package, self.folder / "root")
        self.assert_renders(self.folder / "root/usr", "out.png")

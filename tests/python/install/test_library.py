"""The library, as another project gets it."""

import re
import shutil

from installing import BUILD, SOURCE, InstallTest, run
from reader_model import DAE

PARENT = """
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
add_custom_target(programs)
enable_testing()

function(write_settings file)
    get_directory_property(options COMPILE_OPTIONS)
    file(WRITE ${CMAKE_BINARY_DIR}/${file} "${options}\\n")
    foreach(name BUILD_TYPE CXX_STANDARD CXX_FLAGS CXX_FLAGS_RELEASE CXX_COMPILER_LAUNCHER EXPORT_COMPILE_COMMANDS
            POSITION_INDEPENDENT_CODE MODULE_PATH INSTALL_PREFIX INSTALL_LIBDIR)
        file(APPEND ${CMAKE_BINARY_DIR}/${file} "${name}=${CMAKE_${name}}\\n")
    endforeach()
endfunction()

write_settings(before)
include(FetchContent)
FetchContent_Declare(angara GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(angara)
write_settings(after)

add_executable(user ${angara_SOURCE_DIR}/examples/library/still_life.cpp)
target_link_libraries(user PRIVATE angara::angara)
file(GENERATE OUTPUT seen CONTENT
    "$<TARGET_PROPERTY:user,INCLUDE_DIRECTORIES>|$<TARGET_PROPERTY:user,COMPILE_OPTIONS>|$<TARGET_FILE_NAME:angara::angara>")
"""


class Library(InstallTest):
    def test_the_example_builds_outside_the_tree_and_runs_without_a_word_from_the_library(self) -> None:
        prefix = self.install("library", "dev", "cli")
        shutil.copytree(prefix / "share/doc/angara/examples/library", self.folder / "example")
        build = self.folder / "build"
        run("cmake", "-S", self.folder / "example", "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
        commands = run("cmake", "--build", build, "--verbose").stdout
        self.assertNotRegex(commands, r"(?i)fmt|tbb|embree|opencl|openexr|assimp|glm")

        result = run(build / "still_life", "24", "2", cwd=self.folder)
        self.assertEqual(result.stderr, "")
        lines = [line for line in result.stdout.splitlines() if line and not line.endswith(" paths")]
        pattern = r"before.png: the centre is (\S+) m away after.png: the centre is (\S+) m away"
        match = re.fullmatch(pattern, " ".join(lines))
        assert match, result.stdout
        # The ball, of radius 0.5, moves into the middle, 3.8 m from the camera.
        self.assertGreater(float(match[1]), 4)
        self.assertAlmostEqual(float(match[2]), 3.4, delta=0.15)
        self.assertNotEqual((self.folder / "before.png").read_bytes(), (self.folder / "after.png").read_bytes())

    def test_installed_alone_it_finds_its_reader(self) -> None:
        prefix = self.install("library", "dev")
        [library] = prefix.rglob("libangara.so.1")
        self.assertNotRegex(run("ldd", library).stdout, "(?i)assimp|openimageio")
        (self.folder / "part.dae").write_text(DAE)
        (self.folder / "user.cpp").write_text(
            '#include <angara/scene.h>\nint main() { return angara::Scene::load("part.dae").bounds() ? 0 : 1; }'
        )
        run(
            "c++",
            "-std=c++20",
            f"-I{prefix}/include",
            "user.cpp",
            library,
            f"-Wl,-rpath,{library.parent}",
            cwd=self.folder,
        )
        run(self.folder / "a.out", cwd=self.folder)

    def test_it_has_a_soname_and_shows_only_the_api(self) -> None:
        [library] = self.install("library").rglob("libangara.so.1")
        self.assert_needs_no_checkout(library)
        self.assertIn("soname: [libangara.so.1]", run("readelf", "-d", library).stdout)
        symbols = run("nm", "-DC", "--defined-only", "--format=just-symbols", library).stdout.splitlines()
        self.assertGreater(len(symbols), 70)
        for symbol in symbols:
            self.assertRegex(symbol, r"^(ANGARA_0|(typeinfo (name )?for )?angara::)")
            self.assertNotRegex(symbol, "engine|detail")

    def test_fetch_content_gives_the_library_alone_and_leaves_the_parent_as_it_was(self) -> None:
        repository, parent, build = (self.folder / name for name in ("repository", "parent", "build"))
        shutil.copytree(SOURCE, repository, ignore=shutil.ignore_patterns(".*", "build*", BUILD.name))
        git = "git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "--no-gpg-sign", "-m", "All")
        parent.mkdir()
        (parent / "CMakeLists.txt").write_text(PARENT)
        run("cmake", "-S", parent, "-B", build, "-G", "Ninja", f"-DURL={repository.as_uri()}")

        self.assertEqual((build / "before").read_text(), (build / "after").read_text())
        includes, options, file = (build / "seen").read_text().split("|")
        self.assertEqual((includes, options), (f"{build}/_deps/angara-src/engine/include", ""))
        self.assertRegex(file, "^libangara.so")
        targets = run("ninja", "-C", build, "-t", "targets", "all").stdout
        self.assertIn("libangara.so", targets)
        self.assertIn("angara-build/angara-reader", run("ninja", "-C", build, "-t", "commands", "user").stdout)
        self.assertNotRegex(targets, "angara_cli|angara_view|angara_test|angara_mpi")
        self.assertFalse((build / "compile_commands.json").exists())
        run("cmake", "--install", build, "--prefix", self.folder / "prefix")
        self.assertFalse((self.folder / "prefix").exists())

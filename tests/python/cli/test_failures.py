"""A failure has its exit status, names its cause, and leaves the folder as it was."""

import resource
import signal
from typing import Any

from harness import ProgramTest, noisy_scene

EARLIER = b"an earlier picture"


class Failures(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(noisy_scene())
        (self.folder / "out.exr").write_bytes(EARLIER)

    def assert_fails(self, arguments: str, status: int, cause: str, **popen: Any) -> str:
        before = self.files()
        run = self.angara(arguments, status, **popen)
        self.assertRegex(run.stderr, "(?m)^error: ")
        self.assertIn(cause, run.stderr[run.stderr.index("error: ") :])
        self.assertEqual(run.stdout, "")
        self.assertEqual(self.files(), before)
        self.assertEqual((self.folder / "out.exr").read_bytes(), EARLIER)
        return run.stderr

    def remove_devices(self) -> None:
        (self.folder / "no-drivers").mkdir()
        self.environment["OCL_ICD_VENDORS"] = str(self.folder / "no-drivers")

    def test_a_value_that_makes_no_sense_is_refused_by_name(self) -> None:
        nonsense = {
            "--size": "0x4 4x-4 4 4x4x4 4.5x4 32769x1 axb",
            "--crop": "0,0,0,4 -1,0,4,4 1,2,3",
            "--spp": "0 -1 1.5 1e3 1048577 99999999999999999999 4k",
            "--time-limit": "0 -1 nan inf 1,5",
            "--seed": "-1 4294967296 0x10",
            "--max-bounces": "-1 1025",
            "--clamp": "0 nan 1e39 1e-60",
            "--clamp-indirect": "0 nan 1e39",
            "--filter-glossy": "-1 nan 1e39",
            "--filter": "tent",
            "--look-from": "1,2 1,2,3,4 1,,3 nan,0,0 1e300,0,0",
            "--look-at": "1,2,inf",
            "--fov": "0 180 nan",
            "--aperture": "-1",
            "--focal-length": "0 nan",
            "--sensor-size": "36 0x24",
            "--sensor-fit": "diagonal",
            "--f-stop": "0",
            "--near-clip": "-1",
            "--far-clip": "0",
            "--focus-distance": "0",
            "--env": "1,1 -1,0,0 nan,1,1 0.5",
            "--env-strength": "-1 +-1",
            "--env-rotate": "inf",
            "--exposure": "NaN one",
            "--tonemap": "vivid",
            "--background": "mauve #12345 #12345g 2,0,0",
            "--light-units": "lux",
            "--cache-size": "-1 G 1X",
            "--verbose": "5 -1",
        }
        for option, values in nonsense.items():
            for value in values.split():
                with self.subTest(option=option, value=value):
                    self.assert_fails(self.render_arguments(f"{option} {value}"), 2, f'{option} "{value}"')

    def test_options_that_do_not_fit_the_scene_or_each_other_are_refused(self) -> None:
        causes = {
            "--crop 8,8,9,1": "crop",
            "--crop 2147483647,0,2147483647,1": "crop",
            "--camera top": '"camera"',
            "--look-from 1,1,1 --look-at 1,1,1": "where it stands",
            "--env absent.hdr": "absent.hdr",
            "--compression lzw": "lzw",
            "--device first": "first",
            "-o out.gif": "out.gif",
            "--stats scene.gltf": "overwritten",
            "--stats ./out.exr": "overwritten",
            "--quiet --verbose 1": "--quiet",
            "--samples 4": "--samples",
        }
        for options, cause in causes.items():
            with self.subTest(options):
                self.assert_fails(self.render_arguments(options), 2, cause)

    def test_an_incomplete_command_points_to_its_help(self) -> None:
        self.assert_fails("", 2, "render")
        self.assert_fails("paint", 2, "angara --help")
        self.assert_fails("cache", 2, "angara cache --help")
        self.assert_fails("render scene.gltf", 2, "angara render --help")
        self.assertIn("--look-from", self.angara("render --help").stdout)

    def test_a_bad_file_is_reported_as_such_even_without_a_device(self) -> None:
        self.remove_devices()
        (self.folder / "cut.gltf").write_text(noisy_scene().text()[:200])
        self.assert_fails("render absent.glb -o out.exr", 2, "absent.glb")
        self.assert_fails("render cut.gltf -o out.exr", 2, "cut.gltf")
        self.assert_fails("cache warm cut.gltf", 2, "cut.gltf")

    def test_strict_turns_a_warning_about_the_input_into_an_error(self) -> None:
        (self.folder / "a.obj").write_text("mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.assert_fails("render a.obj -o out.exr --strict", 2, "absent.mtl")
        self.assertRegex(self.angara("render a.obj -o out.exr --size 4x4 --quiet").stderr, "^warning: .*absent.mtl")

    def test_a_missing_device_is_status_3(self) -> None:
        self.assert_fails(self.render_arguments("--device 999"), 3, "999")
        self.remove_devices()
        self.assert_fails(self.render_arguments(""), 3, "no OpenCL device")
        self.assert_fails("devices", 3, "no OpenCL device")

    def test_running_out_of_memory_is_status_3(self) -> None:
        def limit_memory() -> None:
            resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))

        self.remove_devices()
        with (self.folder / "huge.obj").open("wb") as sparse:
            sparse.truncate(1 << 30)
        self.assert_fails("render huge.obj -o out.exr", 3, "memory", preexec_fn=limit_memory)

    def test_an_unwritable_path_is_reported_before_any_device_is_needed(self) -> None:
        self.remove_devices()
        (self.folder / "folder.png").mkdir()
        paths = {
            "-o": "absent/a.png",
            "--output": "folder.png",
            "--stats": "absent/stats.json",
            "--profile": "scene.gltf/trace.json",
            "--dump-kernels": "scene.gltf/kernels",
        }
        for option, path in paths.items():
            with self.subTest(option):
                self.assert_fails(self.render_arguments(f"{option} {path}"), 4, path)

    def test_a_write_that_fails_half_way_leaves_the_earlier_file(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (12 << 20, 12 << 20))

        self.angara("render scene.gltf -o warm.exr --size 1x1 --spp 1")
        options = "--size 1024x1024 --spp 1 --max-bounces 0 --compression none"
        self.assert_fails(self.render_arguments(options), 4, "out.exr", preexec_fn=limit_files)

    def test_a_signal_ends_a_render_and_writes_nothing(self) -> None:
        for number, moment in {signal.SIGINT: "Rendering", signal.SIGTERM: "Read "}.items():
            with self.subTest(number.name):
                process = self.start(self.render_arguments("--size 512x512 --spp 1000000 --stats s.json --verbose 1"))
                assert process.stderr
                self.assertTrue(any(line.startswith(moment) for line in process.stderr))
                process.send_signal(number)
                self.finish(process, 128 + number)
                self.assertEqual(self.files(), {"scene.gltf", "out.exr"})
                self.assertEqual((self.folder / "out.exr").read_bytes(), EARLIER)

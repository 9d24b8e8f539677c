"""Work is fitted to the hardware that a driver describes."""

import re
import struct

from harness import noisy_scene
from mock_drivers import (
    AMD,
    DEVICE_GROUP_LIMIT,
    DEVICE_SIDE_LIMITS,
    INTEL,
    KERNEL_GROUP_LIMIT,
    MOCKS,
    NVIDIA,
    MockDriverTest,
    hardware,
    identity,
)


class Hardware(MockDriverTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(noisy_scene())

    def test_the_strongest_gpu_traces_the_aovs_and_denoises_whatever_its_compute_units(self) -> None:
        for weak, strong in [
            (hardware(INTEL, 96, integrated=True), hardware(NVIDIA, 3)),
            (hardware(AMD, 12, integrated=True), hardware(0, 8)),
            (hardware(INTEL, 128), hardware(NVIDIA, 20)),
        ]:
            for index, devices in enumerate([(strong, weak), (weak, strong)]):
                self.disguise_pocl(*devices)
                self.render("--denoise --verbose 4")
                launches = re.findall(r"Device (\d) launches (trace_guides|fit_windows)", self.log)
                self.assertEqual(set(launches), {(str(index), "trace_guides"), (str(index), "fit_windows")})

    def test_a_pool_has_as_many_paths_for_each_lane_whoever_made_the_gpu(self) -> None:
        for maker, units in [(NVIDIA, 1), (AMD, 2), (INTEL, 16)]:
            self.disguise_pocl(hardware(maker, units))
            self.render("--spp 256 --max-bounces 0 --verbose 2")
            self.assertIn("; 32768 paths in flight", self.log)

    def test_small_work_groups_give_the_same_bits(self) -> None:
        options = "--size 37x21 --spp 4 --aov depth,normal --denoise --verbose 4"
        self.disguise_pocl({})
        expected = self.render(options)
        for limit, size in [
            ({KERNEL_GROUP_LIMIT: struct.pack("N", 48)}, "32"),
            ({DEVICE_GROUP_LIMIT: struct.pack("N", 64)}, "64"),
            ({DEVICE_SIDE_LIMITS: struct.pack("3N", 1, 1, 1)}, "1"),
        ]:
            self.disguise_pocl(limit)
            self.assert_same_bits(self.render(options), expected)
            self.assertEqual(set(re.findall(r"in groups of (\d+)", self.log)), {size})

    def test_open_image_denoise_runs_on_a_chosen_device(self) -> None:
        self.environment["ANGARA_OIDN_LIBRARY"] = str(MOCKS / "libmock_oidn.so")
        self.disguise_pocl(
            hardware(AMD, 4) | identity(bus=3, dialect="amd"),
            hardware(NVIDIA, 8) | identity(bus=5, uuid=7),
            hardware(NVIDIA, 16) | identity(bus=6, uuid=8),
            {},
        )
        self.render("--device 3 --aov denoise --checkpoint part.ckpt")
        commands = [
            "render scene.gltf --size 16x16 --spp 4",
            "denoise out.exr",
            "merge part.ckpt",
        ]
        places = {
            "auto": "its default",
            "0": "bus 3",
            "gpu": "UUID 7",
            "2": "the CPU",
            "3": "the CPU",
            "cpu": "the CPU",
        }
        for command in commands:
            for choice, place in places.items():
                log = self.angara(f"{command} -o clean.exr --denoiser oidn --device {choice}").stderr
                self.assertEqual(re.findall("OIDN runs on (.*)", log), [place], f"{command} --device {choice}")

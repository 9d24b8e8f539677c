"""Which devices are chosen, and what is said of drivers that fail."""

import json
import re

from harness import noisy_scene
from mock_drivers import AMD, INTEL, NVIDIA, MockDriverTest, gpu


class Choice(MockDriverTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(noisy_scene())

    def chosen(self, choice: str = "auto") -> set[str]:
        """The mock names each device that it is asked to open."""
        self.log = self.angara(self.render_arguments(f"--device {choice}"), 3).stderr
        return set(re.findall(r"Cannot open (\w+)", self.log))

    def test_a_gpu_that_two_drivers_offer_is_taken_through_its_makers(self) -> None:
        self.add_driver("rusticl", gpu("mesa_a", bus=0x83, uuid=1), gpu("mesa_b", bus=4, uuid=2))
        self.add_driver("ROCm", gpu("rocm_a", bus=0x83, uuid=3, dialect="amd"))
        self.assertEqual(self.chosen(), {"rocm_a", "mesa_b"})
        self.assertEqual(self.chosen("gpu"), {"rocm_a", "mesa_b"})
        self.assertEqual(self.chosen("all"), {"rocm_a", "mesa_a", "mesa_b"})

    def test_a_uuid_tells_gpus_apart_where_an_address_is_missing(self) -> None:
        self.add_driver("clvk", gpu("same", uuid=1), gpu("other", uuid=2))
        self.add_driver("Own", gpu("own", uuid=1, bus=3))
        self.assertEqual(self.chosen(), {"own", "other"})

    def test_without_either_the_maker_decides_and_the_guess_is_told(self) -> None:
        self.add_driver("rusticl", gpu("radeon"), gpu("vega", integrated=True), gpu("arc", INTEL))
        self.add_driver("ROCm", gpu("first"), gpu("second"))
        self.assertEqual(self.chosen(), {"first", "second", "vega", "arc"})
        self.assertIn("(radeon), which seems to be", self.log)

    def test_the_parts_of_one_card_are_all_taken(self) -> None:
        self.add_driver("Own", gpu("left", bus=3), gpu("right", bus=3))
        self.assertEqual(self.chosen(), {"left", "right"})

    def test_each_makers_way_to_tell_an_address_is_understood(self) -> None:
        self.add_driver(
            "Own",
            gpu("a", INTEL, True, bus=2, uuid=0),
            gpu("b", AMD, bus=0xC3, dialect="amd"),
            gpu("c", NVIDIA, bus=0x41, uuid=0xAB, dialect="nv"),
        )
        devices = json.loads(self.angara("devices --json").stdout)["devices"]
        self.assertEqual(
            [(device["pci_address"], device["uuid"], device["integrated"]) for device in devices],
            [("0000:02:00.0", "", True), ("0000:c3:00.0", "", False), ("0000:41:00.0", "ab" * 16, False)],
        )

    def test_drivers_that_fail_are_named_even_where_another_offers_a_gpu(self) -> None:
        (self.folder / "libdamaged.so").write_text("no library" * 20)
        self.register(self.folder / "libdamaged.so")
        self.register("libabsent.so")
        self.register("libm.so.6")
        self.register(self.copy_mock("described_driver", "stuck", {}))
        self.add_driver("Own", gpu("sound"))
        self.assertEqual(self.chosen(), {"sound"})
        for log in (self.log, self.angara("devices").stderr, self.angara("devices --json").stdout):
            self.assertRegex(log, r"libdamaged.so cannot be loaded \(.*invalid ELF header")
            self.assertRegex(log, r"libabsent.so cannot be loaded \(.*No such file")
            self.assertIn("libm.so.6 lacks the function", log)
            self.assertIn("libstuck.so fails to start, with CL_OUT_OF_RESOURCES", log)
            self.assertNotIn("libOwn.so", log)

    def test_a_driver_without_devices_is_named_only_where_a_gpu_is_missing(self) -> None:
        self.add_driver("Empty")
        self.register("libabsent.so")
        self.register("libpocl.so.2")
        self.render()
        self.assertRegex(self.log, r"No GPU found[\s\S]*libEmpty.so loads, but offers no device")
        self.assertEqual(self.log.count("libabsent.so cannot be loaded"), 1)
        self.add_driver("Own", gpu("sound"))
        self.assertNotIn("libEmpty.so", self.angara("devices").stderr)

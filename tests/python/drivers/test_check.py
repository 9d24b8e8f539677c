"""`angara devices --check`."""

import json

from harness import ProgramTest
from mock_drivers import MockDriverTest, gpu


class RealDevices(ProgramTest):
    def test_the_chosen_devices_give_the_known_answers(self) -> None:
        devices = json.loads(self.angara("devices --check --device auto --json").stdout)["devices"]
        self.assertGreater(len(devices), 0)
        for check in (device["check"] for device in devices):
            self.assertTrue(check["passed"])
            measured = {answer["name"]: answer["measured"] for answer in check["answers"]}
            self.assertEqual(measured["closed-cube"], 0)
            self.assertAlmostEqual(measured["emitter-form-factor"], 0.5541, delta=0.002)


class Faults(MockDriverTest):
    def test_a_device_that_cannot_render_fails_and_the_next_is_still_checked(self) -> None:
        self.add_driver("Own", gpu("broken"))
        self.register("libpocl.so.2")
        result = self.angara("devices --check", 3)
        self.assertRegex(result.stdout, r"Device 0 \(broken\) FAILS\n.*clCreateContext failed")
        self.assertRegex(result.stdout, r"Device 1 \(.*\) gives all 8 known answers")
        self.assertIn("device 0 (broken) fails the check", result.stderr)
        self.angara("devices --check --device 1")

    def test_options_of_the_check_are_refused_without_it(self) -> None:
        self.assertIn("--check", self.angara("devices --device 0", 2).stderr)

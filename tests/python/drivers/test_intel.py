"""What only Intel's CPU runtime shows. `./dev test --driver intel` runs it."""

import os
import unittest

from harness import ProgramTest


@unittest.skipUnless("libintelocl" in os.environ.get("OCL_ICD_VENDORS", ""), "needs ./dev test --driver intel")
class Intel(ProgramTest):
    def test_it_gives_the_known_answers(self) -> None:
        self.assertRegex(self.angara("devices --check").stdout, r"Intel\(R\) OpenCL.*\nDevice 0 .* gives all")

    def test_the_check_names_the_answers_that_coarse_native_functions_spoil(self) -> None:
        # AVX-512 has a finer reciprocal.
        self.environment |= {"ANGARA_KERNEL_FLAGS": "-DANGARA_NATIVE_MATH", "CL_CONFIG_CPU_TARGET_ARCH": "core-avx2"}
        report = self.angara("devices --check", 3).stdout
        self.assertRegex(report, r"FAILS\n  emitter-form-factor: \S+ instead of 0.55413\n")
        # AMD's processors and Intel's approximate the reciprocal differently.
        self.assertRegex(report, r"\n  (closed-cube: \S+ instead of 0|glowing-room: \S+ instead of 2)\n")

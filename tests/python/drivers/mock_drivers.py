"""Describes drivers and devices to the libraries of tests/mocks."""

import os
import shutil
import struct
from pathlib import Path

from harness import ProgramTest

MOCKS = Path(os.environ["ANGARA_BUILD_DIR"]).resolve() / "tests/mocks"
NVIDIA, AMD, INTEL = 0x10DE, 0x1002, 0x8086

# By the numbers of OpenCL's queries.
Answers = dict[int, bytes]
DEVICE_GROUP_LIMIT, DEVICE_SIDE_LIMITS, KERNEL_GROUP_LIMIT = 0x1004, 0x1005, 0x11B0


def text(value: str) -> bytes:
    return value.encode() + b"\0"


def hardware(maker: int, units: int, integrated: bool = False) -> Answers:
    """A GPU, as far as the program cache's key does not depend on it."""
    numbers = {0x1001: maker, 0x1002: units, 0x100C: 1500, 0x1035: integrated}
    return {0x1000: struct.pack("Q", 4)} | {query: struct.pack("I", value) for query, value in numbers.items()}


def identity(bus: int | None = None, uuid: int | None = None, dialect: str = "khr") -> Answers:
    """The PCI bus is told through the extension of Khronos, AMD or NVIDIA."""
    answers, extensions = {}, []
    if uuid is not None:
        answers[0x106A] = bytes([uuid] * 16)
        extensions.append("cl_khr_device_uuid")
    if bus is not None:
        answers |= {
            "khr": {0x410F: struct.pack("4I", 0, bus, 0, 0)},
            "amd": {0x4037: struct.pack("I17x3B", 1, bus, 0, 0)},
            "nv": {0x4008: struct.pack("I", bus), 0x4009: struct.pack("I", 0)},
        }[dialect]
        extensions.append("cl_khr_pci_bus_info" if dialect == "khr" else f"cl_{dialect}_device_attribute_query")
    return answers | {0x1030: text(" ".join(extensions))}


def gpu(name: str, maker: int = AMD, integrated: bool = False, **where) -> Answers:
    basics = {0x102B: text(name), 0x102F: text("OpenCL 1.2 mock"), 0x1027: struct.pack("I", 1)}
    return basics | hardware(maker, 8, integrated) | identity(**where)


class MockDriverTest(ProgramTest):
    """Only the drivers that a test adds are installed."""

    def setUp(self) -> None:
        super().setUp()
        self.vendors = self.folder / "vendors"
        self.vendors.mkdir()
        self.environment["OCL_ICD_VENDORS"] = str(self.vendors)

    def copy_mock(self, mock: str, name: str, answers: dict[int, Answers]) -> Path:
        library = self.folder / f"lib{name.replace(' ', '-')}.so"
        shutil.copy(MOCKS / f"lib{mock}.so", library)
        lines = [(device, query, len(value), *value) for device in answers for query, value in answers[device].items()]
        Path(f"{library}.txt").write_text("\n".join(" ".join(map(str, line)) for line in lines))
        return library

    def register(self, library: str | Path) -> None:
        (self.vendors / f"{Path(library).name}.icd").write_text(f"{library}\n")

    def add_driver(self, platform: str, *devices: Answers) -> Path:
        """Its devices cannot be opened."""
        own = {0x0901: text("OpenCL 1.2"), 0x0902: text(platform), 0x0904: text("cl_khr_icd"), 0x0920: text("MOCK")}
        library = self.copy_mock("described_driver", platform, {-1: own} | dict(enumerate(devices)))
        self.register(library)
        return library

    def disguise_pocl(self, *devices: Answers) -> None:
        """These render."""
        self.register("libpocl.so.2")
        self.environment["POCL_DEVICES"] = " ".join(["pthread"] * len(devices))
        self.environment["LD_PRELOAD"] = str(self.copy_mock("disguised_devices", "disguise", dict(enumerate(devices))))

"""A frame with every kind of channel, and a reader of checkpoints that follows docs/reference/checkpoints.md."""

import ctypes
import json
import struct
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import TIMEOUT, ProgramTest, noisy_scene

# A crop that is no multiple of the film's bands.
FRAME = "scene.gltf --size 50x40 --crop 3,2,45,35 --max-bounces 3 --aov all --denoise"
# Long enough that every test stops it.
ENDLESS = "--spp 1000000"


def take_apart(path: Path) -> tuple[Any, bytes]:
    """The header and the blocks."""
    content = path.read_bytes()
    magic, version, length = struct.unpack_from("<8sII", content)
    assert magic == b"ANGARACP"
    assert version in (1, 2)
    return json.loads(content[16 : 16 + length]), content[16 + length : -16]


class Hash(ctypes.Structure):
    _fields_ = (("low", ctypes.c_uint64), ("high", ctypes.c_uint64))


def rewrite(path: Path, version: int | None = None, **changes: Any) -> None:
    """Changes keys of the header, and leaves the file whole."""
    header, blocks = take_apart(path)
    version = version or struct.unpack_from("<I", path.read_bytes(), 8)[0]
    text = json.dumps(header | changes).encode()
    content = struct.pack("<8sII", b"ANGARACP", version, len(text)) + text + blocks
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    xxh3.restype = Hash
    checksum = xxh3(content, ctypes.c_size_t(len(content)))
    path.write_bytes(content + struct.pack("<QQ", checksum.high, checksum.low))


class FarmTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(noisy_scene().quad([(-0.5, -0.5, -0.7), (0, -0.5, -0.7), (0, 0, -0.8), (-0.5, 0, -0.8)], albedo=0.3))

    def frame(self, options: str, status: int = 0, **popen: Any) -> str:
        return self.angara(f"render {FRAME} {options}", status, **popen).stderr

    def content(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def samples_in(self, name: str) -> int:
        """The most that a pixel has, in a checkpoint of one run; 0 without the file."""
        if not (self.folder / name).exists():
            return 0
        header, blocks = take_apart(self.folder / name)
        [run], (_, _, width, height) = header["runs"], header["settings"]["window"]
        return int(run["count"] + (max(struct.unpack_from(f"<{width * height}I", blocks)) if run["uneven"] else 0))

    def wait_until(self, condition: Callable[[], object], process: "subprocess.Popen[str]") -> None:
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            if process.poll() is not None and not condition():
                self.fail(f"it ended too soon:\n{process.communicate()[1]}")
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def assert_same_image(self, name: str, other: str) -> None:
        self.assertEqual(self.spec(name).channelnames, self.spec(other).channelnames)
        self.assertLessEqual({"noisy.R", "albedo.R", "object-id.id"}, set(self.spec(name).channelnames))
        self.assert_same_bits(self.pixels(name), self.pixels(other))
        self.assertEqual(self.content(name), self.content(other), "the headers differ")

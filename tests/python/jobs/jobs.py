"""Small models with textures, and checks that a folder stays as it was."""

import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import TIMEOUT
from studio import SceneTest

SMALL = "--size 16x12 --spp 2 --max-bounces 1"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"


class JobTest(SceneTest):
    def setUp(self) -> None:
        super().setUp()
        self.put("plain.obj", TRIANGLE)

    def put(self, name: str, content: Any) -> Path:
        """What is no text goes in as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def put_model(self, name: str, texture: str) -> None:
        (self.folder / texture).parent.mkdir(parents=True, exist_ok=True)
        self.write_image(texture, [[(0.8, 0.1, 0.1)]])
        self.put(f"{name}.mtl", f"newmtl a\nmap_Kd {texture}\n")
        self.put(f"{name}.obj", f"mtllib {name}.mtl\nusemtl a\n{TRIANGLE}")

    def put_scene(self, name: str, *objects: Any) -> None:
        self.put(name, {"version": 1, "objects": objects})

    def content(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def everything(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def job(self, command: str, status: int = 0) -> str:
        """Small, unless the command says otherwise. Returns standard error."""
        name, rest = command.split(maxsplit=1)
        return self.angara(f"{name} {SMALL if name in ('render', 'dataset') else ''} {rest}", status).stderr

    def assert_refused(self, command: str, reason: str, status: int = 2) -> None:
        earlier = self.everything()
        self.assertRegex(self.job(command, status), f"error: .*{reason}")
        self.assertEqual(self.everything(), earlier)

    def wait_until(self, condition: Callable[[], object], process: "subprocess.Popen[str]") -> None:
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            self.assertIsNone(process.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def listed(self, folder: str = "set") -> list[int]:
        return [frame["view"] for frame in self.json(f"{folder}/transforms.json")["frames"]]

"""Makes small datasets, and reads them."""

import json
from typing import Any

import numpy as np
import numpy.typing as npt
from harness import Gltf, Triple
from studio import SceneTest


def add_box(gltf: Gltf, low: Triple, high: Triple, **node: Any) -> int:
    """A node with six children, one for each side. Returns its index."""
    first = len(gltf.parts.get("nodes", []))
    for axis in range(3):
        for side in (0, 1):
            corners = np.roll([(side, 0, 0), (side, 1, 0), (side, 1, 1), (side, 0, 1)], axis, axis=1)
            gltf.quad(np.where(corners, high, low).tolist(), albedo=0.6)
    return gltf.add("nodes", children=list(range(first, first + 6)), **node)


def crates() -> Gltf:
    """Two crates and a nameless post, side by side."""
    gltf = Gltf()
    add_box(gltf, (-1.2, 0, -0.4), (-0.4, 0.8, 0.4), name="left", extras={"class": "crate"})
    add_box(gltf, (0.4, 0, -0.3), (1.0, 0.6, 0.3), name="caisse à droite", extras={"class": "crate"})
    add_box(gltf, (-0.1, 0, -0.1), (0.1, 1.5, 0.1))
    return gltf


class DatasetTest(SceneTest):
    scene = "scene.gltf"

    def write(self, scene: Gltf) -> None:
        document = json.loads(scene.text())
        children = {child for node in document["nodes"] for child in node.get("children", [])}
        document["scenes"][0]["nodes"] = [i for i in range(len(document["nodes"])) if i not in children]
        self.write_json("scene.gltf", document)

    def write_json(self, name: str, document: Any) -> None:
        (self.folder / name).write_text(json.dumps(document))

    def dataset(self, options: str, folder: str = "set") -> Any:
        """Returns its transforms.json. Keeps standard error in `log`."""
        self.log = self.angara(f"dataset {self.scene} -o {folder} --spp 1 --max-bounces 1 {options}").stderr
        return self.json(f"{folder}/transforms.json")

    def refusal(self, options: str, status: int = 2) -> str:
        return self.angara(f"dataset {self.scene} -o set --spp 1 --max-bounces 1 {options}", status).stderr

    def sixteen_bits(self, name: str) -> npt.NDArray[np.int64]:
        self.assertEqual(str(self.spec(name).format), "uint16")
        return np.asarray(np.rint(self.pixels(name).astype(np.float64) * 65535), dtype=np.int64).squeeze()

    def contents(self, folder: str) -> dict[str, bytes]:
        root = self.folder / folder
        return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def assert_same_files(self, folder: str, other: str) -> None:
        ours, theirs = self.contents(folder), self.contents(other)
        self.assertEqual(sorted(ours), sorted(theirs))
        self.assertEqual([name for name in ours if ours[name] != theirs[name]], [])

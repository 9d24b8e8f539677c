"""Scenes that are legal, but that nobody would make on purpose."""

import base64
from typing import Any

import numpy as np
import numpy.typing as npt
from harness import Gltf, Pixels
from studio import Item, SceneTest

# Like studio.wall: the top left, bottom left and bottom right corner, then the other half.
SQUARE = np.array([(-1, 1, 0), (-1, -1, 0), (1, -1, 0), (-1, 1, 0), (1, -1, 0), (1, 1, 0)], dtype=np.float64)
MATTE: Item = {
    "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0},
    "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
}


class OddTest(SceneTest):
    def model(self, name: str, corners: npt.ArrayLike, material: Item = MATTE, **attributes: npt.ArrayLike) -> Item:
        """Writes a glTF file with a triangle for every three corners, and returns an object that places it."""
        gltf, accessors = Gltf(), {}
        for attribute, given in ({"POSITION": corners} | attributes).items():
            values = np.array(given, dtype="<f4")
            uri = "data:application/octet-stream;base64," + base64.b64encode(values.tobytes()).decode()
            buffer = gltf.add("buffers", uri=uri, byteLength=values.nbytes)
            view = gltf.add("bufferViews", buffer=buffer, byteLength=values.nbytes)
            shape = {"count": len(values), "type": f"VEC{values.shape[1]}"}
            accessors[attribute] = gltf.add("accessors", bufferView=view, componentType=5126, **shape)
        primitive = {"attributes": accessors, "material": gltf.add("materials", **material)}
        gltf.add("nodes", mesh=gltf.add("meshes", primitives=[primitive]))
        (self.folder / f"{name}.gltf").write_text(gltf.text())
        return {"model": f"{name}.gltf"}

    def shoot(self, *arguments: Any, **keywords: Any) -> Pixels:
        """Fails too where a sample was lost, or a channel is not finite."""
        pixels = super().shoot(*arguments, **keywords)
        self.assertNotRegex(self.log, "not a number|too bright")
        self.assertTrue(np.isfinite(self.pixels("out.exr")).all())
        return pixels

    def channels(self, *names: str) -> Pixels:
        order = list(self.spec("out.exr").channelnames)
        return self.pixels("out.exr")[..., [order.index(name) for name in names]]

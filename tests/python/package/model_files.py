"""Small models for the package's tests."""

import struct

from harness import Gltf

# One triangle.
STL = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 3 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n"


def write_model(path, height):
    """A tent of two sheets, as a GLB file."""
    model = Gltf()
    for side in -0.5, 0.5:
        model.quad([(side, 0, -0.5), (side, 0, 0.5), (0, height, 0.5), (0, height, -0.5)], albedo=0.6)
    text = model.text().encode()
    text += b" " * (-len(text) % 4)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text)

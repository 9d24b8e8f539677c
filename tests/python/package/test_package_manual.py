"""The manual's Python examples run as they stand, but smaller."""

import json
import re
import struct

import pytest
from built import SOURCE, angara
from harness import Gltf

SMALLER = {r"size=\(\d+, \d+\)": "size=(48, 36)", r"samples=\d+": "samples=4", r"views=\d+": "views=2"}


def write_model(path, height):
    """A tent of two sheets, as a GLB file."""
    model = Gltf()
    for side in -0.5, 0.5:
        model.quad([(side, 0, -0.5), (side, 0, 0.5), (0, height, 0.5), (0, height, -0.5)], albedo=0.6)
    text = model.text().encode()
    text += b" " * (-len(text) % 4)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text)


def run_examples(page, names):
    examples = re.findall(r"^```python\n(.*?)^```", (SOURCE / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)
    assert len(examples) > 3
    for example in examples:
        for large, small in SMALLER.items():
            example = re.sub(large, small, example)
        exec(compile(example, page, "exec"), names)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_model(tmp_path / "chair.glb", 1)
    return tmp_path


def test_the_guide_ends_with_a_labelled_data_set(folder):
    names = {}
    run_examples("python.md", names)
    assert len({picture.tobytes() for picture in names["pictures"]}) == 4
    assert json.loads((folder / "chair/annotations.json").read_text())["annotations"]


def test_the_references_examples_write_their_files(folder):
    names = {"angara": angara, "renderer": angara.Renderer(), "scene": angara.Scene.load("chair.glb")}
    run_examples("python-reference.md", names)
    assert len(list(folder.glob("???.png"))) == len(list(folder.glob("turn/*.png"))) == 3
    assert angara.Image.load("chair.exr").samples_per_pixel == 4
    assert names["pixels"].shape == (36, 48, 4)

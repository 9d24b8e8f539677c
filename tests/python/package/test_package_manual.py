"""The manual's Python examples run as they stand, but smaller."""

import json

import pytest
from built import angara
from manual import commands, examples, run_command
from model_files import write_model

SMALLER = {r"size=\(\d+, \d+\)": "size=(48, 36)", r"samples=\d+": "samples=4", r"views=\d+": "views=2"}


def run_examples(page, names):
    blocks = examples(page, "python", SMALLER)
    assert len(blocks) > 3
    for example in blocks:
        exec(compile(example, page, "exec"), names)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_model(tmp_path / "chair.glb", 1)
    return tmp_path


def test_the_guide_ends_with_a_labelled_data_set(folder):
    write_model(folder / "models/duck.glb", 0.5)
    write_model(folder / "models/mug/tall.glb", 2)
    names = {}
    for words in commands("guide/python.md", {}):
        run_command(words, folder)
    run_examples("guide/python.md", names)
    assert len({picture.tobytes() for picture in names["pictures"]}) == 4
    coco = json.loads((folder / "set/annotations.json").read_text())
    assert [(each["id"], each["name"]) for each in coco["categories"]] == [(1, "duck"), (2, "mug")]
    assert coco["annotations"] and all("model_to_camera" in each for each in coco["annotations"])
    assert {"contact_sheet.png", "bop", "data.yaml"} <= {path.name for path in (folder / "set").iterdir()}
    assert (names["result"].written, names["result"].failed) == (4, [])


def test_the_references_examples_write_their_files(folder):
    names = {"angara": angara, "renderer": angara.Renderer(), "scene": angara.Scene.load("chair.glb")}
    run_examples("reference/python.md", names)
    assert len(list(folder.glob("???.png"))) == len(list(folder.glob("turn/*.png"))) == 3
    assert angara.Image.load("chair.exr").samples_per_pixel == 4
    assert names["pixels"].shape == (36, 48, 4)

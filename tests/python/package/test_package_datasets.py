"""Data sets from Python have the files of `angara dataset`."""

import json
import os
import pickle

import numpy as np
import pytest
from built import angara, command_line
from model_files import write_model

from scenes import SMALL


@pytest.fixture(scope="module")
def renderer():
    return angara.Renderer()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_model(tmp_path / "models/low.glb", 0.5)
    write_model(tmp_path / "models/tall.glb", 2)
    return tmp_path


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_views_of_a_model_under_random_skies(renderer, folder):
    (folder / "skies").mkdir()
    (folder / "skies/grey.hdr").write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + b"\x80" * 8)
    command_line(folder, "dataset models/low.glb -o cli --views 2 --distance 3 --vary-env skies --size 16x12 --spp 4")
    options = {"orbit": angara.OrbitOptions(distance=3), "variation": {"maps": "skies"}}
    assert angara.render_dataset(renderer, "models/low.glb", "python", views=2, **options, **SMALL).written == 2
    assert files_of(folder / "python") == files_of(folder / "cli")


def test_many_models_of_which_one_is_broken(renderer, folder):
    command_line(folder, "dataset models -o cli --views 2 --normalize --size 16x12 --spp 4")
    angara.render_datasets(renderer, "models", "python", views=2, normalize=True, **SMALL)
    assert files_of(folder / "python") == files_of(folder / "cli")

    (folder / "models/broken.glb").write_text("glTF")
    for written in 4, 0:
        result = angara.render_datasets(
            renderer, "models", "models/out", views=2, labels="bop", skip_existing=True, **SMALL
        )
        assert (result.written, [(each.index, each.kind) for each in result.failed]) == (written, [(0, "input")])


def test_arrangements_with_all_labels(renderer, folder):
    command_line(folder, "dataset models --arrange -o cli --views 2 --seed 5 --labels all --size 48x36 --spp 4")
    arranger = angara.Arranger("models", size=(48, 36), seed=5)
    angara.render_dataset(renderer, arranger, "python", views=2, labels="all", samples=4)
    assert files_of(folder / "python") == files_of(folder / "cli")

    # The same arrangement, as a worker process would get it.
    arrangement = pickle.loads(pickle.dumps(arranger))[1]
    frame = json.loads((folder / "cli/transforms.json").read_text())["frames"][1]
    np.testing.assert_allclose(arrangement.camera, frame["transform_matrix"], atol=1e-5)
    with pytest.raises(angara.InputError, match="give it to the Arranger"):
        angara.render_dataset(renderer, arranger, "other", views=1, **SMALL)


def test_an_arrangement_gives_the_labels_of_its_data_set(renderer, folder):
    arranger = angara.Arranger("models", size=(48, 36), object_count=4, shape_count=3, object_scale=(0.5, 2))
    angara.render_dataset(renderer, arranger, "set", views=1, labels="poses", samples=1)
    arrangement = arranger[0]
    mask = arrangement.instance_mask(renderer.render(arrangement.scene, samples=1, aovs="object-id"))
    np.testing.assert_array_equal(mask, angara.Bitmap.load("set/masks/000000.png").samples[..., 0])
    annotations = json.loads((folder / "set/annotations.json").read_text())["annotations"]
    assert len(annotations) > 1
    for each in annotations:
        np.testing.assert_allclose(
            arrangement.model_to_camera(each["instance_id"] - 1), each["model_to_camera"], atol=1e-5
        )


def test_lists_come_from_files_and_sets_have_one_order(renderer, folder):
    (folder / "list.txt").write_text("models/tall.glb\nmodels/low.glb\n")
    arranger = angara.Arranger("list.txt", size=(16, 12))
    assert [model.category for model in arranger.models] == ["tall", "low"]

    (folder / "classes.txt").write_text("tall\nlow\n")
    names = [*"abcdefgh", "low", "tall"]
    for given, wanted in ("classes.txt", ["tall", "low"]), (set(names), names):
        angara.render_dataset(renderer, arranger, "set", views=1, samples=1, categories=given)
        coco = json.loads((folder / "set/annotations.json").read_text())
        assert [each["name"] for each in coco["categories"]] == wanted

    files = {f"models/{name}.glb" for name in names}
    assert [model.category for model in angara.Arranger(files).models] == names


def test_a_file_name_in_latin_1_gives_a_class_in_unicode(folder):
    write_model(folder / os.fsdecode(b"models/caf\xe9.glb"), 1)
    assert angara.Arranger("models").models[0].category == "café"


def test_a_mistaken_call_says_which_is_right(renderer, folder):
    arranger = angara.Arranger("models")
    for call, message in (
        (lambda: angara.render_datasets(renderer, arranger, "set", views=1), "with render_dataset$"),
        (lambda: angara.render_dataset(renderer, arranger, "set", views=1, seed=1), "seed .* give it to the Arranger"),
        (lambda: angara.Arranger(arranger), "models must be a list"),
        (lambda: angara.render_dataset(renderer, "models", "set", views=1), "give them to render_datasets"),
        (lambda: angara.render_dataset(renderer, "a.glb", "set", elevation=10), 'write orbit={"elevation"'),
        (lambda: angara.Arranger("models", strict=True), 'write load={"strict"'),
    ):
        with pytest.raises(angara.InputError, match=message):
            call()


def test_scenes_in_memory_are_arranged_on_their_floor():
    cube = angara.Scene()
    cube.add_mesh("cube", angara.Mesh.box(0.2))
    models = angara.ModelSource(scene=cube, category="cube")
    arrangement = angara.Arranger(models, object_count=3, shape_count=0, surroundings="floor")[0]
    assert [arrangement.scene.category(placed.node) for placed in arrangement.objects] == ["cube"] * 3
    np.testing.assert_allclose([placed.transform[1, 3] for placed in arrangement.objects], 0.1, atol=2e-3)

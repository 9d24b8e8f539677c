"""Volumes from Python."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from built import angara

from scenes import wall_scene

AHEAD = angara.Transform.translation((0, 0, -3))
# 4 x 5 x 6 voxels then fill a cube of side 2 around the origin.
CUBE = angara.Transform.scale(2 / 4, 2 / 5, 2 / 6) @ angara.Transform.translation((-1.5, -2, -2.5))


def smoky_scene(mesh, **volume):
    """The camera sees the middle of the volume, before a wall of radiance 1."""
    scene = wall_scene(distance=9)
    scene.add_camera("narrow", angara.Camera(fov=0.1))
    material = scene.add_material("smoke", angara.Material(volume=angara.PrincipledVolume(color=0, **volume)))
    return scene, scene.add_mesh("smoke", mesh, material, AHEAD), material


def brightness(renderer, scene):
    return renderer.render(scene, size=(4, 4), samples=512).rgba[..., 0].mean()


def test_an_array_dims_a_wall_and_follows_edits_of_its_material_and_its_place():
    values = np.broadcast_to(np.arange(6, dtype=np.uint8), (4, 5, 6))
    scene, smoke, material = smoky_scene(angara.Mesh.volume({"density": values}, CUBE), density=0.2)
    renderer = angara.Renderer()
    assert brightness(renderer, scene) == pytest.approx(np.exp(-1), rel=0.03)
    scene.set_material(material, angara.Material(volume=angara.PrincipledVolume(color=0, density=0.1)))
    assert brightness(renderer, scene) == pytest.approx(np.exp(-0.5), rel=0.03)
    scene.set_instances(smoke, [np.eye(4), angara.Transform.translation((0, 0, -2))])
    assert brightness(renderer, scene) == pytest.approx(np.exp(-1), rel=0.03)
    scene.set_transform(smoke, angara.Transform.translation((5, 0, -3)))
    assert brightness(renderer, scene) == pytest.approx(1)


def test_a_moving_volume_is_blurred_and_has_motion_vectors():
    scene, smoke, _ = smoky_scene(angara.Mesh.box_volume(2), density=50)
    scene.add_camera("parallel", angara.Camera(projection="orthographic", height=0.04))
    track = angara.Track(times=[0, 2], values=[-8, 0, -3, 8, 0, -3])
    scene.add_animation(angara.Animation("drift", [angara.AnimationChannel("translation", smoke, track)]))
    # It moves by 8 in a frame, and hides the axis for a quarter of that way.
    scene.pose = angara.Pose(time=1, shutter=1, fps=1)
    image = angara.Renderer().render(scene, size=(4, 4), samples=256, aovs=["motion"])
    assert image.rgba[..., 0].mean() == pytest.approx(0.75, abs=0.01)
    np.testing.assert_allclose([image["forward.u"], -image["backward.u"]], 8 / 0.01, rtol=1e-3)


def test_an_edit_of_a_files_material_is_saved_as_a_scene_file(tmp_path):
    scene = angara.Scene.load(Path(__file__).parents[3] / "scenes/regression/puff.vdb")
    volume = angara.PrincipledVolume(density=3, temperature=500)
    scene.set_material("volume", angara.Material(volume=volume))
    scene.save(tmp_path / "edited.json")
    assert angara.Scene.load(tmp_path / "edited.json").material("volume").volume == volume


def test_grids_and_materials_come_back_from_pickles_and_archives(tmp_path):
    colors = np.random.default_rng(1).uniform(0.1, 1, (4, 5, 6, 3)).astype(np.float32)
    mesh = angara.Mesh.volume({"color": angara.Grid(colors, CUBE, background=0.5), "density": colors[..., 0]}, CUBE)
    scene, _, material = smoky_scene(
        mesh, color_attribute="color", graphs={"density": angara.node("noise")}, resolution=8
    )
    scene.save(tmp_path / "smoke.angara")
    loaded = angara.Scene.load(tmp_path / "smoke.angara")
    (part,) = loaded.mesh_parts(loaded.find_object("smoke"))
    for copy in (part.mesh, pickle.loads(pickle.dumps(mesh))):
        np.testing.assert_array_equal(copy.grids["color"].values, colors)
        np.testing.assert_array_equal(copy.grids["density"].values, colors[..., 0])
        assert (copy.grids["color"].transform, copy.grids["color"].background) == (CUBE, (0.5, 0.5, 0.5))
    assert pickle.loads(pickle.dumps(scene.material(material))) == scene.material(material)
    renderer = angara.Renderer()
    assert brightness(renderer, loaded) == brightness(renderer, scene)
    assert angara.Mesh.box().grids is None
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(angara.Mesh.box_volume((1, 2, 3)))).positions.max(0), [0.5, 1, 1.5]
    )


def test_picking_meets_a_volume_where_it_is_half_opaque():
    for mesh in (angara.Mesh.box_volume(2), angara.Mesh.volume({"density": np.ones((4, 5, 6))}, CUBE)):
        scene, smoke, _ = smoky_scene(mesh, density=2)
        hit = angara.Picker(scene).pick(scene, (0, 0, 0), (0, 0, -1))
        assert (hit.object, hit.point[2]) == (smoke, pytest.approx(-2 - np.log(2) / 2, abs=0.03))
        scene, smoke, _ = smoky_scene(mesh, density=0.1)
        assert angara.Picker(scene).pick(scene, (0, 0, 0), (0, 0, -1)).object != smoke


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: angara.Mesh.volume({"density": np.ones((4, 4))}), r"must be \(X, Y, Z\)"),
        (lambda: angara.Mesh.volume(np.ones((4, 4, 4))), "must be a dict"),
        (lambda: angara.Grid(np.full((1, 1, 1), np.nan)), "finite"),
        (lambda: angara.Mesh.volume({"long": np.ones((9000, 1, 1))}), 'grid "long".*limit of 8192'),
        (lambda: angara.Mesh.volume({"flat": np.ones((2, 2, 2))}, angara.Transform.scale(1, 0, 1)), "not flat"),
        (lambda: angara.Mesh.load_volume("missing.vdb"), "missing.vdb"),
        (lambda: angara.Material(volume=angara.PrincipledVolume(graphs={"space": angara.node("noise")})), "no input"),
    ],
)
def test_mistakes_are_named(action, message):
    with pytest.raises(angara.InputError, match=message):
        action()

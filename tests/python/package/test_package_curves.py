"""Curves, points and keys of vertices from Python."""

import pickle

import numpy as np
import pytest
from built import angara

STRANDS = np.array([[[x, y, 0] for y in (0, 1, 2)] for x in (0, 1)])


def scene_of(mesh):
    scene = angara.Scene()
    scene.add_mesh("thing", mesh, scene.add_material("paint", angara.Material()))
    return scene


def test_values_of_strands_are_spread_over_their_positions_and_survive_pickling():
    made = angara.Mesh.curves(STRANDS, [[3, 2, 1]], basis="b_spline", uvs=[[0, 0], [1, 1]], attributes={"age": [5, 7]})
    for mesh in (made, pickle.loads(pickle.dumps(made))):
        assert (mesh.strand_sizes.tolist(), mesh.basis, len(mesh.triangles)) == ([3, 3], "b_spline", 0)
        assert mesh.radii.tolist() == [3, 2, 1] * 2
        assert mesh.uvs[:, 0].tolist() == [0, 0, 0, 1, 1, 1]
        assert mesh.attributes["age"][:, 0].tolist() == [5, 5, 5, 7, 7, 7]
    cloud = angara.Mesh.points(STRANDS[0], 0.5)
    assert (cloud.radii.tolist(), cloud.strand_sizes, repr(cloud)) == ([0.5] * 3, None, "<angara.Mesh of 3 points>")


def test_a_pick_meets_a_strands_side_and_its_round_end():
    scene = scene_of(angara.Mesh.curves(STRANDS, 0.25))
    picker = angara.Picker(scene)
    assert picker.pick(scene, (1.15, 0.5, 5), (0, 0, -1)).point == pytest.approx((1.15, 0.5, 0.2))
    assert picker.pick(scene, (0, 9, 0), (0, -2, 0)).point == pytest.approx((0, 2.25, 0))
    assert picker.pick(scene, (0.5, 0.5, 5), (0, 0, -1)) is None


def test_keys_move_the_vertices_under_a_pose():
    rest = angara.Mesh.points([[0, 0, 0]], 1)
    scene = scene_of(rest)
    scene.add_mesh_keys("thing", [0, 2], [rest, angara.Mesh.points([[8, 0, 0]], 1)])
    scene.pose = angara.Pose(time=0.5)
    np.testing.assert_allclose(scene.bounds, [(1, -1, -1), (3, 1, 1)])
    with pytest.raises(angara.InputError, match="keys already"):
        scene.add_mesh_keys("thing", [0], [rest])


def test_each_part_has_keys_of_its_own():
    rest = angara.Mesh.points([[0, 0, 0]], 1)
    scene = scene_of(rest)
    scene.set_mesh_parts("thing", [angara.MeshPart(rest)] * 2)
    with pytest.raises(angara.InputError, match="2 keys for 2 times and 2 parts"):
        scene.add_mesh_keys("thing", [0, 2], [rest] * 2)
    ends = [angara.Mesh.points([end], 1) for end in ((8, 0, 0), (0, -4, 0))]
    scene.add_mesh_keys("thing", [0, 2], [rest, ends[0], rest, ends[1]])
    scene.pose = angara.Pose(time=1)
    np.testing.assert_allclose(scene.bounds, [(-1, -3, -1), (5, 1, 1)])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"radii": [1, 2, 3, 4]}, "4 radii for 6 positions"),
        ({"radii": -1}, "radius 0 is -1"),
        ({"radii": []}, "no radii"),
        ({"strand_sizes": [1, 5]}, r"strand_sizes\[0\] is 1"),
        ({"strand_sizes": [2, 2]}, "add up to 4"),
        ({"basis": "nurbs"}, "catmull_rom"),
    ],
)
def test_what_does_not_fit_is_refused(arguments, words):
    with pytest.raises(angara.InputError, match=words):
        angara.Mesh.curves(STRANDS.reshape(-1, 3), **{"radii": 1} | arguments)

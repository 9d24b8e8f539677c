"""Polygons, subdivision and displacement from Python."""

import os

import numpy as np
import pytest
from built import angara, run, script

POINTS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
FACES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
# Where Catmull-Clark's limit surface of that cube meets an axis.
REACH = 68 / 81


def test_faces_may_be_rows_lists_or_sizes_with_indices():
    forms = (FACES,), (FACES.tolist(),), (FACES.ravel().astype(np.int16), [4] * 6)
    for faces in forms:
        (mesh,) = angara.Polygons(POINTS, *faces).refined(2)
        assert mesh.triangles.shape == (192, 3)
        assert mesh.positions.max() == pytest.approx(REACH)
    (mixed,) = angara.Polygons(POINTS, [[0, 1, 3, 2], [4, 6, 7]]).refined()
    assert (len(mixed.triangles), mixed.normals) == (3, None)


def test_creases_parts_and_values_reach_the_meshes():
    cube = angara.Polygons(
        POINTS,
        FACES,
        parts=[0, 1, 0, 0, 0, 0],
        uvs=np.tile([[0, 0], [1, 0], [1, 1], [0, 1]], (6, 1)),
        attributes={"x": POINTS[:, 0]},
        corner_attributes={"face": np.repeat(range(6), 4)},
        creases=[(4, 6, 10), (6, 7, 10), (7, 5, 10), (5, 4, 10)],
        sharp_vertices=[(0, 10)],
    )
    body, lid = cube.refined(angara.Subdivision(levels=1))
    assert (len(body.triangles), len(lid.triangles)) == (40, 8)
    np.testing.assert_allclose(lid.positions[:, 0], 1)
    np.testing.assert_allclose(lid.attributes["face"], 1, atol=1e-6)
    np.testing.assert_allclose(body.attributes["x"][:, 0], body.positions[:, 0], atol=1e-6)
    assert set(lid.uvs.round(5).ravel()) == {0, 0.5, 1}
    assert [-1, -1, -1] in body.positions.tolist()


def test_a_mesh_is_displaced_by_an_array():
    height = angara.node("texture", texture=np.full((2, 2), 0.75, np.float32))
    raised = angara.Mesh.plane().refined(angara.Subdivision(1, "linear"), angara.Displacement(height, scale=2))
    np.testing.assert_allclose(raised.positions[:, 1], [0.5] * 9)
    shift = angara.Displacement(angara.node("constant", value=(1, 2, 3)), "object_vector")
    np.testing.assert_allclose(raised.refined(displacement=[shift, shift]).positions.mean(axis=0), (2, 4.5, 6))


def test_a_scene_is_refined_below_an_object_and_its_instances_stay_instances():
    scene = angara.Scene()
    paint, box = scene.add_material("paint", angara.Material()), angara.Mesh.box(2)
    scene.add_group("pair")
    for name in "ab":
        scene.add_mesh(name, box, paint, parent="pair")
    before = scene.copy()
    scene.refine("pair", 2)
    (a,), (b,) = scene.mesh_parts("a"), scene.mesh_parts("b")
    assert (a.mesh, a.material, scene.mesh_name("b")) == (b.mesh, paint, "a")
    np.testing.assert_allclose(scene.bounds, [[-REACH] * 3, [REACH] * 3], rtol=1e-6)
    assert before.mesh_parts("a")[0].mesh == box


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"indices": [[0, 1]]}, "face 0 has 2 corners"),
        ({"indices": [[0, 1, 8]]}, "index 8 is past the 8 positions"),
        ({"indices": [0, 1, 2], "face_sizes": [4]}, "the faces have 4 corners, and there are 3 indices"),
        ({"indices": [0, 1, 2]}, "unless there are face_sizes"),
        ({"parts": [0]}, "parts has 1 values for 6 faces"),
        ({"creases": [(0, 1.5, 1)]}, "it must be an index"),
        ({"sharp_vertices": [(0, -1)]}, "must be at least 0"),
        ({"corner_attributes": {"wear": np.zeros(8)}}, "corner_attributes"),
    ],
)
def test_bad_polygons_are_refused(changes, words):
    with pytest.raises(angara.InputError, match=words):
        angara.Polygons(**({"positions": POINTS, "indices": FACES} | changes)).refined(1)


def test_bad_options_are_refused():
    with pytest.raises(angara.InputError, match="set levels to 1"):
        angara.Mesh.box().refined(angara.Subdivision(max_triangles=100))
    with pytest.raises(angara.InputError, match="levels"):
        angara.Mesh.box().refined(13)
    with pytest.raises(angara.InputError, match="part 1 is past"):
        angara.Mesh.box().refined(displacement=angara.Displacement(angara.node("constant"), parts=[1]))


def test_the_openmp_library_of_opensubdiv_leaves_the_process_all_of_its_cores(tmp_path):
    code = "import os; angara.Mesh.box().refined(1); print(sorted(os.sched_getaffinity(0)))"
    cores = run(script(tmp_path, code), tmp_path, OMP_PROC_BIND="true").stdout
    assert cores == f"{sorted(os.sched_getaffinity(0))}\n"

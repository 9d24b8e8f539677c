"""Other people's stages, against what USD itself computes of them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from built import SOURCE
from numpy.testing import assert_allclose
from stages import angara, box, shown, world_points

# isort: split
from pxr import Sdf, Usd, UsdGeom, UsdSkel

FOLDER = SOURCE.parent / "shared/files/usd"
if not FOLDER.is_dir():
    pytest.skip("there is no folder shared/ beside the project", allow_module_level=True)


def whole_stages():
    """Those that no other one includes. The rest are checked as their parts, in every variant of the kit's vehicles."""
    files = sorted(FOLDER.rglob("*.usd*"))
    layers = [Sdf.Layer.FindOrOpen(str(each)) for each in files]
    parts = {each.ComputeAbsolutePath(name) for each in layers for name in each.GetCompositionAssetDependencies()}
    for file in files:
        if str(file) not in parts:
            stage = Usd.Stage.Open(str(file))
            sets = [
                root.GetVariantSet(name)
                for root in stage.GetPseudoRoot().GetChildren()
                for name in root.GetVariantSets().GetNames()
            ]
            choices = [
                {f"{each.GetPrim().GetPath()}:{each.GetName()}": name}
                for each in sets
                for name in each.GetVariantNames()
            ]
            yield from ((file, each) for each in choices or [{}])


CASES = list(whole_stages())


def limit_points(mesh, points, time):
    """Of a Catmull-Clark surface, by Halstead, Kass and DeRose 1993: for inner control points, without creases."""
    if mesh.GetCreaseIndicesAttr().Get(time) or mesh.GetCornerIndicesAttr().Get(time):
        return []
    ends = np.cumsum(mesh.GetFaceVertexCountsAttr().Get(time))
    around = {}
    for face in np.split(np.array(mesh.GetFaceVertexIndicesAttr().Get(time)), ends[:-1]):
        for corner in range(len(face)):
            around.setdefault(face[corner], []).append(np.roll(face, -corner))
    limits = []
    for index, faces in around.items():
        # OpenSubdiv takes a point with two faces for a corner.
        if len(faces) > 2 and {each[1] for each in faces} == {each[-1] for each in faces}:
            # Their mask is for quads, which one step of subdivision makes of any faces.
            n, own = len(faces), points[index]
            neighbours, centres = sum(points[each[1]] for each in faces), sum(points[each].mean(0) for each in faces)
            moved, edges = ((n - 2) * own + (neighbours + centres) / n) / n, (n * own + neighbours + 2 * centres) / 4
            limits.append((n * n * moved + 4 * edges + centres) / (n * (n + 5)))
    assert limits
    return limits


def usd_points(file, variants):
    """By the paths of its meshes: their points in metres with Y up; and for a control cage, points of its surface."""
    stage = Usd.Stage.Open(Sdf.Layer.FindOrOpen(str(file)), Sdf.Layer.CreateAnonymous())
    stage.SetEditTarget(stage.GetSessionLayer())
    for key, name in variants.items():
        path, variant_set = key.split(":")
        stage.GetPrimAtPath(path).GetVariantSet(variant_set).SetVariantSelection(name)
    time = stage.GetStartTimeCode()
    for prim in [each for each in stage.Traverse() if each.IsA(UsdSkel.Root)]:
        assert UsdSkel.BakeSkinning(UsdSkel.Root(prim))
    turn = [[1, 0, 0], [0, 0, -1], [0, 1, 0]] if UsdGeom.GetStageUpAxis(stage) == "Z" else np.eye(3)
    found = {}
    for prim in stage.Traverse(Usd.TraverseInstanceProxies()):
        if (mesh := UsdGeom.Mesh(prim)) and mesh.ComputeVisibility(time) != "invisible":
            matrix = np.array(mesh.ComputeLocalToWorldTransform(time))
            points = np.array(mesh.GetPointsAttr().Get(time), float) @ matrix[:3, :3] + matrix[3, :3]
            points = points @ turn * UsdGeom.GetStageMetersPerUnit(stage)
            is_cage = mesh.GetSubdivisionSchemeAttr().Get() != "none"
            used = points[np.unique(mesh.GetFaceVertexIndicesAttr().Get(time))]
            found[str(prim.GetPath())] = used, limit_points(mesh, points, time) if is_cage else None
    return found


@pytest.fixture(scope="module")
def scenes():
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda case: angara.Scene.load(case[0], variants=case[1]), CASES))


@pytest.mark.parametrize(
    "index", range(len(CASES)), ids=["-".join([str(file.relative_to(FOLDER)), *each.values()]) for file, each in CASES]
)
def test_each_mesh_has_the_bounds_of_usds_own_points(scenes, index):
    scene, expected = scenes[index], usd_points(*CASES[index])
    assert set(expected) <= set(shown(scene))
    for path, (points, limits) in expected.items():
        vertices, theirs = world_points(scene, path), box(points)
        tolerance = 1e-5 * np.abs(theirs).max()
        if limits is None:
            assert_allclose(box(vertices), theirs, atol=tolerance, rtol=0, err_msg=path)
        else:
            assert ((vertices >= theirs[0] - tolerance) & (vertices <= theirs[1] + tolerance)).all(), path
            assert all(np.abs(vertices - each).max(axis=1).min() <= tolerance for each in limits), path

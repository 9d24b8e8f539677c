"""Time samples, skeletons, --frames and motion blur."""

import json
import math

import numpy as np
import pytest
from built import command_line
from numpy.testing import assert_allclose
from pictures import read_pixels
from stages import METRES, SQUARE, bounds, bounds_at, load, meshes, placed, prim, write

IDENTITY = "((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))"
# The picture spans 0 to 16 in X and 0 to 1 in Y, and has 4 pixels for each unit.
CAMERA = prim(
    "Camera",
    "eye",
    'token projection = "orthographic"\nfloat horizontalAperture = 160\nfloat verticalAperture = 10',
    placed(translate=(8, 0.5, 5)),
)


def test_a_still_shows_the_start_and_the_animation_turns_as_usd_interpolates(tmp_path):
    body = prim("Xform", "arm", placed(rotateZ={100: 0, 112: 720}), prim("Mesh", "hand", SQUARE))
    file = write(
        tmp_path / "clock.usda", body, METRES + "startTimeCode = 101.5\nendTimeCode = 112\ntimeCodesPerSecond = 12"
    )
    scene, _ = load(file)
    assert_allclose(bounds(scene), [(-1, 0, 0), (0, 1, 0)], atol=1e-6)
    half = math.sqrt(0.5)
    assert_allclose(bounds_at(scene, 106.75 / 12), [(-half, 0, 0), (half, 2 * half, 0)], atol=1e-3)
    assert_allclose(bounds(load(file, frame=103)[0]), [(-1, -1, 0), (0, 0, 0)], atol=1e-6)


def test_a_skeleton_blends_and_then_skins_its_points_and_normals(tmp_path):
    bound = 'prepend apiSchemas = ["SkelBindingAPI"]'
    body = prim(
        "SkelRoot",
        "root",
        prim(
            "Skeleton",
            "bones",
            f'uniform token[] joints = ["hip"]\nuniform matrix4d[] bindTransforms = [{IDENTITY}]',
            placed(translate=(0, 5, 0)),
            f"uniform matrix4d[] restTransforms = [{IDENTITY}]\nrel skel:animationSource = </root/motion>",
            meta=bound,
        ),
        prim(
            "SkelAnimation",
            "motion",
            'uniform token[] joints = ["hip"]\nfloat3[] translations = [(0, 0, 0)]\nhalf3[] scales = [(1, 1, 1)]',
            "quatf[] rotations.timeSamples = {0: [(0.70710678, 0, 0.70710678, 0)], 24: [(1, 0, 0, 0)]}",
            'uniform token[] blendShapes = ["wide"]\nfloat[] blendShapeWeights.timeSamples = {0: [0.5], 24: [1]}',
        ),
        prim(
            "Mesh",
            "skin",
            SQUARE,
            f'normal3f[] normals = {[(0, 0, 1)] * 4} (interpolation = "faceVarying")',
            placed(translate=(50, 0, 0)),
            'int[] primvars:skel:jointIndices = [0, 0, 0, 0] (interpolation = "vertex")\n'
            'float[] primvars:skel:jointWeights = [1, 1, 1, 1] (interpolation = "vertex")',
            'rel skel:skeleton = </root/bones>\nuniform token[] skel:blendShapes = ["wide"]\n'
            "rel skel:blendShapeTargets = </root/skin/wide>",
            prim(
                "BlendShape",
                "wide",
                "uniform vector3f[] offsets = [(2, 0, 0), (2, 0, 0)]\nuniform int[] pointIndices = [1, 2]",
            ),
            meta=bound,
        ),
    )
    scene, _ = load(write(tmp_path / "figure.usda", body))
    assert_allclose(bounds(scene), [(0, 5, -2), (0, 6, 0)], atol=1e-4)
    assert_allclose(meshes(scene, "/root/skin")[0].normals, [(1, 0, 0)] * 4, atol=1e-4)
    reach = 2.5 * math.sqrt(0.5)
    assert_allclose(bounds_at(scene, 0.5), [(0, 5, -reach), (reach, 6, 0)], atol=1e-4)

    crowd = prim(
        "PointInstancer",
        "crowd",
        "rel prototypes = </crowd/cast/root>\nint[] protoIndices = [0]\npoint3f[] positions = [(1, 0, 0)]",
        'over "cast" {\n' + body.replace("</root", "</crowd/cast/root") + "}",
    )
    assert_allclose(bounds(load(write(tmp_path / "crowd.usda", crowd))[0]), [(1, 5, -2), (1, 6, 0)], atol=1e-4)


def test_a_subdivided_mesh_follows_its_points(tmp_path):
    samples = "{0: [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], 2: [(0, 0, 0), (1, 0, 0), (1, 1, 4), (0.8, 0.2, 0)]}"
    body = prim(
        "Mesh",
        "cloth",
        'uniform token subdivisionScheme = "catmullClark"',
        "int[] faceVertexCounts = [4]\nint[] faceVertexIndices = [0, 1, 2, 3]",
        f"point3f[] points.timeSamples = {samples}",
    )
    scene, _ = load(write(tmp_path / "cloth.usda", body))
    assert len(meshes(scene, "/cloth")[0].triangles) > 100
    assert_allclose(bounds_at(scene, 1 / 24), [(0, 0, 0), (1, 1, 2)], atol=1e-5)


def coverage(folder, scene, options):
    """For each frame, the alpha along the picture."""
    command_line(folder, f"render {scene} --size 64x4 --spp 64 --transparent --env 1,1,1 -o out_##.exr {options}")
    return [read_pixels(each)[1:3, :, 3].mean(axis=0) for each in sorted(folder.glob("out_*.exr"))]


def centre_and_spread(alpha):
    places = (np.arange(64) + 0.5) / 4
    centre = np.average(places, weights=alpha)
    return centre, np.average((places - centre) ** 2, weights=alpha)


def test_frames_are_the_stages_own_unless_fps_is_given(tmp_path):
    body = CAMERA + prim("Mesh", "tile", SQUARE, placed(translate={0: (0, 0, 0), 10: (10, 0, 0)}))
    write(tmp_path / "slide.usda", body, METRES + "timeCodesPerSecond = 48")
    for options, place in (("", 4.5), ("--fps 24", 8.5)):
        (alpha,) = coverage(tmp_path, "slide.usda", f"--frames 4 {options}")
        assert centre_and_spread(alpha)[0] == pytest.approx(place, abs=0.02)


def test_what_no_animation_holds_is_read_for_each_frame_and_blurred_by_its_velocities(tmp_path):
    swarm = prim(
        "PointInstancer",
        "swarm",
        'rel prototypes = </swarm/tile>\ntoken visibility.timeSamples = {0: "invisible", 1: "inherited"}',
        "int[] protoIndices.timeSamples = {0: [0, 0], 1: [0]}\n"
        "point3f[] positions.timeSamples = {0: [(1, 0, 0), (3, 0, 0)], 1: [(8, 0, 0)]}",
        "vector3f[] velocities.timeSamples = {0: [(0, 0, 0), (0, 0, 0)], 1: [(192, 0, 0)]}",
        prim("Mesh", "tile", SQUARE),
    )
    write(tmp_path / "swarm.usda", CAMERA + swarm)
    (tmp_path / "scene.json").write_text(json.dumps({"version": 1, "objects": [{"model": "swarm.usda"}]}))
    empty, blurred = coverage(tmp_path, "scene.json", "--camera eye --frames 0:1 --shutter 0.5")
    assert not empty.any()
    # A box of width 1, swept over 4; the pixel filter adds little.
    centre, spread = centre_and_spread(blurred)
    assert (centre, spread) == (pytest.approx(8.5, abs=0.05), pytest.approx((1 + 4**2) / 12, abs=0.08))

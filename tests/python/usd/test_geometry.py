"""Meshes, shapes, curves, points, volumes and instances. The expected values follow from UsdGeom's definitions."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from stages import SQUARE, angara, areas, box, load, materials, meshes, placed, prim, shown, volume, world_points, write

# Two unit squares side by side.
PAIR = """
    uniform token subdivisionScheme = "none"
    int[] faceVertexCounts = [4, 4]
    int[] faceVertexIndices = [0, 1, 4, 3, 1, 2, 5, 4]
    point3f[] points = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 1, 0), (1, 1, 0), (2, 1, 0)]
"""
CAGE = """
    int[] faceVertexCounts = [4, 4, 4, 4, 4, 4]
    int[] faceVertexIndices = [0, 1, 3, 2, 2, 3, 5, 4, 4, 5, 7, 6, 6, 7, 1, 0, 1, 7, 5, 3, 6, 0, 2, 4]
    point3f[] points = [(-1,-1,1), (1,-1,1), (-1,1,1), (1,1,1), (-1,1,-1), (1,1,-1), (-1,-1,-1), (1,-1,-1)]
"""
SMOOTH = 'uniform token subdivisionScheme = "catmullClark"'
CONTROLS = "int[] curveVertexCounts = [4]\npoint3f[] points = [(0, 0, 0), (0, 6, 0), (6, 6, 0), (6, 0, 0)]"
CAN_POINTS = [(math.cos(i * math.pi / 6), math.sin(i * math.pi / 6), z) for z in (0, 1) for i in range(12)]
CAN_SIDES = [each for i in range(12) for each in (i, (i + 1) % 12, (i + 1) % 12 + 12, i + 12)]
# A quarter of the unit circle.
ARC, ARC_WEIGHTS = "(1, 0, {z}), (1, 1, {z}), (0, 1, {z})", f"1, {math.sqrt(0.5)}, 1"


def colors(interpolation, reds, indices=None):
    values = [(red, 0, 0) for red in reds]
    line = f'color3f[] primvars:displayColor = {values} (interpolation = "{interpolation}")'
    return line + (f"\nint[] primvars:displayColor:indices = {indices}" if indices else "")


def widths(values, interpolation):
    return f'float[] widths = {values} (interpolation = "{interpolation}")'


def cubic(name, basis, wrap="nonperiodic", *lines):
    return prim(
        "BasisCurves", name, CONTROLS, f'uniform token basis = "{basis}"\nuniform token wrap = "{wrap}"', *lines
    )


PRIMS = [
    prim("Mesh", "constant", PAIR, colors("constant", [0.25])),
    prim("Xform", "parent", colors("constant", [0.75]), prim("Mesh", "heir", PAIR)),
    prim("Mesh", "uniform", PAIR, colors("uniform", [0, 1])),
    prim("Mesh", "vertex", PAIR, colors("vertex", [0, 0.5, 1] * 2)),
    prim("Mesh", "varying", PAIR, colors("varying", [0, 0.5, 1] * 2)),
    prim("Mesh", "faceVarying", PAIR, colors("faceVarying", [0, 0.5, 1], [0, 1, 1, 0, 1, 2, 2, 1])),
    prim(
        "Mesh",
        "left",
        PAIR,
        colors("faceVarying", [0, 0.5, 0.5, 0, 0.5, 1, 1, 0.5]),
        'uniform token orientation = "leftHanded"',
    ),
    prim("Mesh", "short", PAIR, colors("vertex", [0, 1, 1])),
    prim("Mesh", "holed", PAIR, "int[] holeIndices = [0]", colors("uniform", [0, 1])),
    prim(
        "Mesh",
        "concave",
        'uniform token subdivisionScheme = "none"',
        "int[] faceVertexCounts = [6]",
        "int[] faceVertexIndices = [0, 1, 2, 3, 4, 5]",
        "point3f[] points = [(2, 0, 0), (2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0)]",
    ),
    prim("Mesh", "smooth", CAGE, SMOOTH),
    prim("Mesh", "plain", CAGE),
    prim("Mesh", "pinned", CAGE, "int[] cornerIndices = [3]\nfloat[] cornerSharpnesses = [10]"),
    prim(
        "Mesh",
        "creased",
        CAGE,
        "int[] creaseIndices = [0, 1, 3, 2, 0]\nint[] creaseLengths = [5]\nfloat[] creaseSharpnesses = [10]",
    ),
    prim("Mesh", "pierced", CAGE, SMOOTH, "int[] holeIndices = [0]"),
    prim(
        "Mesh",
        "can",
        f"point3f[] points = {CAN_POINTS}",
        f"int[] faceVertexCounts = {[4] * 12 + [12]}",
        f"int[] faceVertexIndices = {[*CAN_SIDES, *range(12, 24)]}",
    ),
    prim("Mesh", "faceted", CAGE, f'normal3f[] normals = {[(0, 0, 1)] * 6} (interpolation = "uniform")'),
    prim(
        "TetMesh",
        "tet",
        "point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]",
        "int4[] tetVertexIndices = [(0, 1, 2, 3)]",
    ),
    prim("Cube", "cube", "double size = 3"),
    prim("Sphere", "sphere", "double radius = 2"),
    prim("Cylinder", "cylinder", 'uniform token axis = "X"', "double height = 6"),
    prim("Cone", "cone", 'uniform token axis = "Y"', "double height = 4"),
    prim("Capsule", "capsule"),
    prim("Cylinder_1", "tapered", "double radiusBottom = 2"),
    prim("Plane", "plane", 'uniform token axis = "Y"', "double width = 4"),
    prim("Plane", "wall", 'uniform token axis = "X"', "double width = 4"),
    cubic("bezier", "bezier", "nonperiodic", widths([2, 4], "varying")),
    cubic("bspline", "bspline", "nonperiodic", widths([6, 0, 0, 6], "vertex")),
    cubic("pinned_bspline", "bspline", "pinned"),
    cubic("closed", "bspline", "periodic"),
    cubic("catmull", "catmullRom"),
    prim(
        "BasisCurves",
        "ribbon",
        'uniform token type = "linear"',
        "int[] curveVertexCounts = [2]",
        "point3f[] points = [(0, 0, 0), (0, 3, 0)]",
        widths([2], "constant"),
        "normal3f[] normals = [(0, 0, 1), (0, 0, 1)]",
    ),
    prim(
        "HermiteCurves",
        "hermite",
        "int[] curveVertexCounts = [2]",
        "point3f[] points = [(0, 0, 0), (6, 0, 0)]",
        "vector3f[] tangents = [(0, 18, 0), (0, -18, 0)]",
    ),
    prim(
        "NurbsCurves",
        "arc",
        "int[] curveVertexCounts = [3]\nint[] order = [3]\ndouble[] knots = [0, 0, 0, 1, 1, 1]",
        f"point3f[] points = [{ARC.format(z=0)}]\ndouble[] pointWeights = [{ARC_WEIGHTS}]",
    ),
    prim(
        "NurbsPatch",
        "patch",
        "int uVertexCount = 3\nint uOrder = 3\ndouble[] uKnots = [0, 0, 0, 1, 1, 1]",
        "int vVertexCount = 2\nint vOrder = 2\ndouble[] vKnots = [0, 0, 1, 1]",
        f"point3f[] points = [{ARC.format(z=0)}, {ARC.format(z=2)}]\n"
        f"double[] pointWeights = [{ARC_WEIGHTS}, {ARC_WEIGHTS}]",
    ),
    prim(
        "Points",
        "dots",
        "point3f[] points = [(0, 0, 0), (5, 0, 0)]",
        widths([1, 3], "vertex"),
        colors("vertex", [0, 1]),
    ),
    'class "asset" {\n' + prim("Mesh", "leaf", SQUARE, placed(translate=(0, 0, 1))) + "}",
    prim("Xform", "first", meta="instanceable = true\nreferences = </asset>"),
    prim(
        "Xform",
        "second",
        colors("constant", [1]),
        placed(translate=(10, 0, 0)),
        meta="instanceable = true\nreferences = </asset>",
    ),
    prim(
        "PointInstancer",
        "scatter",
        placed(translate=(0, 100, 0)),
        "rel prototypes = [</scatter/protos/tile>, </scatter/protos/row>]\nint[] protoIndices = [0, 0, 0, 1]",
        "point3f[] positions = [(0, 0, 0), (10, 0, 0), (20, 0, 0), (30, 0, 0)]\nint64[] invisibleIds = [1]",
        "float3[] scales = [(1, 1, 1), (1, 1, 1), (2, 2, 2), (1, 1, 1)]\n"
        "quath[] orientations = [(1, 0, 0, 0), (1, 0, 0, 0), (0, 0, 0, 1), (1, 0, 0, 0)]",
        colors("vertex", [0.125, 0.25, 0.5, 1]),
        'over "protos" {',
        prim("Mesh", "tile", SQUARE, placed(translate=(0, 0, 1))),
        prim(
            "PointInstancer",
            "row",
            "rel prototypes = </scatter/protos/row/bead>\nint[] protoIndices = [0, 0]",
            "point3f[] positions = [(0, 0, 0), (0, 0, 5)]",
            prim("Cube", "bead"),
        ),
        "}",
    ),
]


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    return load(write(tmp_path_factory.mktemp("usd") / "all.usda", "\n".join(PRIMS)))


@pytest.fixture
def scene(loaded):
    return loaded[0]


def test_a_constant_display_colour_is_a_material_and_is_inherited(scene):
    assert materials(scene, "/constant")[0].base_color == (0.25, 0, 0)
    assert materials(scene, "/parent/heir")[0].base_color == (0.75, 0, 0)


@pytest.mark.parametrize("name", ["vertex", "varying", "faceVarying", "left"])
def test_a_primvar_reaches_the_right_corners(scene, name):
    (mesh,) = meshes(scene, f"/{name}")
    assert_allclose(mesh.colors[:, 0], mesh.positions[:, 0] / 2)
    assert_allclose(areas(mesh).sum(axis=0), (0, 0, -2 if name == "left" else 2))


def test_a_uniform_primvar_is_even_on_each_face_and_a_hole_is_left_out(scene):
    (mesh,), (holed,) = meshes(scene, "/uniform"), meshes(scene, "/holed")
    is_right = mesh.positions[mesh.triangles, 0].mean(axis=1) > 1
    assert_allclose(mesh.colors[mesh.triangles, 0], np.repeat(is_right[:, None], 3, axis=1))
    assert_allclose(box(world_points(scene, "/holed"))[:, 0], (1, 2))
    assert_allclose(holed.colors[:, 0], 1)


def test_only_a_primvar_of_the_wrong_size_gets_a_warning(loaded):
    (warning,) = loaded[1].splitlines()
    assert '/short: its "displayColor" has a wrong number of values for vertex interpolation' in warning


def test_a_concave_face_is_cut_within_its_outline(scene):
    assert np.abs(areas(meshes(scene, "/concave")[0])).sum() == pytest.approx(3)


def test_a_cube_subdivides_to_its_limit_surface_with_its_creases_corners_and_holes(scene):
    # Halstead, Kass and DeRose 1993: the limit of a cube's corner is half way to its centre.
    assert world_points(scene, "/smooth").sum(axis=1).max() == pytest.approx(1.5, abs=1e-5)
    assert world_points(scene, "/pinned").sum(axis=1).max() == pytest.approx(3)
    assert world_points(scene, "/creased")[:, 2].max() == pytest.approx(1)
    whole, pierced = (np.linalg.norm(areas(meshes(scene, name)[0]), axis=1).sum() for name in ("/smooth", "/pierced"))
    assert pierced == pytest.approx(whole * 5 / 6)


@pytest.mark.parametrize("name", ["faceted", "plain"])
def test_a_mesh_that_names_no_scheme_keeps_its_points(scene, name):
    assert volume(meshes(scene, f"/{name}")[0]) == pytest.approx(8)


def test_such_a_mesh_is_smooth_but_for_its_hard_edges(scene):
    (cube,), (can,) = meshes(scene, "/plain"), meshes(scene, "/can")
    assert_allclose(cube.normals[cube.triangles], np.repeat(areas(cube)[:, None] / 2, 3, axis=1), atol=1e-6)
    is_lid = areas(can)[:, 2] > 1e-6
    side = np.unique(can.triangles[~is_lid])
    assert_allclose(can.normals[side], can.positions[side] * (1, 1, 0), atol=1e-6)
    assert_allclose(can.normals[can.triangles[is_lid], 2], 1)


def test_what_does_not_fit_is_named_and_the_rest_is_shown(tmp_path):
    prims = [
        prim("Mesh", "long", PAIR, colors("uniform", [0, 1, 0.5])),
        prim("Mesh", "unindexed", PAIR, colors("uniform", [0, 1]), "int[] primvars:displayColor:indices = []"),
        prim(
            "Mesh",
            "edited",
            CAGE,
            "int[] creaseIndices = [0, 3]\nint[] creaseLengths = [2]\nfloat[] creaseSharpnesses = [10]",
            "int[] cornerIndices = [3, 99]\nfloat[] cornerSharpnesses = [10, 10]",
        ),
        prim("Mesh", "bare", SQUARE, "rel material:binding = </Looks/gone>"),
        prim("Points", "spray", "point3f[] points = [(nan, 0, 0), (5, 0, 0)]", widths([1, 3], "vertex")),
        prim("ArnoldProcedural", "forest"),
        prim("ArnoldOptions", "options"),
    ]
    scene, warnings = load(write(tmp_path / "worn.usda", "\n".join(prims)))
    for name in ("/long", "/unindexed"):
        (mesh,) = meshes(scene, name)
        assert_allclose(mesh.colors[mesh.triangles[:, 0], 0], mesh.positions[mesh.triangles, 0].mean(axis=1) > 1)
    assert world_points(scene, "/edited").sum(axis=1).max() == pytest.approx(3)
    assert meshes(scene, "/spray")[0].radii.tolist() == [1.5]
    for text in (
        "/long: its",
        "/edited: the creases",
        "/bare: its material /Looks/gone",
        "/spray: ",
        "ArnoldProcedural",
    ):
        assert text in warnings
    assert "/unindexed" not in warnings
    assert "ArnoldOptions" not in warnings


@pytest.mark.parametrize(
    ("name", "reach", "content"),
    [
        ("cube", (1.5, 1.5, 1.5), 27),
        ("sphere", (2, 2, 2), 32 / 3 * math.pi),
        ("cylinder", (3, 1, 1), 6 * math.pi),
        ("cone", (1, 2, 1), 4 / 3 * math.pi),
        ("capsule", (0.5, 0.5, 1), math.pi / 4 + math.pi / 6),
        ("tapered", (2, 2, 1), 14 / 3 * math.pi),
        ("plane", (2, 0, 1), 0),
        ("wall", (0, 1, 2), 0),
    ],
)
def test_a_shape_has_its_extent_and_its_volume_and_faces_outwards(scene, name, reach, content):
    (mesh,) = meshes(scene, f"/{name}")
    assert_allclose(box(mesh.positions), [np.negative(reach), reach], atol=1e-6)
    assert volume(mesh) == pytest.approx(content, rel=0.005)
    assert ((areas(mesh) * mesh.normals[mesh.triangles[:, 0]]).sum(axis=1) > 0).all()


def test_tetrahedra_show_their_surface(scene):
    assert volume(meshes(scene, "/tet")[0]) == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("name", "start", "middle", "end"),
    [
        ("bezier", (0, 0), (3, 4.5), (6, 0)),
        ("hermite", (0, 0), (3, 4.5), (6, 0)),
        ("bspline", (1, 5), (3, 5.75), (5, 5)),
        ("pinned_bspline", (0, 0), (3, 5.75), (6, 0)),
        ("closed", (1, 5), (5, 1), (1, 5)),
        ("catmull", (0, 6), (3, 6.75), (6, 6)),
    ],
)
def test_a_curve_follows_its_basis(scene, name, start, middle, end):
    points = meshes(scene, f"/{name}")[0].positions
    assert_allclose(points[[0, len(points) // 2, -1], :2], [start, middle, end], atol=1e-5)


def test_widths_are_diameters_and_follow_their_interpolation(scene):
    assert_allclose(meshes(scene, "/bezier")[0].radii[[0, 8, 16]], (1, 1.5, 2), rtol=1e-5)
    assert_allclose(meshes(scene, "/bspline")[0].radii[[0, 8, 16]], (0.5, 0.125, 0.5), rtol=1e-5)
    assert_allclose(meshes(scene, "/dots")[0].radii, (0.5, 1.5))
    assert_allclose(meshes(scene, "/dots")[0].colors[:, 0], (0, 1))
    assert_allclose(areas(meshes(scene, "/ribbon")[0]).sum(axis=0), (0, 0, 6))


def test_rational_splines_make_exact_circles(scene):
    for name in ("/arc", "/patch"):
        assert_allclose(np.linalg.norm(world_points(scene, name)[:, :2], axis=1), 1, rtol=1e-5)
    assert_allclose(areas(meshes(scene, "/patch")[0]).sum(axis=0), (2, 2, 0), atol=1e-5)


def test_instances_share_their_mesh_and_inherit_their_own_colours(scene):
    assert meshes(scene, "/first/leaf") == meshes(scene, "/second/leaf")
    assert_allclose(box(world_points(scene, "/second/leaf")), [(10, 0, 1), (11, 1, 1)])
    assert materials(scene, "/second/leaf")[0].base_color == (1, 0, 0) != materials(scene, "/first/leaf")[0].base_color


def test_a_point_instancer_places_its_visible_instances_as_arrays(scene):
    assert [each for each in shown(scene) if "scatter" in each] == ["/scatter/bead", "/scatter/tile"]
    tiles = world_points(scene, "/scatter/tile").reshape(2, 4, 3)
    assert_allclose([box(each) for each in tiles], [[(0, 100, 1), (1, 101, 1)], [(18, 98, 2), (20, 100, 2)]])
    assert_allclose(scene.attributes("/scatter/tile")["displayColor"][:, 0], (0.125, 0.5))
    assert_allclose(box(world_points(scene, "/scatter/bead")), [(29, 99, -1), (31, 101, 6)])


def test_a_prototype_that_resets_its_transform_is_named(tmp_path):
    loose = prim("Cube", "loose", 'uniform token[] xformOpOrder = ["!resetXformStack!"]')
    arrays = "rel prototypes = </crowd/loose>\nint[] protoIndices = [0]\npoint3f[] positions = [(1, 0, 0)]"
    _, warnings = load(write(tmp_path / "crowd.usda", prim("PointInstancer", "crowd", arrays, loose)))
    assert "/crowd/loose" in warnings
    assert "resetXformStack" in warnings


def test_very_many_instances_become_arrays(tmp_path):
    def level(name, inner, step):
        meta = f"instanceable = true\nreferences = </{inner}>"
        copies = (
            prim("Xform", f"n{i}", placed(translate=tuple(i * each for each in step)), meta=meta) for i in range(50)
        )
        return prim("Xform", name, *copies)

    classes = (
        (level("row", "unit", (2, 0, 0)) + level("floor", "row", (0, 0, 2)))
        .replace('def Xform "row"', 'class "row"')
        .replace('def Xform "floor"', 'class "floor"')
    )
    body = 'class "unit" {\n' + prim("Cube", "cube") + "}\n" + classes + level("block", "floor", (0, 2, 0))
    scene, _ = load(write(tmp_path / "block.usda", body))
    assert shown(scene) == ["/block/cube"]
    assert len(np.unique(scene.instances("/block/cube")[:, :3, 3], axis=0)) == 50**3
    assert_allclose([scene.bounds.low, scene.bounds.high], [(-1, -1, -1), (99, 99, 99)])


def test_a_volume_shows_the_grid_that_its_density_names(tmp_path):
    vdb = pytest.importorskip("pyopenvdb")
    grids = [vdb.FloatGrid(), vdb.FloatGrid()]
    for grid, name in zip(grids, ("other", "smoke"), strict=True):
        grid.name = name
        grid.fill((0, 0, 0), (7, 7, 7), 1.0)
    vdb.write(str(tmp_path / "cloud.vdb"), grids)

    def cloud(name, *lines):
        field = prim("OpenVDBAsset", "field", 'asset filePath = @cloud.vdb@\ntoken fieldName = "smoke"', *lines)
        return prim("Volume", name, f"rel field:density = </{name}/field>", field)

    scene, _ = load(write(tmp_path / "cloud.usda", cloud("plain") + cloud("moved", placed(translate=(20, 0, 0)))))
    assert materials(scene, "/plain")[0].volume.density_attribute == "smoke"
    assert_allclose(world_points(scene, "/moved").mean(axis=0), (23.5, 3.5, 3.5), atol=1e-4)
    assert angara.inspect(scene).volumes == 2
    assert tmp_path / "cloud.vdb" in scene.source_files

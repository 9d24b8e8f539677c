"""Arrays into meshes, textures and transforms, and errors that name the argument."""

import copy
import gc
import pickle

import numpy as np
import pytest
from built import angara

POINTS = np.array([[0, 0, 0], [2, 0, 0], [0, 3, 0], [2, 3, 1]])
FACES = np.array([[0, 1, 2], [2, 1, 3]])


def layouts(array):
    unaligned = np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
    spaced = np.repeat(array, 2, axis=1)[:, ::2]
    swapped = array.astype(array.dtype.newbyteorder())
    return [array, np.asfortranarray(array), spaced, array[::-1].copy()[::-1], unaligned, swapped]


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i1", "i4", "i8", "u1", "u2", "u8"])
def test_a_mesh_takes_any_type_and_stride(dtype):
    indices = FACES.astype(dtype.replace("f", "i"))
    for positions, triangles in zip(layouts(POINTS.astype(dtype)), layouts(indices), strict=True):
        mesh = angara.Mesh(positions=positions, triangles=triangles)
        assert (mesh.positions.dtype, mesh.triangles.dtype) == (np.float32, np.uint32)
        assert (mesh.positions == POINTS).all() and (mesh.triangles == FACES).all()


def test_lists_and_tensors_are_arrays_too():
    class Tensor:
        def __dlpack__(self, **options):
            return POINTS.__dlpack__(**options)

        def __dlpack_device__(self):
            return POINTS.__dlpack_device__()

    assert (angara.Mesh(Tensor(), FACES.tolist()).positions == POINTS).all()


def test_a_picture_with_a_palette_gives_its_colours():
    class PillowImage:
        def __init__(self):
            self.mode, self.info = "P", {}

        def __array__(self, dtype=None, copy=None):
            return np.array([[1]], np.uint8)

        def convert(self, mode):
            return np.array([[[200, 30, 40, 255][: len(mode)]]], np.uint8)

    assert angara.Bitmap(PillowImage()).samples.tolist() == [[[200, 30, 40]]]


def test_a_mesh_copies_its_arrays_and_lends_views_that_outlive_it():
    points = POINTS.astype(np.float32)
    mesh = angara.Mesh(points, FACES, normals=np.tile([0, 0, 5], (4, 1)), colors=np.full((4, 3), 51, np.uint8))
    points[:] = 7
    assert np.shares_memory(mesh.positions, mesh.positions)
    assert mesh.uvs is None
    positions, normals, colors = mesh.positions, mesh.normals, mesh.colors
    del mesh
    gc.collect()
    assert (positions == POINTS).all() and (normals == (0, 0, 1)).all()
    assert (colors == np.float32([0.2, 0.2, 0.2, 1])).all()
    with pytest.raises(ValueError, match="WRITEABLE"):
        positions.setflags(write=True)


@pytest.mark.parametrize(
    ("given", "stored"), [("u1", "u1"), ("i8", "u1"), ("u2", "u2"), (">u2", "u2"), ("f2", "f4"), ("f8", "f4")]
)
def test_a_bitmap_keeps_its_values_in_any_layout(given, stored):
    pixels = np.arange(24).reshape(2, 4, 3).astype(given)
    for layout in layouts(pixels):
        samples = angara.Bitmap(layout).samples
        assert samples.dtype == stored and (samples == pixels).all()
    assert angara.Bitmap(pixels[..., 0]).shape == (2, 4, 1)


def test_udim_tiles_survive_pickling_an_archive_and_a_saved_edit(tmp_path):
    def values(bitmap):
        return {number: tile.samples.tolist() for number, tile in bitmap.tiles.items()}

    tiles = angara.Bitmap.from_tiles({1001: [[0.25]], 1012: np.full((2, 2, 3), 7)})
    assert values(pickle.loads(pickle.dumps(tiles))) == values(tiles) and len(values(tiles)) == 2
    scene = angara.Scene()
    scene.add_mesh("box", angara.Mesh.box(1), scene.add_material("paint", angara.Material(base_color=tiles)))
    scene.save(tmp_path / "a.angara")
    scene = angara.Scene.load(tmp_path / "a.angara")
    assert values(scene.material("paint").base_color.bitmap) == values(tiles)

    (tmp_path / "b_1003.pgm").write_bytes(b"P5 1 1 255 \x09")
    scene.set_material("paint", angara.Material(base_color=tmp_path / "b_<UDIM>.pgm"))
    scene.save(tmp_path / "edit.json")
    assert values(angara.Scene.load(tmp_path / "edit.json").material("paint").base_color.bitmap) == {1003: [[[9]]]}


def test_udim_tiles_need_valid_numbers_and_are_no_sky(tmp_path):
    with pytest.raises(angara.InputError, match="from 1001 to 2000"):
        angara.Bitmap.from_tiles({1000: [[0]]})
    with pytest.raises(angara.InputError, match="no tile"):
        angara.Bitmap.load(tmp_path / "none.<UDIM>.png")
    with pytest.raises(angara.InputError, match="UDIM tiles"):
        angara.Scene().sky = angara.Sky(map=angara.Bitmap.from_tiles({1001: [[0]]}))


def test_transforms_are_matrices_for_columns():
    moved = angara.Transform.translation(np.float32([1, 2, 3])) @ angara.Transform.rotation((0, 1, 0), 90)
    expected = np.array([[0, 0, 1, 1], [0, 1, 0, 2], [-1, 0, 0, 3], [0, 0, 0, 1]])
    np.testing.assert_allclose(moved, expected, atol=1e-15)
    assert all(angara.Transform(each) == angara.Transform(expected[:3]) for each in layouts(expected))

    scene = angara.Scene()
    box = scene.add_mesh("box", angara.Mesh.box(), transform=expected)
    assert (scene.transform(box).matrix == expected).all()
    scene.set_instances(box, np.stack([np.eye(4), expected]).astype(np.float32))
    assert (scene.instances(box) == [np.eye(4), expected]).all()
    scene.set_instances(box, [angara.Transform.scale(2)])
    assert scene.bounds == ((0, 1, 2), (2, 3, 4))
    scene.set_instances(box, [])
    assert scene.instances(box).shape == (0, 4, 4)


def test_values_survive_pickling_and_scenes_say_why_they_do_not():
    pixels = np.random.default_rng(0).random((2, 2, 3), np.float32)
    material = angara.Material(base_color=pixels, roughness=0.25, opacity=0.5, unlit=True, interior=angara.Medium(1))
    again = pickle.loads(pickle.dumps(material))
    assert (again.base_color.bitmap.samples == pixels).all()
    assert again.replace(base_color=0) == material.replace(base_color=0)
    assert (pickle.loads(pickle.dumps(angara.Mesh(POINTS, FACES))).positions == POINTS).all()
    for value in angara.Light("spot", outer_angle=10), angara.Transform.scale(1, 2, 3), angara.Scene().settings:
        assert pickle.loads(pickle.dumps(value)) == value == copy.deepcopy(value)
    with pytest.raises(angara.Error, match="Scene cannot be pickled"):
        pickle.dumps(angara.Scene())


def box_scene():
    scene = angara.Scene()
    scene.add_mesh("box", angara.Mesh.box())
    return scene


MOVED = angara.Transform.translation((1, 2, 3)).matrix
BAD_VALUES = {
    r"positions has the shape \(3, 4\); it must be \(N, 3\)": lambda: angara.Mesh(POINTS.T, FACES),
    r"positions\[1, 0\] is 2e\+300": lambda: angara.Mesh(POINTS * 1e300, FACES),
    r"triangles\[0, 0\] is -1": lambda: angara.Mesh(POINTS, FACES - 1),
    r"triangles\[0, 0\] is 4294967296": lambda: angara.Mesh(POINTS, FACES + 2**32),
    "uvs has 2 rows": lambda: angara.Mesh(POINTS, FACES, uvs=np.zeros((2, 2))),
    r"normals\[0, 0\] is nan": lambda: angara.Mesh(POINTS, FACES, normals=POINTS * np.nan),
    r"pixels has the shape \(3, 8, 8\)": lambda: angara.Bitmap(np.zeros((3, 8, 8))),
    r"pixels\[0, 0\] is 256": lambda: angara.Bitmap([[256]]),
    r"base_color\[0, 0\] is -1": lambda: angara.Material(base_color=-np.ones((2, 2))),
    "base_color must be 1 or 3 numbers": lambda: angara.Material(base_color=(1, 1)),
    "roughness must be finite": lambda: angara.Material(roughness=np.nan),
    "roughness must be from 0 to 1, not 2": lambda: angara.Material(roughness=2),
    "base_color must be from 0 to 1, not 255": lambda: angara.Material(base_color=(255, 0, 0)),
    "ior must be at least 0, not -1": lambda: angara.Material(ior=-1),
    "priority is 1000": lambda: angara.Material(priority=1000),
    r"Light.color\[1\] is -1; it must be at least 0": lambda: angara.Light(color=(1, -1, 1)),
    'Light.type is "torch"; it must be one of "point"': lambda: angara.Light("torch"),
    "transform must end with the row": lambda: box_scene().set_transform("box", MOVED.T),
    "transform has the wrong shape": lambda: box_scene().set_transform("box", np.eye(3)),
    r"transforms\[0, 3, 0\] is 1": lambda: box_scene().set_instances("box", [MOVED.T]),
    "obj is -1": lambda: box_scene().name(-1),
    "samples is 0": lambda: angara.inspect(box_scene(), samples=0),
    r"size\[1\] is 1e\+30": lambda: angara.inspect(box_scene(), size=(1, 10**30)),
    "path holds a null character": lambda: angara.Scene.load("a\0.glb"),
}
BAD_TYPES = {
    "triangles must be an array of integers, not one of float64": lambda: angara.Mesh(POINTS, FACES * 1.0),
    "positions must be an array of numbers, not one of complex": lambda: angara.Mesh(POINTS * 1j, FACES),
    "positions must be an array of numbers, not NoneType": lambda: angara.Mesh(None, FACES),
    "positions cannot be read as an array": lambda: angara.Mesh([[0, 0, 0], [1, 1]], FACES),
    "roughness must be a number, a colour or a texture, not str": lambda: angara.Material(roughness="low"),
    '"roughnes"; did you mean "roughness"': lambda: angara.Material(roughnes=1),
    '"sample"; did you mean "samples"': lambda: angara.inspect(box_scene(), sample=1),
    '"intensty"; did you mean "intensity"': lambda: setattr(angara.Light(), "intensty", 1),
    "samples must be a whole number, not float": lambda: angara.inspect(box_scene(), samples=1.5),
    "light must be Light, not Camera": lambda: box_scene().add_light("lamp", angara.Camera()),
    "mesh must be Mesh, not a sequence": lambda: box_scene().add_mesh("sail", POINTS),
    "name must be a str, not int": lambda: box_scene().add_group(1),
    "obj must be an object, not a MaterialId": lambda: box_scene().remove_object(angara.MaterialId(0)),
    r"framing.look_at\[2\] must be a number": lambda: angara.Scene.load("a.glb", framing={"look_at": (0, 0, "x")}),
}


@pytest.mark.parametrize("message", BAD_VALUES | BAD_TYPES)
def test_an_error_names_the_argument(message):
    with pytest.raises(angara.InputError, match=message) as caught:
        (BAD_VALUES | BAD_TYPES)[message]()
    assert isinstance(caught.value, ValueError if message in BAD_VALUES else TypeError)

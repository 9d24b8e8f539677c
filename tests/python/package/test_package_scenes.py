"""Building, editing and reading back scenes. Nothing here needs a device."""

import dataclasses
import inspect
import logging
import os
import pickle
import random
import re
import sys

import numpy as np
import pytest
from built import BUILD, SOURCE, angara, run
from model_files import STL
from reader_model import DAE

from scenes import noisy_scene, wall_scene


def test_the_generated_classes_follow_the_tables():
    run([sys.executable, "-B", SOURCE / "scripts/python_records.py", BUILD, "--check"], SOURCE)
    assert "max_bounces=12: 0 is direct light only" in angara.Renderer.render.__doc__
    assert angara.Camera().fov == 40


def declarations(header, kind):
    """The text between the braces of each struct or class in a public header."""
    text = re.sub(r"//.*", "", header.read_text())
    return dict(re.findall(rf"^{kind} (\w+) \{{$(.*?)^\}};", text, re.MULTILINE | re.DOTALL))


def test_no_member_or_method_of_a_bound_class_is_missing():
    apart = {"log", "log_level", "exit_guard", "exit_hold", "farm", "import"}
    checked = 0
    for header in (SOURCE / "engine/include/angara").glob("*.h"):
        for name, body in declarations(header, "struct").items():
            if dataclasses.is_dataclass(record := getattr(angara, name, None)):
                lines = [
                    line for line in re.sub(r"\{[^;]*\}|<.*>", "", body).split(";") if not re.search(r"\(|static", line)
                ]
                members = set(re.findall(r"(\w+)\s*(?:=[^,]*)?(?:,|$)", ",".join(lines)))
                assert members - apart <= {*dir(record), *record.__dataclass_fields__}, name
                checked += 1
        for name, body in declarations(header, "class").items():
            if name in ("Scene", "Session", "Image", "DisplayImage", "Picker", "Bitmap", "Arranger") and hasattr(
                angara, name
            ):
                methods = set(re.findall(r" ([a-z]\w*)\(", body))
                kind = getattr(angara, name)
                assert [each for each in methods if not hasattr(kind, each) and not hasattr(kind, each[4:])] == []
    assert checked > 50


def test_what_is_built_reads_back_and_survives_an_archive(tmp_path):
    scene = angara.Scene()
    marble = angara.InputMap()
    marble.add(angara.MapNode("noise", {"scale": marble.add_constant(12)}))
    texture = angara.Texture(np.zeros((2, 3, 3), np.uint8), factor=0.5, wrap_u="clamp")
    material = scene.add_material("stone", angara.Material(base_color=texture, roughness=marble, alpha_cutoff=0.25))
    group = scene.add_group("group", angara.Transform.translation((1, 0, 0)))
    ball = scene.add_mesh("ball", angara.Mesh.sphere(1), material, parent=group)
    scene.add_light("key", angara.Light("spot", color=(1, 2, 4), outer_angle=30), parent="group")
    scene.add_camera("front", angara.Camera(fov=30), angara.Transform.look_at((0, 0, 5), (0, 0, 0)))
    track = angara.Track(times=np.array([0, 2]), values=[0, 0, 0, 4, 0, 0])
    scene.add_animation(angara.Animation("roll", [angara.AnimationChannel("translation", ball, track)]))
    scene.fog = angara.Fog(angara.Medium(scattering=0.1), bounds=((0, 0, 0), (1, 2, 3)))
    scene.pose = angara.Pose(time=1)
    scene.save(tmp_path / "all.angara")

    for each in scene, angara.Scene.load(tmp_path / "all.angara"):
        assert {found.path for found in each.objects} == {"/group", "/group/ball", "/group/key", "/front"}
        stone = each.material("stone")
        assert (stone.base_color.factor, stone.base_color.wrap_u) == ((0.5, 0.5, 0.5), "clamp")
        assert stone.base_color.bitmap.shape == (2, 3, 3)
        assert stone.roughness.nodes[stone.roughness.output].kind == "noise"
        assert (stone.alpha_mode, stone.alpha_cutoff, stone.metallic) == ("mask", 0.25, 0)
        assert (each.light("key").color, each.light("key").outer_angle) == ((1, 2, 4), 30)
        assert each.camera(each.view).fov == 30
        assert each.animation("roll").channels[0].track == track
        assert each.fog == angara.Fog(angara.Medium(scattering=(0.1, 0.1, 0.1)), ((0, 0, 0), (1, 2, 3)))
        # Half way along its track.
        np.testing.assert_allclose(each.bounds, [(2, -1, -1), (4, 1, 1)], atol=1e-3)


def test_a_field_of_a_property_changes_the_scene_but_not_its_copies():
    scene = angara.Scene()
    scene.sky = angara.Sky(daylight=angara.Daylight())
    before, settings = scene.copy(), scene.settings
    scene.settings.samples = 7
    settings.width = 100
    scene.sky.daylight.turbidity = 5
    assert (scene.settings.samples, scene.settings.size, scene.sky.daylight.turbidity) == (7, (100, 720), 5)
    assert (before.settings, before.sky.daylight.turbidity) == (angara.RenderSettings(), 3)


def test_keywords_change_only_what_they_name():
    scene = wall_scene((1, 2, 3))
    scene.set_material("glow", roughness=0.5)
    scene.set_camera("camera", aperture_radius=0.25)
    assert (scene.material("glow").emission, scene.material("glow").roughness) == ((1, 2, 3), 0.5)
    assert scene.camera("camera") == angara.Camera(fov=90, aperture_radius=0.25, name="camera")


def test_a_removed_id_is_an_error_and_the_others_stay():
    scene = angara.Scene()
    first, second = scene.add_group("first"), scene.add_group("second")
    scene.remove_object(first)
    scene.add_scene("itself", scene)
    with pytest.raises(angara.InputError, match="no object with the ID"):
        scene.name(first)
    assert scene.name(second) == "second"
    assert [each.path for each in scene.objects] == ["/second", "/itself", "/itself/second"]


def test_a_picker_finds_the_wall():
    scene = wall_scene(distance=3)
    hit = angara.Picker(scene).pick(scene, (1, 0, 0), (0, 0, -1))
    assert hit.object == scene.find_object("wall")
    np.testing.assert_allclose(hit.point, (1, 0, -3), atol=1e-5)


def test_a_file_that_needs_the_reader_loads_under_any_name(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xc3\xa9 \xff.dae")
    path.write_text(DAE)
    scene = angara.Scene.load(path, scale=2, up="y")
    assert scene.source_files == [path]
    assert scene.bounds.high == (6, 2, 0)
    assert angara.inspect(scene).triangles == 1


def test_warnings_reach_logging_and_failures_have_their_kinds(tmp_path, caplog):
    (tmp_path / "a.obj").write_text("mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    angara.Scene.load(tmp_path / "a.obj")
    (warning,) = caplog.records
    assert (warning.name, warning.levelno) == ("angara", logging.WARNING) and "absent.mtl" in warning.message
    with pytest.raises(angara.InputError, match="absent.mtl"):
        angara.Scene.load(tmp_path / "a.obj", strict=True)
    with pytest.raises(angara.OutputError, match="nowhere"):
        noisy_scene().save(tmp_path / "a.obj/nowhere/a.angara")


def test_no_argument_gets_past_the_checks():
    """Calls every method of a scene and a material with seeded nonsense."""
    nonsense = [
        *(None, True, -1, 0, 1, 2**31, 2**70, 0.5, float("nan"), float("inf"), 1j, object(), b"\xff", "\ud800"),
        *("", "wall", "glow", "camera", "roughness", (), (1, 2, 3), [[1]], {}, {"type": 1}, {1: 2}, {None: "Light"}),
        *(np.eye(4), np.zeros((4, 4)), np.zeros((2, 3, 4)), np.empty((0, 3)), angara.Transform.scale(0)),
        *(angara.Mesh.box(), angara.Material(), angara.Light(), angara.Camera(), angara.Deformer(), angara.Scene()),
        *(angara.InputMap(output=5), angara.Animation(channels=[{}]), [angara.MeshPart(angara.Mesh.box(), 9)]),
    ]
    generator = random.Random(0)
    outcomes = {True: 0, False: 0}
    for make in wall_scene, angara.Material:
        for name, member in inspect.getmembers(type(make())):
            if name.startswith("_") or name in ("load", "save"):
                continue
            for _ in range(60):
                target = make()
                try:
                    if isinstance(member, property):
                        getattr(target, name) if member.fset is None else setattr(
                            target, name, generator.choice(nonsense)
                        )
                    else:
                        method = getattr(target, name)
                        parameters = inspect.signature(method).parameters.values()
                        count = sum(each.kind == each.POSITIONAL_OR_KEYWORD for each in parameters)
                        method(*generator.choices(nonsense, k=count))
                    outcomes[True] += 1
                except angara.InputError:
                    outcomes[False] += 1
    assert min(outcomes.values()) > 500


def test_attributes_and_visibility_read_back_and_survive_an_archive(tmp_path):
    wear, tints = np.arange(3.0), np.arange(8.0).reshape(2, 4)
    scene = angara.Scene()
    mesh = angara.Mesh(np.eye(3), [(0, 1, 2)], attributes={"wear": wear, "wind": np.eye(3)[:, :2]})
    sail = scene.add_mesh("sail", pickle.loads(pickle.dumps(mesh)))
    scene.set_instances(sail, [np.eye(4)] * 2)
    scene.set_attributes(sail, {"tint": tints, "age": 0.5, "size": (1, 2)})
    scene.set_visibility(sail, glossy=False)
    scene.set_visibility(sail, shadow=False)
    scene.save(tmp_path / "sail.angara")

    for each in scene, angara.Scene.load(tmp_path / "sail.angara"):
        assert each.visibility("sail") == angara.RayVisibility(shadow=False, glossy=False)
        own = {name: values.tolist() for name, values in each.attributes("sail").items()}
        assert own == {"tint": tints.tolist(), "age": [[0.5]], "size": [[1, 2]]}
        vertices = each.mesh_parts("sail")[0].mesh.attributes
        assert np.array_equal(vertices["wear"][:, 0], wear) and vertices["wind"].shape == (3, 2)
    with pytest.raises(angara.InputError, match='object "sail": attribute "tint" has 3 values; it needs one, or one'):
        scene.set_attributes(sail, {"tint": np.ones((3, 1))})
    with pytest.raises(angara.InputError, match='attribute "wear" has 2 values for 3 vertices'):
        angara.Mesh(np.eye(3), [(0, 1, 2)], attributes={"wear": [0, 1]})
    scene.set_instances(sail, [np.eye(4)] * 3)
    assert set(scene.attributes(sail)) == {"age", "size"}


def test_a_saved_edit_keeps_visibility_and_attributes(tmp_path):
    (tmp_path / "part.stl").write_text(STL)
    scene = angara.Scene.load(tmp_path / "part.stl")
    part = next(each.path for each in scene.objects if each.has_mesh)
    scene.set_visibility(part, diffuse=False)
    scene.set_attributes(part, {"tint": (0.25, 0.5, 1)})
    scene.save(tmp_path / "edited.json")
    edited = angara.Scene.load(tmp_path / "edited.json")
    assert edited.visibility(part) == angara.RayVisibility(diffuse=False)
    assert edited.attributes(part)["tint"].tolist() == [[0.25, 0.5, 1]]


def test_a_pick_passes_what_the_camera_does_not_see():
    scene = angara.Scene()
    outer, inner = (scene.add_mesh(str(size), angara.Mesh.box(size)) for size in (2, 1))
    picker = angara.Picker(scene)
    assert picker.pick(scene, (0, 0, 5), (0, 0, -1)).object == outer
    scene.set_visibility(outer, camera=False)
    assert picker.pick(scene, (0, 0, 5), (0, 0, -1)).object == inner


def test_a_pick_passes_where_a_graph_is_transparent():
    node = angara.node
    right = node("separate_xyz", vector=node("coordinates", output="object"))
    surface = node("mix_surface", a=node("principled"), b=node("transparent"), factor=right)
    scene = angara.Scene()
    outer = scene.add_mesh("outer", angara.Mesh.box(3), scene.add_material("half", angara.Material(surface=surface)))
    inner = scene.add_mesh("inner", angara.Mesh.box(2))
    assert [angara.Picker(scene).pick(scene, (x, 0, 5), (0, 0, -1)).object for x in (0.4, 0.6)] == [outer, inner]


def test_a_colour_that_feeds_a_number_keeps_its_luminance_when_it_is_multiplied():
    # Green has a luminance of 0.7152, and a pick passes what is less than half opaque.
    green = angara.Material(opacity=angara.node("combine_color", green=1))
    for factor, is_hit in (0.71, True), (0.69, False):
        scene = angara.Scene()
        scene.add_mesh("box", angara.Mesh.box(1), scene.add_material("m", green.replace().multiply("opacity", factor)))
        assert (angara.Picker(scene).pick(scene, (0, 0, 5), (0, 0, -1)) is not None) == is_hit


def test_a_surface_is_the_same_whether_its_interior_comes_before_or_after():
    surface = angara.node("mix_surface", a=angara.node("principled", transmission=1), b=angara.node("transparent"))
    before = angara.Material(interior=angara.Medium()).replace(surface=surface)
    after = angara.Material(surface=surface).replace(interior=angara.Medium())
    assert before.inputs == after.inputs
    assert "opacity" not in after.inputs
    assert after.replace(interior=None).value("opacity") == 0.5


def test_a_morph_target_and_a_variant_change_what_is_shown():
    scene = angara.Scene()
    red, blue = (scene.add_material(name, angara.Material()) for name in ("red", "blue"))
    triangle = angara.Mesh(np.eye(3), [(0, 1, 2)])
    sail = scene.add_group("sail")
    scene.add_variant("night")
    scene.set_mesh_parts(sail, [angara.MeshPart(triangle, red, {"night": blue})])
    scene.variant = "night"
    target = angara.MorphTarget(positions=2 * np.eye(3))
    scene.set_deformer(sail, angara.Deformer([angara.PartDeformer([target])], weights=[0.5]))

    assert scene.mesh_parts(sail) == [angara.MeshPart(triangle, red, {"night": blue})]
    assert scene.deformer(sail).parts[0].targets == [target]
    assert scene.bounds.high == angara.Picker(scene).bounds(scene).high == (2, 2, 2)
    (shown,) = angara.inspect(scene).materials
    assert (shown.name, shown.id) == ("blue", scene.material_aov_ids[blue])


def test_a_packed_model_can_be_staged_into_objects(tmp_path):
    (tmp_path / "sail.stl").write_text(STL)
    angara.pack(tmp_path / "sail.stl", tmp_path / "sail.angara", up="y")
    scene = angara.Scene.load(tmp_path / "sail.angara", shadow_ground=True)
    assert (scene.view, scene.sky.which_studio) == (None, "product")
    scene.apply_staging(size=(30, 20), exposure=1)
    assert scene.camera(scene.view) and sum(each.has_mesh for each in scene.objects) == 2
    assert (scene.settings.size, scene.exposure) == ((30, 20), 1)


def test_a_material_that_a_file_left_out_of_range_can_be_pickled():
    material = angara.Material(roughness=0.75).multiply("roughness", 2)
    assert pickle.loads(pickle.dumps(material)).roughness == 1.5


def test_graphs_are_written_as_nested_calls_and_survive_an_archive(tmp_path):
    node = angara.node
    wear = node("noise_texture", scale=4, normalize=False, dimensions="2d")
    for _ in range(30):
        wear = node("math", operation="maximum", a=wear, b=wear)
    assert len(wear.nodes) == 32
    ramp = node("color_ramp", factor=wear, stops=[(0, 1, 0, 0), (1, 0, 0, 1, 0.5)])
    picture = node("image_texture", texture=np.zeros((2, 3, 3), np.uint8), projection="box")
    paint = node("principled", base_color=picture, roughness=node("attribute", name="dirt"), emission=ramp)
    material = angara.Material(surface=node("mix_surface", a=paint, b=node("transparent"), factor=wear))
    assert pickle.loads(pickle.dumps(material)).alpha_mode == "blend"

    scene = angara.Scene()
    scene.add_mesh("ball", angara.Mesh.sphere(1), scene.add_material("worn", material))
    scene.sky = angara.Sky(graph=node("environment_texture", texture=np.ones((2, 4, 3), np.float32)))
    scene.save(tmp_path / "graphs.angara")
    loaded = angara.Scene.load(tmp_path / "graphs.angara")
    found = {each.kind: each for each in loaded.material("worn").surface.nodes}
    assert found["noise_texture"].options == {"normalize": "false", "dimensions": "2d"}
    assert found["color_ramp"].lists == {"stops": [[0, 1, 0, 0], [1, 0, 0, 1, 0.5]]}
    assert (found["attribute"].attribute, found["image_texture"].texture.srgb) == ("dirt", True)
    assert loaded.sky.graph.nodes[loaded.sky.graph.output].texture.bitmap.shape == (2, 4, 3)

    with pytest.raises(angara.InputError, match="follow from its surface"):
        material.roughness = 0.5
    assert material.replace(surface=None, roughness=0.5).inputs == ["roughness"]
    with pytest.raises(angara.InputError, match='did you mean "scale"'):
        node("noise_texture", sclae=1)
    with pytest.raises(angara.InputError, match="base_color must be .* not str; .*image_texture"):
        node("principled", base_color="oak.png")
    with pytest.raises(angara.InputError, match="needs a surface"):
        angara.Material(surface=node("add_surface", a=paint, b=wear))


def test_decals_survive_scene_files_and_archives_and_can_be_removed(tmp_path):
    (tmp_path / "logo.ppm").write_bytes(b"P6 1 1 255 \xff\x00\x00")
    wall_scene().save(tmp_path / "bare.angara")
    scene = angara.Scene.load(tmp_path / "bare.angara")
    logo = angara.Decal(tmp_path / "logo.ppm", position=(0, 0, 0), look_at=(0, 0, -1), rotation=10, roughness=0.3)
    scene.add_decal("wall", logo)

    def saved(each, name):
        each.save(tmp_path / name)
        return (tmp_path / name).read_bytes()

    whole = saved(scene, "printed.angara")
    assert b'"decals"' in saved(scene, "printed.json")
    assert saved(angara.Scene.load(tmp_path / "printed.json"), "again.angara") == whole
    packed = angara.Scene.load(tmp_path / "printed.angara")
    assert b"decals" not in saved(packed, "unchanged.json")
    packed.remove_decals("wall")
    saved(packed, "cleaned.json")
    assert (
        saved(angara.Scene.load(tmp_path / "cleaned.json"), "cleaned.angara") == (tmp_path / "bare.angara").read_bytes()
    )
    with pytest.raises(angara.InputError, match="a decal's width"):
        scene.add_decal("wall", angara.Decal(logo.image, width=0))


def test_channels_switch_an_object_and_move_a_texture(tmp_path):
    scene = angara.Scene()
    paint = scene.add_material("paint", angara.Material(base_color=angara.Texture(np.zeros((2, 2, 3), np.uint8))))
    ball = scene.add_mesh("ball", angara.Mesh.sphere(1), paint)
    blink = angara.AnimationChannel("visibility", ball, angara.Track(times=[0, 1], values=[1, 0]))
    turn = {"what": "uv_rotation", "material": paint, "track": angara.Track(times=[0, 1], values=[0, 90])}
    with pytest.raises(angara.InputError, match="no texture"):
        scene.add_animation(angara.Animation("show", [angara.AnimationChannel(input="roughness", **turn)]))
    scene.add_animation(angara.Animation("show", [blink, angara.AnimationChannel(input="base_color", **turn)]))
    scene.save(tmp_path / "ball.angara")

    scene = angara.Scene.load(tmp_path / "ball.angara")
    assert scene.animation("show").channels[1].track.values == pytest.approx([0, 90])
    assert scene.bounds is not None
    scene.pose = angara.Pose(time=1)
    assert scene.bounds is None

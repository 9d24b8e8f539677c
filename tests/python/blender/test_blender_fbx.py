"""FBX files that Blender exports come back as Blender shows them."""

import numpy as np
import pytest
from stage import angara, assign, bpy, camera, lamp, new_scene, node, place, shape

# From Blender's axes to Angara's.
Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
LAST_FRAME = 9


def key(owner, name, first, last):
    for frame, value in (1, first), (LAST_FRAME, last):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def add_arm():
    """A cylinder on two bones, with a shape key."""
    rig = place(bpy.data.armatures.new("Rig"), (1, 2, 0), (0, 20, 30), "Rig")
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    upper = assign(rig.data.edit_bones.new("upper"), head=(0, 0, -1), tail=(0, 0, 0))
    assign(rig.data.edit_bones.new("lower"), head=(0, 0, 0), tail=(0, 0.1, 1), parent=upper)
    bpy.ops.object.mode_set(mode="OBJECT")

    arm = shape("cylinder", at=(0.1, 0, 0), size=(0.3, 0.4, 1), name="Arm", parent=rig)
    arm.modifiers.new("Armature", "ARMATURE").object = rig
    groups = [arm.vertex_groups.new(name=name) for name in ("upper", "lower")]
    arm.shape_key_add()
    bulge = arm.shape_key_add(name="bulge")
    for vertex in arm.data.vertices:
        share = 0.5 + 0.4 * vertex.co.z
        for group, weight in zip(groups, (1 - share, share), strict=True):
            group.add([vertex.index], weight, "REPLACE")
        bulge.data[vertex.index].co.x += max(vertex.co.x, 0)
    key(bulge, "value", 0.1, 0.9)
    key(assign(rig.pose.bones["lower"], rotation_mode="XYZ"), "rotation_euler", (0, 0, 0), (1.5, 0.5, 0))
    key(rig.pose.bones["upper"], "scale", (1, 1, 1), (1.5, 1.5, 1.5))


def exported(folder, **options):
    path = folder / "scene.fbx"
    plain = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False, "bake_anim_simplify_factor": 0}
    bpy.ops.export_scene.fbx(filepath=str(path), **plain | options)
    return angara.Scene.load(path, strict=True)


def assert_same_boxes(scene):
    """Of each family of objects by itself."""
    for top, other in ("Rig", "Carrier"), ("Carrier", "Arm"):
        family = bpy.data.objects[top], *bpy.data.objects[top].children
        posed = [obj.evaluated_get(bpy.context.evaluated_depsgraph_get()) for obj in family if obj.type == "MESH"]
        points = np.array([obj.matrix_world @ vertex.co for obj in posed for vertex in obj.data.vertices]) @ Y_UP.T
        alone = scene.copy()
        alone.remove_object(other)
        box = alone.bounds
        np.testing.assert_allclose([box.low, box.high], [points.min(axis=0), points.max(axis=0)], atol=1e-4)


@pytest.mark.parametrize("options", [{}, {"axis_up": "Z", "axis_forward": "Y", "apply_scale_options": "FBX_SCALE_ALL"}])
def test_a_rig_a_shape_key_and_moving_objects_stand_where_blender_has_them(tmp_path, options):
    blender = assign(new_scene(), frame_end=LAST_FRAME)
    add_arm()
    carrier = shape("cone", at=(3, 0, 0), size=(1, 2, -0.5), name="Carrier")
    load = shape("monkey", at=(0, 1, 1), turn=(10, 20, 30), name="Load", parent=carrier)
    key(carrier, "rotation_euler", (0, 0, 0), (1, 2, 7))
    key(load, "scale", (1, 1, 1), (0.5, 2, 1))
    blender.frame_set(4)

    scene = exported(tmp_path, **options)
    assert_same_boxes(scene)
    scene.save(tmp_path / "packed.angara")
    for played in scene, angara.Scene.load(tmp_path / "packed.angara"):
        for frame in 1, 6, LAST_FRAME:
            blender.frame_set(frame)
            played.pose = angara.Pose(time=frame / blender.render.fps)
            assert_same_boxes(played)


def test_each_action_is_an_animation(tmp_path):
    new_scene()
    cube = shape("cube", name="Cube")
    for name, end in ("slide", (4, 0, 0)), ("rise", (0, 0, 6)):
        cube.animation_data_clear()
        key(cube, "location", (0, 0, 0), end)
        assign(cube.animation_data.action, name=name, use_fake_user=True)
    scene = exported(tmp_path, bake_anim_use_all_actions=True)
    assert {animation.name for animation in scene.animations} == {"Cube|slide", "Cube|rise"}
    scene.pose = angara.Pose(time=1, animation="Cube|slide")
    assert scene.bounds.high == pytest.approx((5, 1, 1), abs=1e-4)


@pytest.mark.parametrize("lens", [{"lens": 30, "shift_x": 0.2, "shift_y": -0.1}, {"type": "ORTHO", "ortho_scale": 5}])
def test_a_camera_and_a_spot_face_as_in_blender(tmp_path, lens):
    blender = new_scene((64, 32))
    shape("cube")
    eye, spot = camera((4, -4, 3), (65, 10, 45), **lens), lamp("SPOT", (1, 2, 3), (10, 20, 30), spot_size=1)
    scene = exported(tmp_path)
    holder = next(each for top in scene.children() for each in scene.children(top) if scene.light(each))
    for placed, theirs in (scene.view, eye), (holder, spot):
        axes = scene.world_transform(placed).matrix[:3, :3]
        np.testing.assert_allclose(axes / np.linalg.norm(axes, axis=0), Y_UP @ theirs.matrix_world.to_3x3(), atol=1e-5)
    assert scene.light(holder).outer_angle == pytest.approx(np.degrees(0.5))

    ours, corners = scene.camera(scene.view), np.array(eye.data.view_frame(scene=blender))
    height = np.ptp(corners[:, 1])
    assert ours.aspect == 2
    assert ours.shift == pytest.approx(corners[:, :2].mean(axis=0) / height, abs=1e-5)
    if "ortho_scale" in lens:
        assert ours.height == pytest.approx(height, rel=1e-5)
    else:
        assert 2 * np.tan(np.radians(ours.fov) / 2) == pytest.approx(height / -corners[0, 2], rel=1e-5)


def test_a_principled_material_keeps_its_values(tmp_path):
    new_scene()
    shape("cube", node("BsdfPrincipled", Base_Color=(0.8, 0.2, 0.1, 1), Roughness=0.3, Metallic=0.75, Alpha=0.5))
    material = exported(tmp_path).material("Material")
    assert material.base_color == pytest.approx((0.8, 0.2, 0.1))
    assert (material.roughness, material.metallic, material.opacity) == pytest.approx((0.3, 0.75, 0.5))

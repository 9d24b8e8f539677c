"""The rendered viewport without a window: after each edit, its picture is that of a viewport that has just opened."""

from types import SimpleNamespace

import numpy as np
import pytest
from stage import (
    GEOMETRY,
    angara,
    assert_alike,
    assign,
    bpy,
    camera,
    feed,
    lamp,
    material,
    matte,
    new_scene,
    node,
    render,
    shape,
    sky,
    with_nodes,
)

from angara_blender.viewport import Viewport  # isort: skip

SIZE = 40, 24


def picture(viewport):
    depsgraph, eye = bpy.context.evaluated_depsgraph_get(), bpy.context.scene.camera
    projection = eye.calc_matrix_camera(depsgraph, x=SIZE[0], y=SIZE[1])
    view = SimpleNamespace(view_matrix=eye.matrix_world.inverted(), window_matrix=projection)
    viewport.look(depsgraph.scene_eval, view, SIZE)
    return viewport.session.wait().rgb


def opened():
    viewport = Viewport()
    viewport.update(bpy.context.evaluated_depsgraph_get(), None, SIZE)
    return viewport


@pytest.fixture
def viewport():
    new_scene(SIZE, 16, 1).cycles.preview_samples = 16
    camera((0, -6, 3), (65, 0, 0), lens=30, shift_x=0.05)
    sky(0.3)
    lamp("AREA", (1, -1, 4), energy=80)
    shape("plane", matte(0.5), size=4)
    shape("cube", material(matte((0.8, 0.2, 0.1)), "Paint"), (-1.5, 0, 0.6), size=0.6)
    crowd = node("InstanceOnPoints", Points=GEOMETRY, Instance=node("MeshCone"), Scale=0.7)
    with_nodes(shape("plane", None, (1.5, 0, 0), size=0.6, name="Crowd"), crowd)
    made = opened()

    def follow(scene, depsgraph):
        made.update(depsgraph, None, SIZE)

    bpy.app.handlers.depsgraph_update_post.append(follow)
    yield made
    bpy.app.handlers.depsgraph_update_post.remove(follow)


def objects(name):
    return bpy.data.objects[name]


def paint(color):
    tree = bpy.data.materials["Paint"].node_tree
    feed(tree, tree.nodes["Diffuse BSDF"].inputs["Color"], color)


def reshape():
    objects("Cube").data.vertices[1].co.z = 3
    objects("Cube").data.update()


# Each with whether the scene must stay as it was built.
EDITS = {
    "view": (lambda: assign(objects("Camera"), location=(1, -5, 3)), True),
    "move": (lambda: assign(objects("Cube"), location=(0, 0, 1), rotation_euler=(1, 0, 0)), True),
    "move instances": (lambda: assign(objects("Crowd"), location=(0, 1, 0.5), scale=(2, 1, 1)), True),
    "move lamp": (lambda: assign(objects("Lamp"), location=(-2, -2, 2)), True),
    "lamp's power": (lambda: assign(bpy.data.lights["Lamp"], energy=200, shape="DISK"), True),
    "colour": (lambda: paint((0, 0.2, 0.9)), True),
    "node": (lambda: paint(node("TexChecker", Vector=node("TexCoord", "Object"), Scale=1)), True),
    "world": (lambda: assign(bpy.data.worlds[0].node_tree.nodes["Background"].inputs[1], default_value=3), True),
    "samples": (lambda: assign(bpy.context.scene.angara, preview_samples=2), True),
    "node that needs UVs": (lambda: paint(node("TexCoord", "UV")), False),
    "vertex": (reshape, False),
    "other mesh": (lambda: assign(objects("Cube"), data=objects("Plane").data), False),
    "modifier": (lambda: objects("Cube").modifiers.new("Smooth", "SUBSURF"), False),
    "other material": (lambda: assign(objects("Cube"), active_material=material(matte(0.1))), False),
    "add": (lambda: shape("cone", matte(), (0, -1, 1)), False),
    "delete": (lambda: bpy.data.objects.remove(objects("Cube")), False),
    "hide": (lambda: objects("Crowd").hide_set(True), False),
    "switch": (lambda: assign(objects("Cube"), visible_camera=False), False),
    "lamp off": (lambda: assign(bpy.data.lights["Lamp"], energy=0), False),
}


@pytest.mark.parametrize("name", EDITS)
def test_edit(viewport, name):
    edit, stays = EDITS[name]
    before, built = picture(viewport), viewport.live.translation
    edit()
    after = picture(viewport)
    assert np.abs(after - before).max() > 0.05
    assert_alike(after, picture(opened()), 0.002, 1)
    assert viewport.live.translation is built or not stays


@pytest.mark.parametrize("is_smooth", [False, True])
def test_a_mesh_shows_in_edit_mode(viewport, is_smooth):
    cube = bpy.context.view_layer.objects.active = objects("Cube")
    if is_smooth:
        cube.modifiers.new("Smooth", "SUBSURF")
    before = picture(viewport)
    bpy.ops.object.mode_set(mode="EDIT")
    assert_alike(picture(viewport), before, 0.002, 1)
    bpy.ops.transform.translate(value=(0, 0, 1))
    edited = picture(viewport)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert np.abs(edited - before).max() > 0.05
    assert_alike(edited, picture(opened()), 0.002, 1)


def test_adding_an_object_reads_no_other_mesh(viewport, monkeypatch):
    made, make = [], angara.Mesh.__init__
    monkeypatch.setattr(angara.Mesh, "__init__", lambda *given, **keys: made.append(make(*given, **keys)))
    shape("cone")
    picture(viewport)
    assert len(made) == 1


@pytest.mark.parametrize("kind", ["PERSP", "ORTHO"])
def test_it_shows_the_final_picture(viewport, kind):
    objects("Camera").data.type = kind
    assert_alike(picture(viewport), render().rgb, 0.01)
    assert viewport.status == "Rendering done"
    assert viewport.take_picture(bpy.context.scene).shape == (*SIZE[::-1], 4)
    assert not viewport.has_new_picture

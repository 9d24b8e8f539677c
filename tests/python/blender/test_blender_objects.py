"""Each kind of object, its switches and its motion, beside Cycles."""

import numpy as np
import pytest
from stage import (
    FOLDER,
    GEOMETRY,
    angara,
    angara_blender,
    assert_alike,
    assert_cells_alike,
    assign,
    both,
    bpy,
    camera,
    glow,
    grid,
    lamp,
    material,
    matte,
    new_scene,
    node,
    place,
    read_passes,
    render,
    shape,
    sky,
    with_nodes,
    write_passes_to,
)

RED, GREEN = (0.8, 0.1, 0.05), (0.1, 0.7, 0.2)
SCATTERED = node("DistributePointsOnFaces", Mesh=GEOMETRY, Density=4)


def assert_objects_alike(cases, tolerance, looser=None, floor=False, prepare=lambda scene: None, samples=32):
    """A case is called with its place. Returns Angara's picture."""
    places = grid(len(cases), pixels=24, samples=samples, bounces=2)
    sky(0.15)
    lamp("SUN", turn=(15, 20, 0), energy=2.5)
    if floor:
        shape("plane", matte(0.5), (0, 0, -1), size=30)
    for at, case in zip(places, cases.values(), strict=True):
        case(at)
    prepare(bpy.context.scene)
    pictures = both()
    assert_cells_alike(cases, pictures, tolerance, 3, looser)
    return pictures[0]


def painted(data, color):
    data.materials.append(material(matte(color)))
    return data


def modified(obj, kind, **properties):
    assign(obj.modifiers.new(kind, kind), **properties)
    return obj


def unlinked(obj):
    """As the source of instances is."""
    bpy.context.scene.collection.objects.unlink(obj)
    return obj


def by_random():
    return matte(node("CombineColor", mode="HSV", _0=node("ObjectInfo", "Random"), _1=1, _2=0.8))


def two_materials(at):
    obj = shape("ico_sphere", matte(RED), at, size=0.9)
    painted(obj.data, GREEN).materials.append(None)
    obj.data.polygons.foreach_set("material_index", np.arange(80) % 3)


def object_material(at):
    slot = shape("cone", matte(RED), at, size=0.8).material_slots[0]
    assign(slot, link="OBJECT", material=material(matte(GREEN)))


def sharp_edges(at):
    mesh = shape("cylinder", matte(), at, (60, 20, 0), 0.6).data
    mesh.shade_smooth()
    mesh.set_sharp_from_angle(angle=0.5)


def tube(at):
    bpy.ops.curve.primitive_bezier_circle_add(radius=0.6, location=at)
    painted(assign(bpy.context.object.data, bevel_depth=0.25), GREEN)


def metaball(at):
    data = painted(bpy.data.metaballs.new("Ball"), RED)
    for x in -0.35, 0.35:
        assign(data.elements.new(), co=(x, x, 0), radius=0.8)
    place(data, at, name="Ball")


def collection(at):
    inner, outer = bpy.data.collections.new("Inner"), bpy.data.collections.new("Outer")
    inner.objects.link(unlinked(shape("cone", by_random(), size=0.4)))
    for x in -0.5, 0.5:
        outer.objects.link(unlinked(place(None, (x, 0, 0), instance_type="COLLECTION", instance_collection=inner)))
    place(None, at, (0, 30, 40), instance_type="COLLECTION", instance_collection=outer)


def on_vertices(at):
    parent = shape("plane", None, at, size=0.5, instance_type="VERTS", show_instancer_for_render=False)
    shape("uv_sphere", by_random(), size=0.8, parent=parent)


def particles(obj, **settings):
    system = obj.modifiers.new("Particles", "PARTICLE_SYSTEM").particle_system
    return assign(system.settings, **{"count": 12, "frame_end": 1} | settings)


def particle_instances(at):
    color = node("CombineColor", _0=node("Math", operation="DIVIDE", _0=node("ParticleInfo", "Index"), _1=12), _1=0.3)
    grain = unlinked(shape("cube", matte(color)))
    particles(shape("plane", matte(), at, size=0.7), render_type="OBJECT", instance_object=grain, particle_size=0.15)


def node_instances(at):
    tinted = node(
        "StoreNamedAttribute", data_type="FLOAT_COLOR", Geometry=SCATTERED, Name="tint", Value=node("InputPosition")
    )
    paint = material(matte(node("Attribute", attribute_type="INSTANCER", attribute_name="tint")))
    grain = node("SetMaterial", Geometry=node("MeshCube", Size=0.3), Material=paint)
    with_nodes(
        shape("plane", None, at, size=0.8),
        node("InstanceOnPoints", Points=tinted, Instance=grain, Rotation=(0.5, 0.5, 0.5)),
    )


def nested_instances(at):
    """Within a collection, with an attribute on the inner level."""
    paint = material(glow(node("Attribute", attribute_type="INSTANCER", attribute_name="tint")))
    grain = node("SetMaterial", Geometry=node("MeshCube", Size=0.25), Material=paint)
    row = node("InstanceOnPoints", Points=node("MeshLine", Count=3, Offset=(0.3, 0, 0)), Instance=grain)
    shade = node("RandomValue", data_type="FLOAT_VECTOR")
    tinted = node(
        "StoreNamedAttribute", domain="INSTANCE", data_type="FLOAT_COLOR", Geometry=row, Name="tint", Value=shade
    )
    asset = bpy.data.collections.new("Asset")
    asset.objects.link(
        unlinked(with_nodes(shape("plane", None, size=0.5), node("InstanceOnPoints", Points=GEOMETRY, Instance=tinted)))
    )
    place(None, at - (0.3, 0, 0), instance_type="COLLECTION", instance_collection=asset)


def tinted_instance(at):
    asset = bpy.data.collections.new("Asset")
    asset.objects.link(unlinked(shape("cube", glow(node("ObjectInfo", "Color")), size=0.6, color=(*RED, 1))))
    asset.objects.link(unlinked(lamp("POINT", (0, 0, 1), energy=50)))
    place(None, at, instance_type="COLLECTION", instance_collection=asset, color=(*GREEN, 1), visible_diffuse=False)


def without_uvs(at):
    mesh = shape("plane", glow(node("Invert", Color=node("TexCoord", "UV"))), at, size=0.8).data
    mesh.uv_layers.remove(mesh.uv_layers[0])


def dyed_fur(at):
    mesh = fur(at).data
    mesh.color_attributes.new("Dye", "BYTE_COLOR", "CORNER").data.foreach_set(
        "color", np.tile([*RED, 1], len(mesh.loops))
    )
    mesh.materials[1] = material(glow(node("Attribute", attribute_name="Dye")))


def points(at):
    sized = node("SetPointRadius", Points=SCATTERED, Radius=node("RandomValue", Min=0.1, Max=0.25))
    paint = material(matte(node("CombineColor", _0=node("PointInfo", "Radius"), _1=node("PointInfo", "Random"))))
    with_nodes(shape("plane", None, at, size=0.8), node("SetMaterial", Geometry=sized, Material=paint))


def along_strands():
    return node("CombineColor", _0=node("HairInfo", "Intercept"), _1=node("HairInfo", "Random"), _2=0.2)


def curves(at):
    data = bpy.data.hair_curves.new("Hair")
    data.add_curves([4] * 5)
    positions = [(0.5 * k - 0.75, 0.35 * i - 0.7 + 0.1 * (k % 2), 0) for i in range(5) for k in range(4)]
    data.attributes["position"].data.foreach_set("vector", np.ravel(positions))
    data.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", np.tile([0.04, 0.12, 0.1, 0.02], 5))
    data.materials.append(material(glow(along_strands())))
    return place(data, at)


def node_curves(at):
    spiral = node("SetCurveRadius", Curve=node("CurveSpiral", Start_Radius=0.1, End_Radius=0.8, Height=0), Radius=0.08)
    with_nodes(shape("plane", None, at), node("SetMaterial", Geometry=spiral, Material=material(glow(GREEN))))


def fur(at, **settings):
    obj = shape("uv_sphere", glow(0.3), at, size=0.3)
    obj.data.materials.append(material(glow(node("TexCoord", "UV"))))
    particles(obj, type="HAIR", count=30, hair_length=2, material=2, radius_scale=0.5, **settings)
    return obj


def lamps(at):
    shape("plane", matte(), at, size=0.9)
    parent = shape("plane", None, at + (0, 0, 0.2), size=0.4, instance_type="VERTS", show_instancer_for_render=False)
    lamp("SPOT", energy=1, spot_size=2, color=RED).parent = parent


def test_kinds_of_object():
    text = lambda: painted(assign(bpy.data.curves.new("Text", "FONT"), body="Ag", size=1.6, extrude=0.1), RED)  # noqa: E731
    cases = {
        "subdivided": lambda at: modified(shape("monkey", matte(), at, (-90, 0, 0), 0.7), "SUBSURF", levels=0),
        "array": lambda at: modified(shape("cone", matte(), at - (0.6, 0, 0), size=0.3), "ARRAY", count=3),
        "mirrored": lambda at: shape("monkey", matte(), at, (-90, 0, 0), (-0.7, 0.7, 0.7)),
        "two materials": two_materials,
        "the object's material": object_material,
        "sharp edges": sharp_edges,
        "text": lambda at: place(text(), at - (0.9, 0.3, 0)),
        "tube": tube,
        "metaball": metaball,
        "collection": collection,
        "on vertices": on_vertices,
        "particles": particle_instances,
        "instances of nodes": node_instances,
        "nested instances": nested_instances,
        "tinted instance": tinted_instance,
        "without UVs": without_uvs,
        "dyed fur": dyed_fur,
        "points": points,
        "curves": curves,
        "curves of nodes": node_curves,
        "fur": fur,
        "fur with children": lambda at: fur(at, child_type="SIMPLE", rendered_child_count=2, shape=0.5),
        "instanced lamps": lamps,
        "empty mesh": lambda at: place(bpy.data.meshes.new("Nothing"), at),
        "hidden": lambda at: shape("cube", glow(1), at, size=0.5, hide_render=True),
        "flattened": lambda at: shape("plane", glow(RED), at, size=(0.5, 0.5, 0)),
    }
    assert assert_objects_alike(cases, 0.03, samples=96).report == []


def test_hair():
    def strands(**keys):
        return lambda at: assign(curves(at), active_material=material(node("BsdfHairPrincipled", **keys)))

    cases = {
        "colour": strands(Color=RED),
        "melanin": strands(parametrization="MELANIN", Melanin=0.3, Random_Color=0.5),
        "absorption": strands(parametrization="ABSORPTION", Roughness=0.6),
        "diffuse": lambda at: assign(curves(at), active_material=material(matte())),
    }
    assert_objects_alike(
        cases, 0.05, floor=True, samples=256, prepare=lambda scene: assign(scene.cycles_curves, shape="THICK")
    )


def test_volume_objects():
    def made(at, volume):
        density = node("MapRange", _0=node("TexNoise", Scale=1.5), _1=0.4, _2=0.6, _4=3)
        cube = node("VolumeCube", Density=density, Resolution_X=64, Resolution_Y=64, Resolution_Z=64)
        paint = volume and material(Volume=volume)
        return with_nodes(shape("plane", None, at, size=0.7), node("SetMaterial", Geometry=cube, Material=paint))

    def from_file(at):
        source = made(at, None)
        geometry = source.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
        assert geometry.volume.grids.save(str(FOLDER / "cloud.vdb"))
        bpy.data.objects.remove(source)
        data = assign(bpy.data.volumes.new("Cloud"), filepath=str(FOLDER / "cloud.vdb"))
        data.materials.append(material(Volume=node("VolumePrincipled", Color=GREEN)))
        place(data, at, (0, 0, 20), scale=(0.6,) * 3)

    density = node("VolumeInfo", "Density")
    cases = {
        "principled": lambda at: made(at, node("VolumePrincipled", Color=RED, Density=2)),
        "without a material": lambda at: made(at, None),
        "by its grid": lambda at: made(
            at, node("AddShader", _0=node("VolumeScatter", Density=density), _1=glow(GREEN, density))
        ),
        "from a file": from_file,
    }
    assert assert_objects_alike(cases, 0.05, floor=True, samples=64).report == []


def in_collection(obj, **switches):
    made = bpy.data.collections.new("Set")
    bpy.context.scene.collection.children.link(made)
    made.objects.link(unlinked(obj))
    assign(bpy.context.view_layer.layer_collection.children[made.name], **switches)


def test_switches_of_objects_and_collections():
    def ball(at, surface=None, **switches):
        return shape("uv_sphere", surface or matte(RED), at + (0.3, -0.2, -0.4), size=0.5, **switches)

    cases = {
        "unseen by the camera": lambda at: ball(at, visible_camera=False),
        "without a shadow": lambda at: ball(at, visible_shadow=False),
        "unseen by diffuse rays": lambda at: ball(at, glow(GREEN, 3), visible_diffuse=False),
        "holdout": lambda at: ball(at, is_holdout=True),
        "holdout shader": lambda at: ball(at, node("Holdout")),
        "excluded": lambda at: in_collection(ball(at), exclude=True),
        "holdout collection": lambda at: in_collection(ball(at), holdout=True),
        "indirect only": lambda at: in_collection(ball(at), indirect_only=True),
    }
    assert assert_objects_alike(cases, 0.03, floor=True).report == []


@pytest.mark.parametrize("transparent", [False, True])
def test_shadow_catcher(transparent):
    new_scene(samples=256).render.film_transparent = transparent
    camera((0, -5, 3), (62, 0, 0), lens=30)
    sky((0.2, 0.3, 0.5))
    lamp("SUN", turn=(0, 50, 0), energy=3)
    shape("plane", matte(), size=3, is_shadow_catcher=True)
    shape("cube", matte(RED), (0.7, 0, 0.7), size=0.7)
    ours, theirs = both()
    assert_alike(ours["Combined"], theirs["Combined"], 0.04)


def keyed(owner, name, first, last):
    for frame, value in (0, first), (2, last):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)
    return owner


@pytest.mark.parametrize("position", ["CENTER", "END"])
def test_motion_blur(position):
    def bar(at):
        return shape("cube", glow(RED), at, size=(0.7, 0.15, 0.1))

    def morphing(at):
        obj = bar(at)
        obj.shape_key_add()
        key = obj.shape_key_add()
        key.data[0].co.y = key.data[1].co.y = -8
        keyed(key, "value", 0, 1)

    def sliding(at):
        return keyed(bar(at), "location", at - (0, 0.6, 0), at + (0, 0.6, 0))

    def swarm(at):
        drift = node(
            "CombineXYZ", X=node("Math", operation="MULTIPLY_ADD", _0=node("InputSceneTime", "Frame"), _1=0.4, _2=-0.4)
        )
        grain = node("SetMaterial", Geometry=node("MeshCube", Size=0.4), Material=material(glow(GREEN)))
        moved = node("SetPosition", Geometry=GEOMETRY, Offset=drift)
        with_nodes(shape("plane", None, at, size=0.5), node("InstanceOnPoints", Points=moved, Instance=grain))

    cases = {
        "sliding": sliding,
        "turning": lambda at: keyed(bar(at), "rotation_euler", (0, 0, -0.7), (0, 0, 0.7)),
        "morphing": morphing,
        "switched off": lambda at: assign(sliding(at).cycles, use_motion_blur=False),
        "instances": swarm,
        "still": bar,
    }

    def blur(scene):
        assign(scene.render, use_motion_blur=True, motion_blur_shutter=0.8, motion_blur_position=position)

    assert assert_objects_alike(cases, 0.03, prepare=blur).report == []
    assert bpy.context.scene.frame_current_final == 1


def test_an_animation_sends_an_unchanged_mesh_once(monkeypatch):
    (at,) = grid(1, samples=2)
    keyed(shape("cube", glow(RED), size=0.3), "location", at - (0.5, 0, 0), at + (0.5, 0, 0))
    stills = []
    for frame in range(3):
        bpy.context.scene.frame_set(frame)
        stills.append(render().rgb)
    made, make = [], angara.Mesh.__init__
    monkeypatch.setattr(angara.Mesh, "__init__", lambda *given, **keys: made.append(make(*given, **keys)))
    assign(bpy.context.scene, frame_start=0, frame_end=2)
    write_passes_to(FOLDER / "frame#")
    bpy.ops.render.render(animation=True)
    assert len(made) == 1
    assert not np.array_equal(*stills[:2])
    np.testing.assert_array_equal([read_passes(FOLDER / f"frame{n}.exr").rgb for n in range(3)], stills)


@pytest.mark.parametrize("kinds", [1, 3, 100])
def test_welding_keeps_each_corners_values(kinds):
    random = np.random.default_rng(kinds)
    vertices, values = random.integers(1, 20, 2000, np.int32), random.integers(0, kinds, (2000, 1)).repeat(2, axis=1)
    new_vertices, corners = angara_blender.translate.meshes.welded(vertices, 20, [values])
    assert corners[0] == -1
    np.testing.assert_array_equal(vertices[corners[new_vertices]], vertices)
    np.testing.assert_array_equal(values[corners[new_vertices]], values)
    assert kinds > 3 or len(corners) == 1 + 19 * kinds

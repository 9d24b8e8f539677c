"""Passes, Cryptomatte, light groups and view layers, beside Cycles'."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from stage import (
    NEWER,
    angara_blender,
    assert_alike,
    assign,
    both,
    bpy,
    camera,
    glow,
    lamp,
    material,
    matte,
    new_scene,
    node,
    render,
    shape,
    sky,
)


def pass_name(name):
    return name if NEWER else angara_blender.passes.NAMES_BEFORE_5.get(name, name)


def still_life():
    scene = new_scene((64, 40), 64)
    camera((0, -6, 2.5), (73, 0, 0), lens=30)
    sky((0.2, 0.3, 0.5)).lightgroup = "Sky"
    lamp("AREA", (2, -2, 4), (30, 30, 0), energy=150, size=2).lightgroup = "key_light"
    floor = shape("plane", material(matte(0.6), "Floor"), size=4, name="Table", pass_index=3)
    paint = assign(material(node("BsdfPrincipled", Base_Color=(0.8, 0.2, 0.1), Roughness=0.3), "Pâté"), pass_index=7)
    shape(
        "uv_sphere",
        paint,
        (-2, 0, 1),
        name="Ball",
        pass_index=5,
        parent=floor,
        matrix_parent_inverse=np.diag([0.25, 0.25, 0.25, 1]),
    )
    shape("uv_sphere", material(node("BsdfGlass", Roughness=0.3), "Glass"), (0, 0, 0.9), size=0.8, name="Lens")
    shape("cube", material(glow((1, 0.8, 0.2)), "Sign"), (2, 0, 0.7), (0, 0, 20), 0.6, name="Cube", lightgroup="Sign")
    for name in "Sky", "key_light", "Sign":
        bpy.context.view_layer.lightgroups.add(name=name)
    return scene


@pytest.fixture(scope="module")
def pictures():
    scene = still_life()
    scene.world.mist_settings.depth, scene.world.light_settings.distance = 6, 2
    cube = bpy.data.objects["Cube"]
    for frame, x in (0, 1.5), (1, 2), (2, 2.1):
        cube.location.x, cube.location.z = x, x - 1.3
        cube.keyframe_insert("location", frame=frame)
    layer = bpy.context.view_layer
    for switch in [*angara_blender.passes.PASSES, "cryptomatte_object", "cryptomatte_material", "cryptomatte_asset"]:
        setattr(layer, f"use_pass_{switch}", True)
    return both()


def test_it_has_the_passes_of_cycles(pictures):
    ours, theirs = pictures
    assert {name: each.shape for name, each in ours.items()} == {name: each.shape for name, each in theirs.items()}
    assert ours.report == []


@pytest.mark.parametrize("name", ["Depth", "Position", "Object Index", "Material Index", "Vector"])
def test_data_away_from_edges(pictures, name):
    ours, theirs = (each[pass_name(name)] for each in pictures)
    close = np.isclose(ours, theirs, rtol=0.03, atol=0.06).all(axis=2)
    assert close[theirs.any(axis=2)].mean() > 0.75
    assert close.mean() > 0.9


SMOOTH = ["Mist", "Normal", "UV", "Emission", "Environment", "Ambient Occlusion", "Diffuse Color", "Diffuse Direct"]


@pytest.mark.parametrize("name", [*SMOOTH, "Combined_Sky", "Combined_key_light", "Combined_Sign"])
def test_filtered_pass(pictures, name):
    assert_alike(*(each[pass_name(name)] for each in pictures), 0.05, 8)


def light_of(picture, lobe):
    direct, indirect, color = (picture[pass_name(f"{lobe} {part}")] for part in ("Direct", "Indirect", "Color"))
    return (direct + indirect) * color


def test_light_passes_add_up_as_in_the_compositor(pictures):
    ours, theirs = pictures
    lobes = "Diffuse", "Glossy", "Transmission"
    total = sum(light_of(ours, lobe) for lobe in lobes) + ours[pass_name("Emission")] + ours[pass_name("Environment")]
    np.testing.assert_allclose(total, ours.rgb, rtol=1e-3, atol=1e-4)
    for lobe in lobes:
        assert_alike(light_of(ours, lobe), light_of(theirs, lobe), 0.1, 8)


@pytest.mark.parametrize("kind", ["Object", "Material", "Asset"])
def test_cryptomatte_has_the_names_and_ids_of_cycles(pictures, kind):
    def manifest(picture):
        (key,) = (key for key, text in picture.header.items() if text == f"ViewLayer.Crypto{kind}")
        return key, json.loads(picture.header[key.replace("/name", "/manifest")])

    def matte_of(picture, bits):
        pairs = np.dstack([picture[f"Crypto{kind}{level:02}"] for level in range(3)])
        return (pairs[..., 1::2] * (pairs[..., 0::2].view(np.uint32) == int(bits, 16))).sum(axis=2, keepdims=True)

    (key, ours), (their_key, theirs) = map(manifest, pictures)
    assert key == their_key and len(ours) >= 3 and ours.items() <= theirs.items()
    for bits in (bits for name, bits in ours.items() if name != "default_surface"):
        assert_alike(*(matte_of(each, bits) for each in pictures), 0.03, 2)


def test_denoising_keeps_the_noisy_picture_and_exposure_scales_both():
    scene = still_life()
    scene.cycles.samples = 8
    noisy = render()
    assign(scene.cycles, use_denoising=True, film_exposure=2)
    smooth = render()
    np.testing.assert_allclose(smooth["Noisy Image"][..., :3], 2 * noisy.rgb, rtol=1e-5)
    floor = np.s_[-8:]
    assert (
        np.abs(np.diff(smooth.rgb[floor] / 2, axis=1)).mean() < 0.5 * np.abs(np.diff(noisy.rgb[floor], axis=1)).mean()
    )


def test_a_view_layer_overrides_materials_and_the_world():
    still_life()
    assign(bpy.context.view_layer, material_override=material(matte((0.2, 0.8, 0.2))), world_override=sky(0.7))
    sky(0)
    assert_alike(*(each.rgb for each in both()), 0.02)


def test_the_panels_of_materials_and_lamps_show_and_those_of_cycles_sampling_do_not():
    new_scene()
    context = SimpleNamespace(engine="ANGARA", material=material(matte()), light=lamp("POINT").data)
    assert bpy.types.CYCLES_MATERIAL_PT_surface.poll(context) and bpy.types.CYCLES_LIGHT_PT_light.poll(context)
    assert bpy.types.ANGARA_PT_sampling.poll(context) and not bpy.types.CYCLES_RENDER_PT_sampling.poll(context)


def test_settings_follow_cycles_until_they_are_changed_and_nothing_is_clamped():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    assign(scene.cycles, samples=77, max_bounces=5, seed=9)
    own = scene.angara
    assert (own.samples, own.max_bounces, own.seed, own.clamp, own.clamp_indirect, own.filter_glossy) == (
        77,
        5,
        9,
        0,
        0,
        0,
    )
    own.samples, scene.cycles.samples = 10, 20
    assert own.samples == 10
    bpy.ops.angara.follow_cycles()
    assert own.samples == 20

"""Lamps, the world and cameras, beside Cycles."""

import numpy as np
import pytest
from stage import (
    NEWER,
    assert_alike,
    assert_cells_alike,
    assign,
    both,
    bpy,
    camera,
    glow,
    grid,
    image_file,
    lamp,
    material,
    matte,
    new_scene,
    node,
    place,
    render,
    shade,
    shape,
    sky,
)

DIRECTION = node("TexCoord", "Generated")


def profile(kind, around=(0, 360), lamp_factor=1):
    """A lopsided one of that photometric type."""
    vertical, horizontal = (
        (range(0, 181, 5), range(around[0], around[1] + 1, 10)) if kind == 1 else (range(-90, 91, 5),) * 2
    )
    v, h = np.meshgrid(np.radians(vertical), np.radians(horizontal))
    candela = (
        10 + 9 * np.sin(2 * v) * np.cos(h - 1) if kind == 1 else (10 + 9 * np.sin(2 * v + h)) * np.cos(v) * np.cos(h)
    )
    numbers = [1, 1000, 1, len(vertical), len(horizontal), kind, 2, 0, 0, 0, 1, lamp_factor, 10, *vertical, *horizontal]
    text = bpy.data.texts.new("Profile")
    text.write("IESNA:LM-63-2002\nTILT=NONE\n" + " ".join(map(str, [*numbers, *candela.ravel()])) + "\n")
    return text


def test_lamps():
    def with_tree(kind, make, **properties):
        return lambda at: shade(lamp(kind, at, energy=10, **properties).data, make())

    def plain(kind, turn=(0, 0, 0), scale=(1, 1, 1), **properties):
        return lambda at: assign(lamp(kind, at, turn, **{"energy": 10} | properties), scale=scale)

    checks = node("TexChecker", Vector=node("TexCoord", "UV"), Color1=1, Color2=0.1, Scale=2)
    cases = {
        "point": plain("POINT", color=(1, 0.5, 0.2)),
        "ball": plain("POINT", shadow_soft_size=0.3),
        "ball in the floor": plain("POINT", shadow_soft_size=0.9),
        "hard ball": plain("POINT", shadow_soft_size=0.3, use_soft_falloff=False),
        "ball by its radiance": plain("POINT", shadow_soft_size=0.2, normalize=False),
        "warm and exposed": plain("POINT", use_temperature=True, temperature=3000, exposure=-1),
        "spot": plain("SPOT", (20, 0, 0), spot_size=1.4, spot_blend=0),
        "soft spot": plain("SPOT", spot_size=1.8, spot_blend=0.8),
        "wide spot with a size": plain("SPOT", spot_size=1.8, shadow_soft_size=0.1),
        "stretched spot": plain("SPOT", scale=(2, 0.6, 1), spot_size=1),
        "square": plain("AREA", (0, 30, 0), size=0.5, energy=3),
        "rectangle": plain("AREA", scale=(2, 1, 1), shape="RECTANGLE", size=0.7, size_y=0.1, energy=3),
        "ellipse": plain("AREA", shape="ELLIPSE", size=0.2, size_y=1.5, energy=3),
        "by its radiance": plain("AREA", shape="DISK", size=0.5, normalize=False),
        "spread": plain("AREA", size=0.6, spread=0.8, energy=1),
        "mirrored": plain("AREA", scale=(-1, 1, 1), size=0.5, energy=3),
        "without shadows": plain("SPOT", spot_size=1.8, use_shadow=False),
        "black body": with_tree("POINT", lambda: glow(node("Blackbody", _0=2500), 0.7)),
        "gobo": with_tree("SPOT", lambda: glow(checks), spot_size=1.6),
        "pattern by direction": with_tree(
            "POINT", lambda: glow(node("TexNoise", Vector=node("TexCoord", "Normal"), Scale=2))
        ),
        "textured panel": with_tree("AREA", lambda: glow(checks, 0.2), spread=0.5, size=1.4),
        **{
            f"IES {kind}": with_tree("POINT", lambda kind=kind: glow(1, node("TexIES", ies=profile(kind))))
            for kind in (1, 2, 3)
        },
        "IES from 90 to 270, with a lamp factor": with_tree(
            "POINT", lambda: glow(1, node("TexIES", ies=profile(1, (90, 270), 0.6)))
        ),
    }
    places = grid(len(cases), pixels=16, samples=512, bounces=0)
    floor, wall = material(matte()), material(matte(0))
    for at, case in zip(places, cases.values(), strict=True):
        shape("plane", floor, at)
        shape("cube", wall, at + (0, 0, 0.4), size=(0.995, 0.995, 0.8), visible_camera=False)
        shape("cube", floor, at + (0.3, 0.2, 0.1), size=0.1)
        case(at + np.array([0, 0, 0.7]))
    pictures = both()
    assert_cells_alike(cases, pictures, 0.03)
    assert pictures[0].report == []


def outdoors(**settings):
    scene = new_scene(**{"samples": 32, "bounces": 2} | settings)
    camera((0, -5, 2), (80, 0, 0), lens=22)
    shape("plane", matte(), size=3)
    shape("uv_sphere", node("BsdfAnisotropic", Roughness=0), (-1.2, 0, 1))
    shape("cube", matte(), (1.2, 0, 0.7), (0, 0, 30), 0.7)
    return scene


def panorama():
    return image_file("sky.exr", np.random.default_rng(3).random((4, 8, 3), np.float32) ** 3)


def turned(angle):
    return node("Mapping", Vector=DIRECTION, Rotation=(0, 0, angle))


PHYSICAL = "MULTIPLE_SCATTERING" if NEWER else "NISHITA"
WORLDS = {
    "map": lambda: sky(node("TexEnvironment", image=panorama()), 2),
    "turned map": lambda: sky(node("TexEnvironment", image=panorama(), Vector=turned(1))),
    "tilted map": lambda: sky(
        node("TexEnvironment", image=panorama(), Vector=node("Mapping", Vector=DIRECTION, Rotation=1))
    ),
    "daylight": lambda: sky(node("TexSky", sky_type=PHYSICAL, sun_elevation=0.5, sun_rotation=2), 0.02),
    "turned daylight": lambda: sky(
        node("TexSky", sky_type=PHYSICAL, sun_disc=False, sun_rotation=1, Vector=turned(2)), 0.1
    ),
    "Preetham": lambda: sky(node("TexSky", sky_type="PREETHAM", sun_direction=(0.5, 0.7, 0.5), turbidity=4)),
    "backdrop": lambda: sky(
        node(
            "MixShader",
            _0=node("LightPath", "Is Camera Ray"),
            _1=node("Background", Color=(1, 0.5, 0.2)),
            _2=node("Background", Color=node("TexGradient", Vector=node("TexCoord", "Window"))),
        )
    ),
    "unseen in mirrors": lambda: assign(sky(0.5).cycles_visibility, glossy=False),
    "suns": lambda: [
        lamp("SUN", turn=(50, 0, 60), energy=2, angle=0.3),
        lamp("SUN", turn=(0, -40, 0), color=(0, 0, 1)),
    ],
    "haze": lambda: [sky(0, Volume=node("VolumeScatter", Density=0.05)), lamp("SPOT", (0, 0, 4), energy=400)],
}


@pytest.mark.parametrize("name", WORLDS)
def test_world(name):
    outdoors(samples=1024 if name == "haze" else 32)
    WORLDS[name]()
    ours, theirs = both()
    assert_alike(ours.rgb, theirs.rgb, 0.04)
    assert ours.report == []


@pytest.mark.parametrize("height", [0.3, 0.9])
def test_the_sky_of_hosek_and_wilkie_has_about_its_brightness_and_is_reported(height):
    outdoors()
    sky(node("TexSky", sky_type="HOSEK_WILKIE", sun_direction=(0.4, -0.4, height)))
    ours, theirs = both()
    assert ours.rgb.mean() == pytest.approx(theirs.rgb.mean(), rel=0.25)
    assert len(ours.report) == 1


def test_limits_on_each_kind_of_bounce():
    scene = outdoors(bounces=6)
    sky(1)
    shape("uv_sphere", node("BsdfGlass", Roughness=0.15), (0, -2, 0.8), size=0.7)
    whole = render()
    assign(scene.cycles, diffuse_bounces=0, glossy_bounces=1, transmission_bounces=1)
    ours, theirs = both()
    assert_alike(ours.rgb, theirs.rgb, 0.02)
    assert ours.rgb.mean() < 0.95 * whole.rgb.mean()


def blurred(**more):
    return lambda dof: assign(dof, use_dof=True, aperture_fstop=0.04, focus_distance=2, **more)


CAMERAS = {
    "vertical sensor": {"sensor_fit": "VERTICAL", "sensor_height": 30, "shift_x": 0.2, "shift_y": -0.1},
    "shift": {"shift_x": -0.2, "shift_y": 0.1},
    "parallel": {"type": "ORTHO", "ortho_scale": 7, "shift_x": 0.1},
    "clipped": {"clip_start": 4.4, "clip_end": 6},
    "depth of field": {"dof": blurred()},
    "blades": {"dof": blurred(aperture_blades=3, aperture_rotation=0.4, aperture_ratio=1.5)},
    "focus on an object": {"dof": lambda dof: blurred(focus_object=place(None, (1, 2, 0)))(dof)},
    "equirectangular": {"type": "PANO", "panorama_type": "EQUIRECTANGULAR"},
    "part of a panorama": {
        "type": "PANO",
        "panorama_type": "EQUIRECTANGULAR",
        "longitude_min": -0.5,
        "latitude_max": 0.4,
    },
    "equidistant": {"type": "PANO", "panorama_type": "FISHEYE_EQUIDISTANT", "fisheye_fov": 2},
    "equisolid": {"type": "PANO", "panorama_type": "FISHEYE_EQUISOLID"},
    "mirror ball": {"type": "PANO", "panorama_type": "MIRRORBALL"},
}


def signposts(size):
    """Glowing things in all directions."""
    scene = new_scene(size, 256, 0)
    sky(node("VectorMath", operation="MULTIPLY_ADD", _0=DIRECTION, _1=0.1, _2=0.1))
    paint = material(glow(node("TexChecker", Color1=(1, 0.5, 0), Scale=2)))
    for at in (-1.2, 0, 1), (1.5, 2, 0.5), (-4, -5, 3), (2, -8, 0):
        shape("cube", paint, at, (10, 20, 30))
    shape("uv_sphere", glow(60), (1, 3, 3.5), size=0.15)
    return scene


@pytest.mark.parametrize("name", CAMERAS)
def test_camera(name):
    signposts((48, 32))
    camera((0, -5, 2), (80, 5, 10), lens=25, **CAMERAS[name])
    ours, theirs = both()
    assert_alike(ours["Combined"], theirs["Combined"], 0.02, 2)
    assert ours.report == []


@pytest.mark.parametrize("kind", ["PERSP", "ORTHO"])
def test_upright_frame_with_a_border(kind):
    scene = signposts((62, 94))
    assign(scene.render, resolution_percentage=50, use_border=True, use_crop_to_border=kind == "ORTHO")
    assign(scene.render, border_min_x=0.13, border_max_x=0.91, border_min_y=0.27, border_max_y=0.8)
    camera((0, -5, 2), (80, 0, 0), type=kind, lens=25, shift_x=0.05)
    ours, theirs = both()
    assert_alike(ours["Combined"], theirs["Combined"], 0.02, 1)

"""UDIM tiles, compact texels, mip maps and budgets. Under a white sky, a matte wall shows its base colour."""

import json
import re

import numpy as np
import OpenImageIO as oiio
import pytest
from studio import WHITE_SKY, SceneTest, node, parallel_camera, unlit, wall

MAGENTA = (1, 0, 1)
COLORS = {1001: (0.2, 0.4, 0.6), 1002: (0.8, 0.2, 0.4), 1011: (0.4, 0.4, 0.4), 1013: (0, 0.8, 0.2)}
# The wall's UVs span three tiles to the right, and two upwards.
SPAN = {"uv_scale": [3, 2], "uv_offset": [0, -1]}
PICTURE = [[COLORS[1011], MAGENTA, COLORS[1013]], [COLORS[1001], COLORS[1002], MAGENTA]]
# With it, all scenes that have tiles or mip maps share one variant of the shading program.
GRAPH_OUT_OF_SIGHT = wall({"base_color": node("uv")}, 0.01, (0, 0, -1000))


def matte(color):
    return {"base_color": color, "specular": 0}


def data(name, **keys):
    return {"texture": name, "srgb": False} | keys


def stripes(size, period):
    """Black and white ones, which turn grey at the level log2(period)."""
    return np.tile(np.arange(size) % period >= period / 2, (size, 1)).astype(float)


class Textures(SceneTest):
    def write_texels(self, name, texels, kind=oiio.UINT8):
        texels = np.ascontiguousarray(np.atleast_3d(texels), dtype=np.float32)
        spec = oiio.ImageSpec(texels.shape[1], texels.shape[0], texels.shape[2], kind)
        spec.channelnames = [("Y",), ("Y", "A"), ("R", "G", "B"), ("R", "G", "B", "A")][texels.shape[2] - 1]
        spec.attribute("oiio:UnassociatedAlpha", 1)
        file = oiio.ImageOutput.create(name)
        assert file.open(str(self.folder / name), spec) and file.write_image(texels) and file.close()
        return name

    def show(self, objects, size, options="", camera=None, spp=64):
        objects = [camera or parallel_camera(), GRAPH_OUT_OF_SIGHT, *objects]
        return self.shoot(objects, size, spp, 0, f"--sampler plain {options}", sky=WHITE_SKY)

    def texture_bytes(self):
        return json.loads(self.angara("info scene.json --json").stdout)["memory"]["textures"]


class Storage(Textures):
    def test_a_texture_takes_the_smallest_format_that_loses_nothing(self):
        rgba = np.random.default_rng(1).integers(1, 256, (8, 8, 4)) / 255
        grey, halves = rgba[..., :1], rgba.astype(np.float16)
        cases = [
            ("png", oiio.UINT8, grey, 1),
            ("png", oiio.UINT8, rgba[..., [0, 0, 0]], 1),
            ("png", oiio.UINT8, rgba[..., [0, 3]], 2),
            ("png", oiio.UINT8, rgba[..., [0, 0, 0, 3]], 2),
            ("png", oiio.UINT8, rgba, 4),
            ("png", oiio.UINT16, grey, 2),
            ("png", oiio.UINT16, rgba[..., [0, 3]], 4),
            ("png", oiio.UINT16, rgba[..., :3], 8),
            ("exr", oiio.HALF, halves[..., :1], 2),
            ("exr", oiio.HALF, halves[..., :3], 8),
            ("exr", oiio.FLOAT, grey, 4),
            ("exr", oiio.FLOAT, rgba[..., :3], 16),
        ]
        for extension, kind, texels, size in cases:
            with self.subTest(f"{kind} {texels.shape}"):
                texture = data(self.write_texels(f"texels.{extension}", texels, kind), filter="nearest")
                sides = [wall(unlit(texture), at=(-1, 0, 0)), wall(unlit(texture | {"part": "a"}), at=(1, 0, 0))]
                shown = self.shoot([parallel_camera(), *sides], (16, 8), 1)
                channels = texels.shape[2]
                self.assert_close(shown[:, :8], texels[..., : 3 if channels > 2 else 1], 2e-5)
                self.assert_close(shown[:, 8:], texels[..., -1:] if channels % 2 == 0 else 1, 2e-5)
                assert self.texture_bytes() == 64 * size

    def test_srgb_is_decoded_before_or_after_filtering_at_any_size(self):
        ramp = np.linspace(0, 1, 1001)
        decoded_after = np.where(ramp < 0.04045, ramp / 12.92, ((ramp + 0.055) / 1.055) ** 2.4).mean()
        for size, kind, alpha in [
            (2, oiio.UINT8, []),
            (32, oiio.UINT8, []),
            (2, oiio.UINT16, []),
            (2, oiio.UINT8, [0.4]),
        ]:
            texels = np.dstack([stripes(size, 2)] + [np.full((size, size), value) for value in alpha])
            for keys, mean in [({}, 0.5), ({"decode_first": False}, decoded_after)]:
                color = {"texture": self.write_texels("stripes.png", texels, kind)} | keys
                self.assert_mean(self.shoot([parallel_camera(), wall(unlit(color))], 8), mean)


class Tiles(Textures):
    def setUp(self):
        super().setUp()
        (self.folder / "maps").mkdir()
        for number, color in COLORS.items():
            self.write_texels(f"maps/skin.{number}.png", np.full((number % 10, 2, 3), color))

    def show_tiles(self, material):
        return self.show([wall(material, [3, 2])], (3, 2))

    def test_each_unit_square_shows_its_tile_in_an_input_and_in_a_graph(self):
        self.assert_close(self.show_tiles(matte(data("maps/skin.<UDIM>.png", **SPAN))), PICTURE, 0.01)
        graph = node("texture", **data("D:\\job\\Skin.<udim>.PNG", **SPAN))
        self.assert_close(self.show_tiles(matte(graph)), PICTURE, 0.01)

    def test_a_tile_stands_upright_and_is_clamped_at_its_edges(self):
        texels = np.array([[0.2, 0.4], [0.6, 0.8]])
        self.write_texels("one.1024.png", texels)
        shown = self.show([wall(matte(data("one.<UDIM>.png", uv_offset=[3, -2])))], 4)
        weights = np.array([[1, 0], [0.75, 0.25], [0.25, 0.75], [0, 1]])
        self.assert_close(shown[..., 0], weights @ texels @ weights.T, 0.01)

    def test_tiles_decide_an_opacity(self):
        shown = self.show_tiles(matte(0) | {"opacity": data("maps/skin.<UDIM>.png", **SPAN), "alpha_mode": "mask"})
        self.assert_close(shown[..., 0], np.array(PICTURE)[..., 0] < 0.5)

    def test_a_bump_has_one_slope_on_tiles_of_any_size(self):
        for number, size in ((1001, 64), (1002, 16)):
            self.write_texels(f"ramp.{number}.exr", np.tile((np.arange(size) + 0.5) / size, (size, 1)), oiio.FLOAT)
        bump = {"texture": "ramp.<UDIM>.exr", "part": "bump", "factor": 50, "uv_scale": [2, 1]}
        sun = {"light": {"type": "sun", "intensity": np.pi}, "position": [-3, 0, 4], "look_at": [0, 0, 0]}
        objects = [parallel_camera(1), GRAPH_OUT_OF_SIGHT, sun, wall(matte(1) | {"normal": bump}, [2, 1])]
        shown = self.shoot(objects, (6, 3), 4, 0)
        self.assert_close(shown[1, [1, 4]], np.dot([-0.5, 1], [-0.6, 0.8]) / np.hypot(0.5, 1), 0.002)

    def test_an_archive_holds_the_tiles(self):
        direct = self.show_tiles(matte(data("maps/skin.<UDIM>.png", **SPAN)))
        self.angara("pack scene.json -o scene.angara")
        for file in (self.folder / "maps").iterdir():
            file.unlink()
        self.angara("pack scene.angara -o again.angara")
        self.angara("render again.angara -o out.exr --size 3x2 --spp 64 --max-bounces 0 --filter box --sampler plain")
        self.assert_same_bits(self.pixels("out.exr")[..., :3], direct)

    def test_a_set_without_any_tile_gets_a_warning(self):
        self.write_scene([parallel_camera(), wall(matte(data("none.<UDIM>.png")))])
        assert 'texture "none.<UDIM>.png" is missing' in self.angara("info scene.json").stderr

    def test_a_displacement_reads_a_tile_up_to_its_outer_edges(self):
        height = data("maps/skin.<UDIM>.png", uv_offset=[0, -1])
        self.write_scene([{"shape": {"type": "plane"}, "displacement": {"height": height, "midlevel": 0}}])
        bounds = json.loads(self.angara("info scene.json --json").stdout)["bounds"]
        assert [corner[1] for corner in bounds.values()] == pytest.approx([0.4, 0.4])


class MipMaps(Textures):
    def noise(self, material, options="--mip-maps", **show):
        """Of stripes that are far finer than a pixel, when each pixel takes one sample."""
        white = self.show([wall(matte(1))], 8, spp=1, **show)
        return self.show([wall(material)], 8, options, spp=1, **show) / white

    def test_detail_finer_than_a_pixel_becomes_its_mean_in_linear_light(self):
        name = self.write_texels("stripes.png", stripes(256, 4))
        assert self.noise(matte({"texture": name}), "").std() > 0.3
        perspective = {"camera": {"fov": 20}, "position": [0, 0, 5]}
        self.assert_close(self.noise(matte({"texture": name}), camera=perspective), 0.5, 0.005)
        self.assert_close(self.noise(matte(node("texture", texture=name))), 0.5, 0.005)

    def test_the_level_is_the_one_whose_texels_are_half_a_pixel_wide(self):
        for period, is_grey in ((16, True), (32, False)):
            name = self.write_texels("stripes.png", stripes(256, period))
            assert (self.noise(matte(data(name))).std() < 0.01) == is_grey
            twice = node("texture", **data(name), uv=node("multiply", a=node("uv"), b=2))
            assert self.noise(matte(twice)).std() < 0.01

    def test_levels_keep_the_mean_of_an_odd_size(self):
        texels = np.random.default_rng(2).random((37, 11, 3)) ** 3
        name = self.write_texels("odd.exr", texels, oiio.FLOAT)
        self.assert_close(self.noise(matte(data(name, uv_scale=1000))), texels.mean(axis=(0, 1)))

    def test_opacity_and_emission_have_none(self):
        texture = data(self.write_texels("stripes.png", stripes(256, 4)))
        for material in (matte(0) | {"emission": texture}, matte(0) | {"opacity": texture}, unlit(texture)):
            self.assert_same_bits(self.show([wall(material)], 8, "--mip-maps"), self.show([wall(material)], 8))

    def test_the_colour_of_what_is_cut_away_stays_out_of_the_mean(self):
        alpha = stripes(256, 4)
        texture = data(self.write_texels("leaves.png", np.dstack([0.8 * alpha, alpha])))
        leaves = matte(texture) | {"opacity": texture | {"part": "a"}}
        self.assert_mean(self.show([wall(leaves)], 8, "--mip-maps"), 0.5 * 0.8 + 0.5)


class Budget(Textures):
    """Each texture has 64 KiB at level 0, and stripes that level 1 lacks."""

    def setUp(self):
        super().setUp()
        self.names = [self.write_texels(f"{i}.png", stripes(256, 2) * (1 - 0.2 * i)) for i in range(3)]

    def walls(self, *places):
        return [wall(matte(data(name)), at=at) for name, at in zip(self.names, places, strict=False)]

    def contrast(self, objects, x, options):
        """Where the camera magnifies the wall at that x, as a part of a far larger frame."""
        camera = {"camera": {"fov": 90}, "position": [0, 0, 2]}
        self.write_scene([camera, *objects], sky=WHITE_SKY)
        self.angara(f"render scene.json -o out.exr --size 8192x8192 --crop {x},4096,32,1 --spp 16 {options}")
        return np.ptp(self.pixels("out.exr")[..., 0])

    def test_the_nearest_texture_in_the_whole_frame_keeps_its_levels_whatever_the_crop(self):
        objects = self.walls((-1, 0, 0), (1, 0, -1), (0, 0, 3))
        assert self.contrast(objects, 5000, "--texture-budget 192K") > 0.4
        assert self.contrast(objects, 3000, "--texture-budget 100K") > 0.4
        assert self.contrast(objects, 5000, "--texture-budget 100K") < 0.1
        assert self.contrast(objects, 5000, "--texture-budget 140K") > 0.4

    def test_the_textures_stay_within_any_budget_and_use_a_fair_share_of_it(self):
        for mip_maps in (False, True):
            for budget in (192, 5000, 70_000, 190_000):
                settings = {"texture_budget": budget, "mip_maps": mip_maps}
                self.write_scene([parallel_camera(), *self.walls((0, 0, 0), (0, 0, -1), (9, 0, 0))], render=settings)
                assert budget / 4 <= self.texture_bytes() <= budget

    def test_a_budget_that_an_opacity_exceeds_is_refused_with_the_least(self):
        self.write_scene([parallel_camera(), wall(matte(data(self.names[0])) | {"opacity": data(self.names[1])})])
        render = "render scene.json -o out.exr --size 4x4 --spp 1 --texture-budget"
        assert f"--texture-budget {65536 + 64}" in self.angara(f"{render} 64K", 2).stderr
        self.angara(f"{render} {65536 + 64}")

    def test_a_scene_that_does_not_fit_a_device_is_refused_with_a_budget_that_does(self):
        self.write_scene([parallel_camera(), wall(matte(data(self.write_texels("large.png", stripes(2048, 2)))))])
        render = "render scene.json -o out.exr --size 4x4 --spp 1 --memory-limit 2M"
        self.angara(f"{render} {re.findall(r'--texture-budget [0-9]+', self.angara(render, 3).stderr)[0]}")

    def test_a_checkpoint_is_not_resumed_with_another_budget(self):
        self.write_scene([parallel_camera(), *self.walls((0, 0, 0))])
        render = "render scene.json -o out.exr --size 4x4 --checkpoint work.film"
        self.angara(f"{render} --spp 1 --texture-budget 20K")
        assert "--texture-budget" in self.angara(f"{render} --spp 2 --resume --texture-budget 2K", 2).stderr
        self.angara(f"{render} --spp 2 --resume --texture-budget 20K")

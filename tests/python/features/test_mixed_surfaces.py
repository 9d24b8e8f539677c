"""Surfaces that are mixed, added, transparent, or differ by the kind of ray."""

import numpy as np
from harness import Pixels
from studio import (
    WHITE,
    WHITE_SKY,
    Item,
    SceneTest,
    ball,
    glass,
    lamp,
    node,
    parallel_camera,
    probe,
    slab,
    sun,
    unlit,
    wall,
)

TINT = [0.9, 0.5, 0.2]
CLEAR = node("transparent")
GLASS = node("principled", base_color=1, roughness=0, transmission=1, ior=1.5)


def matte(color: object) -> Item:
    return node("principled", base_color=color, specular=0)


def mix(a: Item, b: Item, factor: object) -> Item:
    return node("mix_surface", a=a, b=b, factor=factor)


def ray_is(kind: str) -> Item:
    return node("light_path", output=kind)


class Mixed(SceneTest):
    def seen(self, surface: Item) -> Pixels:
        return self.shoot([parallel_camera(), wall({"surface": surface})], sky=WHITE_SKY)

    def test_a_mix_is_the_weighted_mean_with_little_noise(self) -> None:
        mirror = node("principled", base_color=1, metallic=1, roughness=0)
        picture = self.seen(mix(matte([1, 0, 0]), mix(matte([0, 0, 1]), mirror, 0.5), 0.4))
        self.assert_close(picture, np.broadcast_to([0.8, 0.2, 0.4], (4, 4, 3)), 0.01)

    def test_its_factor_may_vary_and_is_clamped(self) -> None:
        across = node("dot", a=node("position", space="world"), b=[2, 0, 0])
        self.assert_close(self.seen(mix(matte(0), matte(1), across))[..., 0], [[0, 0, 0.5, 1]] * 4, 0.03)

    def test_added_surfaces_add_their_light(self) -> None:
        both = node("add_surface", a=matte([0.8, 0.5, 0]), b=matte([0.8, 0, 0.25]))
        self.assert_mean(self.seen(both), [1.6, 0.5, 0.25])
        self.assert_mean(
            self.seen(mix(both, node("emission", color=[0, 1, 0], strength=2), 0.25)), [1.2, 0.875, 0.1875]
        )

    def test_the_bits_are_the_same_for_any_workers(self) -> None:
        surface = mix(mix(matte([1, 0, 0]), GLASS, node("noise", scale=3)), node("transparent", color=TINT), 0.3)
        objects = [
            parallel_camera(3),
            ball({"surface": surface, "interior": {}}),
            wall(WHITE, 6, (0, 0, -1)),
            sun([1, 1, 1]),
        ]
        one = self.shoot(objects, size=16, spp=32, sky=WHITE_SKY)
        self.assert_same_bits(self.shoot(objects, size=16, spp=32, options="--device 0,0", sky=WHITE_SKY), one)


class Transparent(SceneTest):
    def behind(self, material: Item, light: list[Item], **scene: object) -> Pixels:
        """A white wall behind a wide screen, which the camera has at its back."""
        return self.shoot([probe(0.5), wall(material, 2000, (0, 0, 1)), wall(WHITE, 0.01), *light], bounces=0, **scene)

    def test_a_tint_colours_the_view_and_every_kind_of_light_once(self) -> None:
        screen = {"surface": mix(matte(0), node("transparent", color=TINT), 0.5)}
        expected = np.array(TINT) / 2
        self.assert_mean(self.shoot([probe(), wall(screen)], bounces=0, sky=WHITE_SKY), expected)
        self.assert_mean(self.behind(screen, [], sky=WHITE_SKY), expected)
        self.assert_mean(self.behind(screen, [sun([0, 0, 1])]), expected)
        panel = lamp("rectangle", (0, 0, 2), size=[3, 3])
        open_view = self.behind({"opacity": 0}, [panel]).mean(axis=(0, 1))
        self.assert_mean(self.behind(screen, [panel]), expected * open_view)

    def test_a_glow_may_be_added_to_a_clear_view(self) -> None:
        hologram = {"surface": node("add_surface", a=CLEAR, b=node("emission", color=[0, 0.5, 2]))}
        self.assert_mean(self.shoot([probe(), wall(hologram)], sky=WHITE_SKY), [1, 1.5, 3])

    def test_an_emitter_may_hide_from_the_camera(self) -> None:
        plain = {"base_color": 0, "specular": 0, "emission": 2, "double_sided": True}
        hidden = {"surface": mix(node("emission", strength=2), CLEAR, ray_is("camera")), "double_sided": True}
        expected = self.shoot([probe(0.5), wall(plain, 1, (0, 0, 1)), wall(WHITE)], bounces=0).mean(axis=(0, 1))
        self.assert_mean(self.shoot([probe(), wall(hidden, 1, (0, 0, 1)), wall(WHITE)], bounces=0), expected)

    def test_a_pane_that_shadow_rays_pass_is_glass_for_the_camera_and_is_not_sampled_as_glass_too(self) -> None:
        for color in (1, TINT):
            pane = {"surface": mix(GLASS, node("transparent", color=color), ray_is("shadow")), "interior": {}}
            with self.subTest(color):
                # Other glass in the scene has light samples followed.
                objects = [probe(0.5), slab(pane, 1, 1.1), slab(glass(1.5), -9, -8), wall(WHITE, 0.01), sun([0, 0, 1])]
                self.assert_mean(self.shoot(objects), np.square(color))
                # Two interfaces that each reflect 4%.
                view = self.shoot([probe(), slab(pane, 1, 1.1), wall({"unlit": True, "base_color": 1})], spp=1024)
                self.assert_mean(view, 0.96 / 1.04)

    def test_a_surface_may_bounce_another_colour_than_it_shows(self) -> None:
        shown = {"surface": matte(node("lerp", a=[1, 0, 0], b=[0.5, 0.5, 0.5], t=ray_is("diffuse")))}
        self.assert_mean(self.shoot([probe(), wall(shown)], sky=WHITE_SKY), [1, 0, 0])
        # A speck in front of it, which faces it, and sees it lit by the sun alone.
        speck = wall(WHITE, 0.002, (0, 0, 1)) | {"rotation": [-90, 0, 0]}
        camera = probe(0.5) | {"rotation": [180, 0, 0]}
        self.assert_mean(self.shoot([camera, speck, wall(shown, 2000), sun([0, 0, 1])], bounces=1), 0.5)

    def test_a_cut_out_in_a_tinted_sheet_is_in_no_aov(self) -> None:
        right = node("select", a=0, b=1, t=node("position", space="world"), threshold=0)
        sheet = wall({"surface": mix(node("transparent", color=TINT), CLEAR, right)}, at=(0, 0, 1))
        picture = self.shoot([parallel_camera(), sheet, wall(unlit(1))], 2, 4, options="--aov depth")
        self.assert_close(picture[0], [TINT, [1, 1, 1]])
        self.assert_close(self.pixels("out.exr")[0, :, self.spec("out.exr").channelindex("Z")], [4, 5])


class Depth(SceneTest):
    def test_it_counts_the_bounces_for_rays_and_light_samples_alike(self) -> None:
        glow = {"surface": node("emission", strength=node("add", a=ray_is("depth"), b=1))}
        self.assert_mean(self.shoot([probe(), wall(glow)], spp=1), 1)
        dome = ball(glow | {"double_sided": True}, 2, 8)
        self.assert_mean(self.shoot([probe(0.5), wall(WHITE, 0.01), dome]), 2)

    def test_a_surface_may_be_transparent_beyond_a_depth(self) -> None:
        def screen(depth: int) -> Item:
            deeper = node("select", a=0, b=1, t=ray_is("depth"), threshold=depth)
            return wall({"surface": mix(matte(0), CLEAR, deeper)}, 2000, (0, 0, 1))

        self.assert_mean(self.shoot([probe(), screen(0)], sky=WHITE_SKY), 0)
        for depth, expected in (0, 2), (1, 0):
            objects = [probe(0.5), screen(depth), wall(WHITE, 0.01), sun([0, 0, 1])]
            self.assert_mean(self.shoot(objects, sky=WHITE_SKY), expected)


class InSolids(SceneTest):
    def test_one_that_is_half_transparent_disappears_in_a_furnace(self) -> None:
        for surface in mix(GLASS, CLEAR, 0.5), mix(GLASS, CLEAR, node("geometry", output="backfacing")):
            solid = slab({"surface": surface, "interior": {}}, 0, 1)
            self.assert_mean(self.shoot([probe(), solid], sky=WHITE_SKY), 1)

    def test_a_transparent_one_holds_its_medium(self) -> None:
        for surface, passed in (CLEAR, 1), (node("transparent", color=TINT), np.square(TINT)):
            solid = slab({"surface": surface, "interior": {"absorption": 0.5}}, 1, 2)
            expected = passed * np.exp(-0.5)
            self.assert_mean(self.shoot([probe(), solid], sky=WHITE_SKY), expected)
            self.assert_mean(self.shoot([probe(0.5), solid, wall(WHITE, 0.01), sun([0, 0, 1])]), expected)

    def test_the_floor_of_a_pool_that_shadow_rays_pass_is_as_bright_as_in_cycles(self) -> None:
        water = node("principled", base_color=1, roughness=0, transmission=1, ior=4 / 3)
        # The surface reflects 1/49 of the view. The light is absorbed on its way down and up.
        for color, absorption in (1, 0), (TINT, 0), (1, 0.5):
            surface = mix(water, node("transparent", color=color), ray_is("shadow"))
            pool = slab({"surface": surface, "interior": {"absorption": absorption}}, -1, 1)
            picture = self.shoot([probe(), pool, wall(WHITE, 0.01), sun([0, 0, 1])], bounces=1)
            self.assert_mean(picture, np.multiply(color, 48 / 49 * np.exp(-2 * absorption)))

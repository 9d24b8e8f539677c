"""Known answers for light in volumes."""

import numpy as np
from grids import VolumeTest, box, cloud, grid, lumps
from studio import WHITE, WHITE_SKY, ball, glass, lamp, node, parallel_camera, probe, slab, smoke, sun, unlit, wall

# A probe down the Z axis passes through the centres of this column of 21 x 21 voxels.
SIDE, MIDDLE = 21, 10
SCREEN = wall(unlit(1), 9, (0, 0, -3))


def depth_of_column(values: np.ndarray) -> float:
    return 2 * values[MIDDLE, MIDDLE].mean()


class Extinction(VolumeTest):
    def test_a_grid_dims_what_lies_behind_by_the_sum_of_its_voxels(self) -> None:
        values = lumps(SIDE)
        picture = self.shoot([probe(), cloud(self.density(values), color=0), SCREEN], spp=1024)
        self.assert_mean(picture, np.exp(-depth_of_column(values)), 0.02)

    def test_between_voxels_the_density_is_interpolated_linearly(self) -> None:
        file = self.density(np.reshape([0.2, 1.0], (2, 1, 1)))
        picture = self.shoot([probe() | {"position": [0.25, 0, 5]}, cloud(file, color=0), SCREEN], spp=16384)
        self.assert_mean(picture, np.exp(-2 * 0.8), 0.02)

    def test_alpha_is_what_it_hides_of_a_transparent_background(self) -> None:
        values = lumps(SIDE)
        self.shoot([probe(), cloud(self.density(values))], spp=1024, options="--transparent")
        self.assert_close(self.alpha.mean(), 1 - np.exp(-depth_of_column(values)), 0.005)

    def test_it_casts_a_shadow_of_the_same_depth(self) -> None:
        values = lumps(SIDE)
        above = cloud(self.density(values)) | {"position": [0, 0, 3]}
        picture = self.shoot([probe(0.5), wall(WHITE), sun([0, 0, 1]), above], spp=1024, bounces=0)
        self.assert_mean(picture, np.exp(-depth_of_column(values)), 0.02)

    def test_the_absorption_colour_tints_views_and_shadows_as_blender_defines(self) -> None:
        color, tint = np.array([0.1, 0.2, 0.0]), np.array([0.0, 0.25, 0.81])
        expected = np.exp(-2 * (color + (1 - color) * (1 - np.sqrt(tint))))
        tinted = box(color=color.tolist(), absorption_color=tint.tolist())
        self.assert_mean(self.shoot([probe(), tinted, wall(unlit(1), 1e-2, (0, 0, -3))], spp=2048), expected, 0.02)
        objects = [probe(0.5), wall(WHITE), sun([0, 0, 1]), tinted | {"position": [0, 0, 3]}]
        self.assert_mean(self.shoot(objects, spp=4096, bounces=0), expected, 0.03)

    def test_volumes_smoke_and_fog_that_overlap_add_up(self) -> None:
        first, second = box(color=0, density=0.3), box(color=0, density=0.2) | {"position": [0.3, 0, 0.5]}
        fog = {"absorption": 0.1, "bounds": [[-9, -9, -2], [9, 9, 2]]}
        objects = [probe(), first, second, slab(smoke(absorption=0.5), -0.5, 0.5), SCREEN]
        self.assert_mean(self.shoot(objects, spp=1024, fog=fog), np.exp(-(0.6 + 0.4 + 0.5 + 0.3)), 0.02)

    def test_a_surface_within_it_is_dimmed_by_the_part_in_front_both_ways(self) -> None:
        objects = [probe(), box(color=0, density=0.5), wall(WHITE), sun([0, 0, 1])]
        self.assert_mean(self.shoot(objects, bounces=0), np.exp(-1))

    def test_a_scaled_instance_keeps_its_look_unless_its_density_is_for_the_worlds_metres(self) -> None:
        for space, depth in (("object", 1), ("world", 1.5)):
            pair = [box(1, color=0, density=0.5, space=space) | {"scale": s, "position": [0, 0, s]} for s in (1, 2)]
            self.assert_mean(self.shoot([probe(), *pair, SCREEN], spp=1024), np.exp(-depth), 0.02)

    def test_rays_that_it_is_hidden_from_pass(self) -> None:
        for hidden, depth in (("camera", 0.5), ("shadow", 0.5)):
            haze = box(color=0, density=0.5) | {"visibility": {hidden: False}}
            self.assert_mean(self.shoot([probe(), haze, wall(WHITE), sun([0, 0, 1])], bounces=0), np.exp(-depth))

    def test_a_grid_far_denser_than_tracking_resolves_is_simply_opaque(self) -> None:
        picture = self.shoot([parallel_camera(1), cloud(self.density(lumps()), color=0, density=1e30), SCREEN], spp=4)
        self.assert_close(picture, 0)


class Scattering(VolumeTest):
    def test_a_white_cloud_with_a_white_ball_in_it_disappears_under_a_uniform_sky(self) -> None:
        objects = [
            parallel_camera(),
            cloud(self.density(lumps()), color=1, density=3, anisotropy=0.5),
            ball(WHITE, 0.4),
        ]
        self.assert_mean(self.shoot(objects, sky=WHITE_SKY), 1)

    def test_so_does_one_that_scatters_each_colour_differently_and_absorbs_none(self) -> None:
        colors = np.random.default_rng(2).uniform(0.2, 1, (5, 5, 5, 3))
        file = self.write_grids(grid("density", lumps()), grid("tint", colors))
        mist = cloud(file, color=1, color_attribute="tint", absorption_color=1, density=2)
        self.assert_mean(self.shoot([parallel_camera(), mist], spp=1024, sky=WHITE_SKY), 1, 0.015)

    def test_a_constant_grid_equals_the_homogeneous_medium(self) -> None:
        color = np.array([0.9, 0.6, 0.3])
        medium = smoke(scattering=(2 * color).tolist(), absorption=(2 - 2 * color).tolist(), anisotropy=0.3)
        volume = {"color": color.tolist(), "density": 2, "anisotropy": 0.3}
        fillings = [slab(medium, -1, 1, 2), cloud(self.density(np.ones((64, 64, 64))), **volume), box(**volume)]
        solid, *volumes = (
            self.shoot([parallel_camera(1.6), sun([1, 2, 2]), filling], spp=2048, sky={"color": 0.2})
            for filling in fillings
        )
        for picture in volumes:
            self.assert_mean(picture, solid.mean(axis=(0, 1)), 0.02)

    def test_single_scattering_from_a_lamp_within_equals_the_integral(self) -> None:
        z, g = np.linspace(-2, 2, 4001), 0.5
        distance = np.hypot(1, z - 1)
        phase = (1 - g * g) / (4 * np.pi * (1 + g * g - 2 * g * (z - 1) / distance) ** 1.5)
        expected = 4 * np.mean(0.8 * 0.5 * phase * np.exp(-0.5 * (2 - z + distance)) / distance**2)
        objects = [probe(), lamp("point", [1, 0, 1]), box(4, color=0.8, density=0.5, anisotropy=g)]
        self.assert_mean(self.shoot(objects, spp=1024, bounces=0), expected)

    def test_sunlight_through_a_pane_is_dimmed_by_volumes_on_both_of_its_sides(self) -> None:
        room = [probe(0.2), wall(WHITE), sun([0, 0, 1], angle=0.1), slab(glass(1.5), 1.9, 2.1)]
        clear = self.shoot(room, spp=512, bounces=0, options="--clamp-indirect 1e9")
        values = lumps(SIDE)
        dimmed = self.shoot([*room, cloud(self.density(values), density=0.5) | {"position": [0, 0, 2]}], 4, 512, 0)
        self.assert_mean(dimmed, clear.mean() * np.exp(-0.5 * depth_of_column(values)), 0.03)

    def test_guiding_keeps_the_mean_of_a_floor_under_a_glowing_cloud(self) -> None:
        above = cloud(self.density(lumps(6)), density=2, emission_strength=0.3) | {"position": [0, 0, 2]}
        objects = [parallel_camera(2, 0.5), wall(WHITE, 9), sun([1, 0, 1]), above]
        # Learning begins once the whole frame has had 16 million paths, whatever the crop.
        plain, guided = (
            self.shoot(objects, 730, 96, 2, f"--crop 350,350,24,24 --sampler {name}") for name in ("plain", "learned")
        )
        self.assertFalse(np.array_equal(plain, guided))
        self.assert_mean(guided, plain.mean(axis=(0, 1)), 0.015)


class Emission(VolumeTest):
    def test_it_adds_up_along_the_ray_and_is_absorbed_on_the_way(self) -> None:
        glow = box(color=0, density=0.7, emission_strength=2, emission_color=[1, 0.5, 0.25])
        self.assert_mean(self.shoot([probe(), glow]), np.array([2, 1, 0.5]) * (1 - np.exp(-1.4)) / 0.7)

    def test_fog_dims_it_and_it_hides_nothing(self) -> None:
        fog = {"absorption": 0.5, "bounds": [[-9, -9, -1], [9, 9, 2]]}
        picture = self.shoot([probe(), box(density=0, emission_strength=1)], fog=fog)
        self.assert_mean(picture, 2 * (np.exp(-0.5) - np.exp(-1.5)))
        self.assert_mean(self.shoot([probe(), box(density=0, emission_strength=1)], options="--transparent"), 2)
        self.assert_close(self.alpha, 0)

    def test_a_wall_within_a_thick_glow_is_as_bright_as_the_glow(self) -> None:
        objects = [probe(0.05), box(20, color=0, density=2, emission_strength=6), wall(WHITE)]
        self.assert_mean(self.shoot(objects), 3, 0.02)

    def test_fire_has_the_luminance_of_the_fourth_power_of_each_voxels_temperature(self) -> None:
        file = self.write_grids(grid("temperature", np.reshape([1, 3, 2, 2], (1, 1, 4))))
        fire = cloud(file, density=0, density_attribute="", blackbody_intensity=0.5, temperature=1500)
        expected = 2 * np.mean(0.5 * 5.670373e-14 / np.pi * (1500.0 * np.array([1, 3, 2, 2])) ** 4)
        red, green, blue = self.shoot([probe(), fire]).mean(axis=(0, 1))
        self.assertAlmostEqual((0.2126 * red + 0.7152 * green + 0.0722 * blue) / expected, 1, delta=0.01)
        self.assertTrue(red > green > blue)

    def test_it_lies_in_the_emission_pass_and_in_its_light_group(self) -> None:
        glows = [box(density=0, emission_strength=strength) for strength in (1, 2)]
        for glow, group in zip(glows, "ab", strict=True):
            glow["material"]["light_group"] = group
        self.layers("emission,light-groups", [probe(), *glows], spp=256)
        self.assert_mean(self.layer("emission"), 6, 1e-3)
        self.assert_mean(self.layer("light_a"), 2, 0.04)
        self.assert_mean(self.layer("light_b"), 4, 0.04)


class Graphs(VolumeTest):
    def test_a_graph_of_the_position_gives_the_density(self) -> None:
        z = node("separate_xyz", vector=node("coordinates", output="object"), output="z")
        ramp = box(color=0, density=node("math", operation="power", a=node("add", a=z, b=1), b=2), resolution=32)
        self.assert_mean(self.shoot([probe(), ramp | {"scale": 0.5}, SCREEN], spp=2048), np.exp(-8 / 3), 0.02)

    def test_a_graph_reads_grids_and_its_result_is_multiplied_by_the_density_grid(self) -> None:
        file = self.write_grids(grid("density", np.full((9, 9, 30), 0.5)), grid("flame", np.full((9, 9, 30), 3.0)))
        flame = node("attribute", name="flame", output="factor")
        objects = [probe(), cloud(file, color=0, density=node("multiply", a=flame, b=0.2), resolution=1), SCREEN]
        self.assert_mean(self.shoot(objects, spp=1024), np.exp(-0.6), 0.015)
        self.assert_mean(self.shoot([probe(), cloud(file, density=0, emission_strength=flame, resolution=1)]), 6)

    def test_instances_differ_where_a_graph_reads_the_world_or_their_attributes(self) -> None:
        x = node("separate_xyz", vector=node("geometry", output="position"), output="x")
        strength = node("add", a=x, b=node("attribute", name="extra", output="factor"))
        glow = box(density=0, emission_strength=strength, resolution=4)
        pair = [glow | {"position": [x, 0, 0], "attributes": {"extra": extra}} for x, extra in ((-1, 5), (1, 2))]
        picture = self.shoot([parallel_camera(), *pair], (2, 1), 64)
        self.assert_close(picture[0, :, 0], [8, 6], 0.03)

    def test_what_cannot_be_rendered_is_named_in_a_warning(self) -> None:
        cases = {
            "its light_path node gives a constant": box(density=node("light_path"), resolution=1),
            'no grid "smoke"': cloud(self.density(lumps()), density_attribute="smoke"),
            'no grid "Cd"': cloud("cloud.vdb", color_attribute="Cd"),
            'no grid "temperature", so its whole box glows': cloud("cloud.vdb", blackbody_intensity=1),
            "does not fill mesh": ball({"volume": {}}),
        }
        for warning, item in cases.items():
            self.write_scene([item])
            self.assertIn(warning, self.angara("info scene.json").stderr)

    def test_too_many_points_are_refused_before_a_graph_runs(self) -> None:
        self.write_scene([box(density=node("noise_texture"), resolution=1000)])
        self.assertIn("lower the resolution", self.angara("info scene.json", status=2).stderr)

"""Volumes in the AOVs, and the same bits."""

import numpy as np
from grids import VolumeTest, box, cloud, lumps, puff
from layers import named
from studio import WHITE, WHITE_SKY, ball, parallel_camera, probe, sun, wall


class Planes(VolumeTest):
    def test_depth_and_ids_are_those_of_where_it_is_half_opaque(self) -> None:
        thick = named("thick", cloud(self.density(np.ones((16, 16, 16))), density=2)) | {"position": [-1, 0, 0]}
        thin = named("thin", box(density=0.3)) | {"position": [1.1, 0, 0]}
        objects = [parallel_camera(), thick, thin, named("wall", wall(WHITE, 9, (0, 0, -2)))]
        depth = self.layers("depth,object-id", objects, size=(2, 1))["Z"]
        self.assert_close(depth, [[4 + np.log(2) / 2, 7]], 1e-3)
        self.assertEqual(self.names_in("object-id").tolist(), [["/thick", "/wall"]])

    def test_surface_aovs_and_cryptomatte_cover_as_much_as_it_hides(self) -> None:
        color = [0.8, 0.4, 0.2]
        self.layers("opacity,albedo,normal,cryptomatte", [probe(), box(density=0.5, color=color)], spp=64)
        share = 1 - np.exp(-1)
        self.assert_close(self.channels["opacity.Y"].mean(), share, 0.02)
        self.assert_close(self.layer("albedo").mean(axis=(0, 1)), share * np.array(color), 0.02)
        self.assert_close(self.layer("normal", "XYZ").mean(axis=(0, 1)), [0, 0, share], 0.02)
        self.assert_close(self.channels["CryptoObject00.G"].mean(), share, 0.02)

    def test_a_shadow_catcher_holds_its_shadow(self) -> None:
        objects = [probe(0.5), wall(WHITE | {"shadow_catcher": True}), sun([0, 0, 1]), box() | {"position": [0, 0, 3]}]
        self.shoot(objects, options="--transparent")
        self.assert_close(self.alpha.mean(), 1 - np.exp(-2), 0.01)

    def test_the_denoiser_brings_a_cloud_closer_to_its_converged_picture(self) -> None:
        objects = [parallel_camera(), sun([1, 1, 1]), cloud(self.density(puff()), density=8, color=0.9)]
        noisy, denoised, truth = (
            self.shoot(objects, 32, spp, 4, options, sky={"color": 0.2})
            for spp, options in ((8, ""), (8, "--denoise"), (256, "--seed 1"))
        )
        self.assertLess(np.mean((denoised - truth) ** 2), 0.4 * np.mean((noisy - truth) ** 2))
        self.assert_mean(denoised, truth.mean(axis=(0, 1)), 0.02)


class SameBits(VolumeTest):
    def test_two_workers_a_crop_and_an_archive_change_nothing(self) -> None:
        tinted = cloud(self.density(lumps()), density=2, absorption_color=[0, 0.5, 0.9], emission_strength=0.1)
        objects = [
            parallel_camera(3),
            sun([1, 1, 1]),
            ball(WHITE, 0.5, 8),
            tinted,
            tinted | {"position": [0.7, 0, 0.2]},
        ]

        def picture(options: str = "") -> np.ndarray:
            return self.shoot(objects, 8, 8, 6, options, sky=WHITE_SKY)

        whole = picture()
        self.assert_same_bits(picture("--crop 2,3,4,2"), whole[3:5, 2:6])
        self.angara("pack scene.json -o scene.angara")
        self.angara("render scene.angara -o packed.exr --size 8x8 --spp 8 --max-bounces 6 --filter box")
        self.assert_same_bits(self.pixels("packed.exr")[..., :3], whole)
        self.environment["POCL_DEVICES"] = "pthread pthread"
        self.assert_same_bits(picture(), whole)

    def test_a_checkpoint_is_refused_once_a_voxel_has_changed(self) -> None:
        values = lumps()
        objects = [parallel_camera(), cloud(self.density(values))]
        self.shoot(objects, spp=1, options="--checkpoint job.film", sky=WHITE_SKY)
        values[3, 4, 5] += 1
        self.density(values)
        resume = "render scene.json -o out.exr --size 4x4 --spp 2 --max-bounces 1000 --filter box --checkpoint job.film"
        self.assertIn("scene", self.angara(f"{resume} --resume", status=2).stderr)

"""Each option of `angara render` has the effect that geometry, physics or a specification predicts."""

import json

import numpy as np
from harness import Gltf, ProgramTest, noisy_scene

WHITE = (1, 1, 1)
# Half a step of an 8-bit file, and a little for rounding.
ONE_CODE = 0.6 / 255


def srgb(linear: float) -> float:
    """IEC 61966-2-1, above its linear toe."""
    return float(1.055 * linear ** (1 / 2.4) - 0.055)


class ImageOptions(ProgramTest):
    def test_a_wider_image_keeps_the_vertical_field_of_view(self) -> None:
        self.write(Gltf().camera(aspectRatio=1).wall(x=(-0.5, 1.5), y=(0, 0.5), emission=WHITE))
        expected = np.zeros((16, 32))
        expected[4:8, 12:28] = 1
        self.assert_close(self.render("--size 32x16")[..., 0], expected)

    def test_without_a_size_the_image_has_the_cameras_aspect(self) -> None:
        self.write(Gltf().camera(aspectRatio=0.05).wall(emission=WHITE))
        self.angara("render scene.gltf -o out.exr --spp 1")
        self.assertEqual(self.pixels("out.exr").shape, (720, 36, 4))

    def test_a_crop_holds_the_whole_frames_pixels_in_its_data_window(self) -> None:
        self.write(noisy_scene())
        whole = self.render()
        self.assert_same_bits(self.render("--crop 3,5,8,4"), whole[5:9, 3:11])
        spec = self.spec("out.exr")
        self.assertEqual((spec.x, spec.y, spec.full_width, spec.full_height), (3, 5, 16, 16))

    def test_one_render_fills_every_format_and_exposure_spares_the_linear_ones(self) -> None:
        self.write(Gltf().camera().wall(emission=(0.1, 0.2, 0.4)))
        linear = self.render("-o a.pfm -o a.png -o a.jpg --tonemap srgb --exposure 1")
        self.assert_close(linear, (0.1, 0.2, 0.4, 1))
        self.assert_close(np.frombuffer((self.folder / "a.pfm").read_bytes()[-12:], "<f4"), (0.1, 0.2, 0.4))
        encoded = [srgb(0.2), srgb(0.4), srgb(0.8)]
        self.assert_close(self.pixels("a.png"), encoded, ONE_CODE)
        self.assert_close(self.pixels("a.jpg"), encoded, 2.5 / 255)
        self.assertEqual(self.files(), {"scene.gltf", "out.exr", "a.pfm", "a.png", "a.jpg"})

    def test_the_default_tone_mapping_is_khronos_neutral(self) -> None:
        # Below its highlights, that curve only takes away the 4% that a dielectric reflects.
        self.write(Gltf().camera().wall(emission=(0.2, 0.4, 0.6)))
        self.render("-o a.png")
        neutral = self.pixels("a.png")
        self.assert_close(neutral, [srgb(0.16), srgb(0.36), srgb(0.56)], ONE_CODE)
        for name in ("agx", "aces"):
            self.render(f"-o a.png --tonemap {name}")
            self.assertGreater(np.abs(self.pixels("a.png") - neutral).max(), 0.02)

    def test_an_exr_has_the_chosen_encoding_and_says_how_it_was_made(self) -> None:
        self.write(Gltf().camera().wall(emission=(0.1, 0.1, 0.1)))
        pixels = self.render("--half --compression piz --spp 3 --seed 4000000000 --device 0")
        self.assert_close(pixels[..., 0], np.float16(0.1), 0)
        spec = self.spec("out.exr")
        self.assertEqual(spec["compression"], "piz")
        self.assertEqual((spec["angara.samples"], spec["angara.seed"]), (3, "4000000000"))
        self.assertEqual(f"angara {spec['angara.version']}\n", self.angara("--version").stdout)
        self.assertIn(json.loads(self.angara("devices --json").stdout)["devices"][0]["name"], spec["angara.devices"])

    def test_a_hidden_sky_still_lights_and_a_background_takes_its_place(self) -> None:
        self.write(Gltf().camera().wall(x=(0, 9), albedo=0.5))
        self.assert_close(self.render("--env 1,1,1")[:, :8], 1)
        hidden = self.render("--env 1,1,1 --transparent --spp 64")
        self.assert_close(hidden[:, :8], 0)
        self.assert_close(hidden[:, 8:].mean(axis=(0, 1)), (0.5, 0.5, 0.5, 1), 0.01)
        for text, color in {"white": WHITE, "#3366cc": (0.2, 0.4, 0.8), "0,1,0.2": (0, 1, 0.2)}.items():
            self.render(f"--env 1,1,1 --background {text} -o a.png")
            self.assert_close(self.pixels("a.png")[:, :8], color, 1e-6)


class SamplingOptions(ProgramTest):
    def test_statistics_count_every_sample_and_ray(self) -> None:
        self.write(Gltf().camera().wall(x=(20, 21)))
        self.render("--size 10x6 --spp 7 --env 1,1,1 --stats stats.json")
        stats = self.json("stats.json")
        # Every ray meets the sky and ends there.
        self.assertEqual((stats["samples"], stats["rays"], stats["shadow_rays"]), (420, 420, 0))
        self.assertEqual(sum(worker["samples"] for worker in stats["workers"]), 420)
        seconds = stats["seconds"]
        self.assertLessEqual(seconds["load"] + seconds["compile"] + seconds["render"], seconds["total"])
        times = [row["seconds"] for row in max(stats["workers"], key=lambda worker: int(worker["samples"]))["queue"]]
        self.assertTrue(times)
        self.assertEqual(times, sorted(times, reverse=True))

    def test_a_time_limit_gives_the_image_of_the_samples_that_it_reached(self) -> None:
        self.write(noisy_scene())
        self.angara("render scene.gltf -o limited.exr --size 64x64 --filter box --time-limit 0.2")
        reached = self.spec("limited.exr")["angara.samples"]
        self.assertLess(reached, 2**20)
        self.assert_same_bits(self.render(f"--size 64x64 --spp {reached}"), self.pixels("limited.exr"))

    def test_the_sample_count_ends_a_render_before_a_distant_time_limit(self) -> None:
        self.write(noisy_scene())
        self.render("--spp 2 --time-limit 1e6")
        self.assertEqual(self.spec("out.exr")["angara.samples"], 2)

    def test_another_seed_changes_the_noise_and_not_the_mean(self) -> None:
        self.write(noisy_scene())
        first, second = (self.render(f"--seed {seed} --spp 64")[..., 0] for seed in (1, 2))
        self.assertGreater((first != second).mean(), 0.99)
        self.assert_close(first.mean() / second.mean(), 1, 0.03)

    def test_each_bounce_adds_a_term_of_the_geometric_series(self) -> None:
        self.write(Gltf().camera().room(albedo=0.5, emission=WHITE))
        for bounces, expected in {0: 1.5, 1: 1.75}.items():
            self.assert_close(self.render(f"--max-bounces {bounces} --spp 64")[..., 0].mean(), expected, 0.02)

    def test_a_clamp_scales_a_sample_and_keeps_its_hue(self) -> None:
        self.write(Gltf().camera().wall(x=(20, 21)))
        self.assert_close(self.render("--env 8,4,2 --clamp 2"), (2, 1, 0.5, 1))

    def test_only_the_box_filter_keeps_an_edge_within_its_pixel(self) -> None:
        self.write(Gltf().camera().wall(x=(0, 9), emission=WHITE))
        spill = {}
        for name in ("box", "gaussian", "blackman-harris"):
            row = self.render(f"--filter {name} --spp 64")[..., 0].mean(axis=0)
            self.assert_close(row[7] + row[8], 1, 0.02)
            spill[name] = row[7]
        self.assertEqual(spill.pop("box"), 0)
        self.assertGreater(min(spill.values()), 0.03)
        self.assertEqual(len(set(spill.values())), 2)


class CameraOptions(ProgramTest):
    def test_a_camera_is_chosen_by_name(self) -> None:
        self.write(Gltf().camera("near").camera("far", at=(0, 0, 1)).wall(x=(-1, 1), y=(-1, 1), emission=WHITE))
        self.assert_close(self.render()[..., 0].mean(), 1)
        self.assert_close(self.render("--camera far")[..., 0].mean(), 0.25)

    def test_a_camera_is_placed_with_negative_coordinates(self) -> None:
        # From behind, +X is on the left; two metres away, 90 degrees span four metres.
        self.write(Gltf().wall(x=(-1, 0), y=(-2, -1.5), emission=WHITE))
        expected = np.zeros((16, 16))
        expected[6:8, 4:8] = 1
        self.assert_close(self.render("--look-from -1,-2,-3 --look-at -1,-2,-1 --fov 90")[..., 0], expected)

    def test_a_lens_blurs_an_edge_by_its_circle_of_confusion(self) -> None:
        self.write(Gltf().camera().wall(x=(0, 9), emission=WHITE))
        # Half way to the focus the beam has half the lens's radius. What a circle has beyond a chord:
        chord = np.clip((np.arange(32) + 0.5 - 16) / 16 / 0.5, -1, 1)
        expected = 0.5 + (chord * np.sqrt(1 - chord**2) + np.arcsin(chord)) / np.pi
        blurred = self.render("--size 32x32 --spp 64 --aperture 1 --focus-distance 2")
        self.assert_close(blurred[..., 0].mean(axis=0), expected, 0.02)
        self.assert_close(self.render("--aperture 1")[..., 0], np.arange(16) >= 8)

    def test_a_bare_model_is_framed_and_lit(self) -> None:
        self.write(Gltf().room(albedo=1))
        pixels = self.render("--size 60x40 --transparent --spp 64")
        rows = np.flatnonzero(pixels[..., 3].any(axis=1))
        self.assertEqual((rows[0], rows[-1]), (2, 37))
        white = pixels[pixels[..., 3] == 1][:, 0]
        self.assertGreater(np.median(white), 0.4)
        self.assertLess(np.quantile(white, 0.9), 1)


class LightOptions(ProgramTest):
    def test_a_sky_map_is_scaled_and_turned_counter_clockwise(self) -> None:
        self.write(Gltf().camera().wall(x=(20, 21)))
        # Red around -Z, a quarter of the way across, and green around +X, in the centre.
        sky = np.zeros((8, 16, 3), dtype="<f4")
        sky[:, 2:6, 0] = sky[:, 6:10, 1] = 1
        (self.folder / "sky.pfm").write_bytes(b"PF\n16 8\n-1.0\n" + sky.tobytes())
        self.assert_close(self.render("--env sky.pfm --fov 10"), (1, 0, 0, 1))
        self.assert_close(self.render("--env sky.pfm --fov 10 --env-rotate 90 --env-strength 3"), (0, 3, 0, 1))

    def test_a_scene_with_its_own_light_gets_the_studio_only_on_request(self) -> None:
        self.write(Gltf().camera().wall(x=(0, 9), emission=WHITE))
        self.assert_close(self.render("--env-strength 2")[:, :8, 0], 0)
        self.assertIn("warning: the scene has no sky", self.log)
        self.assertGreater(self.render("--env studio")[:, :8, 0].min(), 0.1)

    def test_blenders_light_units_divide_a_lamp_by_683(self) -> None:
        self.write(Gltf().camera().wall(albedo=0.5).lamp((0, 0, 0), 683))
        for units, intensity in {"uniform": 683, "blender": 1}.items():
            pixels = self.render(f"--fov 1 --light-units {units}")
            self.assert_close(pixels[..., 0].mean() / intensity, 0.5 / np.pi, 1e-3)


class SceneFileSettings(ProgramTest):
    def test_options_win_over_a_scene_files_settings_and_leave_the_rest(self) -> None:
        settings = {"size": [6, 4], "spp": 3, "seed": 5, "exposure": 1, "tonemap": "srgb"}
        document = {"version": 1, "render": settings, "sky": {"color": [0.1, 0.1, 0.1]}}
        (self.folder / "scene.json").write_text(json.dumps(document))

        def summary(options: str) -> tuple[int, int, str]:
            self.angara(f"render scene.json -o out.exr -o out.png {options}")
            spec = self.spec("out.exr")
            return spec.width, spec["angara.samples"], spec["angara.seed"]

        self.assertEqual(summary(""), (6, 3, "5"))
        self.assert_close(self.pixels("out.png"), srgb(0.2), ONE_CODE)
        self.assertEqual(summary("--size 2x2 --seed 0 --exposure 0 --env-strength 3"), (2, 3, "0"))
        self.assert_close(self.pixels("out.png"), srgb(0.3), ONE_CODE)

"""Adaptive sampling, the memory limit and the benchmark command."""

import json

import numpy as np
from harness import Gltf, Pixels, ProgramTest, noisy_scene


def half_noisy_scene() -> Gltf:
    """On the left a matte wall, which a small lamp lights by way of the room. On the right a wall that only glows."""
    scene = Gltf().camera().wall(x=(0, 9), emission=(0.5, 0.5, 0.5)).wall(x=(-9, 0), albedo=0.8)
    scene.quad([(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)], albedo=0.9)
    return scene.lamp((0, 0, 0.8), 1)


class AdaptiveSampling(ProgramTest):
    def render_counted(self, options: str) -> tuple[Pixels, Pixels]:
        pixels = self.render(f"--aov sample-count --stats stats.json --max-bounces 2 {options}")
        counts = pixels[:, :, self.spec("out.exr").channelnames.index("sample-count.Y")]
        self.assertEqual(counts.sum(), self.json("stats.json")["samples"])
        return pixels[:, :, :3], counts

    def test_samples_go_where_the_noise_is(self) -> None:
        self.write(half_noisy_scene())
        _, counts = self.render_counted("--size 24x12 --spp 512 --noise-threshold 0.02")
        self.assertTrue((counts[:, 16:] == 32).all())
        self.assertGreater(counts[:, :10].mean(), 128)
        self.assertLessEqual(counts.max(), 512)

    def test_a_pixel_has_the_bits_of_a_uniform_render_with_its_count(self) -> None:
        self.write(half_noisy_scene())
        color, counts = self.render_counted("--size 24x12 --spp 200 --noise-threshold 0.03")
        self.assertGreater(len(np.unique(counts)), 1)
        for count in np.unique(counts):
            uniform, _ = self.render_counted(f"--size 24x12 --spp {count:.0f}")
            self.assert_same_bits(color[counts == count], uniform[counts == count])

    def test_the_noise_ends_near_the_threshold(self) -> None:
        self.write(half_noisy_scene())
        a, b = (self.render_counted(f"--size 24x24 --spp 4096 --noise-threshold 0.03 --seed {s}")[0] for s in (1, 2))
        noise = np.sqrt(((a - b) ** 2 / 2 / ((a + b) ** 2 / 4 + 0.01))[:, :10].mean())
        self.assertTrue(0.015 < noise < 0.04, noise)

    def test_rare_paths_do_not_come_out_dark(self) -> None:
        # A uniform sky is found only by chance, here by one ray in 80, through a slit in the wall behind the camera.
        scene = Gltf().camera().wall(albedo=1)
        for low, high in ((-1e4, -0.0275), (0.0275, 1e4)):
            scene.quad([(low, -1e4, 1), (high, -1e4, 1), (high, 1e4, 1), (low, 1e4, 1)])
        self.write(scene)
        color, counts = self.render_counted("--size 96x96 --fov 1 --env 9,9,9 --spp 128 --noise-threshold 0.3")
        self.assertLess(counts.min(), 128)
        form_factor = 0.0275 / np.hypot(0.0275, 2)
        self.assert_close(color.mean() / (9 * form_factor), 1, 0.04)

    def test_the_bits_do_not_depend_on_the_workers(self) -> None:
        self.write(half_noisy_scene())
        frame = "--size 48x32 --spp 128 --noise-threshold 0.05"
        color, counts = self.render_counted(f"{frame} --device 0")
        for fault in ("", "0:6"):
            self.plan_fault(fault)
            shared_color, shared_counts = self.render_counted(f"{frame} --device 0,0")
            self.assert_same_bits(shared_color, color)
            self.assert_same_bits(shared_counts, counts)

    def test_a_caught_shadow_is_noise_too(self) -> None:
        self.write(Gltf().quad([(-1, 0, 0), (1, 0, 0), (1, 1, 0), (-1, 1, 0)]))
        view = "--look-from 0,1,0.3 --look-at 0,0,0.29 --fov 5 --env 1,1,1 --ground shadow"
        _, counts = self.render_counted(f"{view} --size 8x8 --spp 256 --noise-threshold 0.02")
        self.assertTrue((counts == 256).all())

    def test_a_single_pixel_has_no_neighbours_to_stop_it(self) -> None:
        self.write(half_noisy_scene())
        self.assertEqual(self.render_counted("--size 1x1 --spp 70 --noise-threshold 0.5")[1].max(), 70)


class MemoryLimit(ProgramTest):
    def test_less_memory_gives_the_same_bits(self) -> None:
        self.write(noisy_scene())
        roomy = self.render("--size 32x32 --stats stats.json")
        self.assertGreater(self.json("stats.json")["workers"][0]["memory"], 600 << 10)
        self.assert_same_bits(self.render("--size 32x32 --stats stats.json --memory-limit 600K"), roomy)
        self.assertLessEqual(self.json("stats.json")["workers"][0]["memory"], 600 << 10)

    def test_a_scene_that_does_not_fit_is_refused_with_the_sizes(self) -> None:
        self.write(noisy_scene())
        self.assertIn("100.0 KiB", self.angara(self.render_arguments("--memory-limit 100K"), 3).stderr)


class Bench(ProgramTest):
    def test_a_closed_room_takes_two_rays_for_direct_light(self) -> None:
        self.write(noisy_scene())
        command = "bench scene.gltf scene.gltf --size 16x16 --spp 8 --max-bounces 0"
        figures = json.loads(self.angara(f"{command} --json").stdout)
        self.assertEqual(len(figures), 2)
        self.assertEqual(figures[0]["rays_per_sample"], {"all": 2, "shadow": 1})
        self.assertGreater(figures[0]["rays_per_second"]["shadow"], 0)
        self.assertIn("Msamples/s", self.angara(command).stdout)

    def test_the_cost_of_edits_needs_no_scene(self) -> None:
        rows = self.angara("bench --edits").stdout.splitlines()[1:]
        self.assertEqual(len(rows), 6)
        for row in rows:
            median, longest = (float(word) for word in row.split()[-2:])
            self.assertTrue(0 < median <= longest, row)

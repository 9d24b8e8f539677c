"""A frame that does not fit a device is refused before anything is uploaded, and one that fits is rendered."""

import re

import numpy as np
from harness import FAILING_OPENCL
from studio import WHITE, WHITE_SKY, Item, SceneTest, ball, parallel_camera, wall


class Refusal(SceneTest):
    def refusal(self, objects: list[Item], options: str, **scene: Item) -> str:
        self.write_scene([parallel_camera(), *objects], **scene)
        log = self.angara(f"render scene.json -o out.exr --size 8x8 --spp 1 --verbose 2 {options}", 3).stderr
        self.assertNotIn("uploaded", log)
        self.assertNotIn("out.exr", self.files())
        return log.splitlines()[-1]

    def test_the_error_gives_each_size_and_the_remedy_for_the_largest(self) -> None:
        image = self.write_image("large.png", np.full((512, 1024, 3), (0.2, 0.4, 0.6)))
        cases: list[tuple[list[Item], str, Item, str]] = [
            ([wall({"base_color": {"texture": image}})], "", WHITE_SKY, r"textures 2\.0 MiB.*--max-texture-size"),
            ([], "", {"map": image}, r"sky \d\.\d MiB.*smaller sky map"),
            ([ball(WHITE, segments=256)], "", WHITE_SKY, r"geometry \d+\.\d MiB.*fewer triangles"),
            ([], "--size 512x512", WHITE_SKY, r"film 9\.0 MiB.*--size.*--crop.*AOVs"),
        ]
        for objects, options, sky, expected in cases:
            with self.subTest(expected):
                error = self.refusal(objects, f"--memory-limit 1M {options}", sky=sky)
                self.assertRegex(error, r"^error: the scene needs .* device \d .* has 1\.0 MiB, at most .* one buffer")
                self.assertRegex(error, expected)

    def test_a_film_beyond_the_largest_buffer_is_refused_though_the_memory_would_do(self) -> None:
        # PoCL then has 1 GiB, and allows a quarter of it in one buffer.
        self.environment["POCL_MEMORY_LIMIT"] = "1"
        error = self.refusal([], "--device cpu --size 4096x4096")
        self.assertIn("at most 256.0 MiB in one buffer, where one for the film takes 512.0 MiB", error)

    def test_the_stated_need_is_enough_for_the_same_picture(self) -> None:
        objects = [ball(WHITE)]
        for options in ("", "--aov depth,normal,cryptomatte", "--noise-threshold 0.01 --spp 64"):
            with self.subTest(options):
                error = self.refusal(objects, f"--memory-limit 1K {options}", sky=WHITE_SKY)
                kibibytes = re.findall(r"needs ([\d.]+) KiB", error)[0]
                render = f"render scene.json --size 8x8 --spp 1 {options}"
                self.angara(f"{render} -o roomy.exr")
                self.angara(f"{render} -o tight.exr --memory-limit {int(1024 * (float(kibibytes) + 0.06))}")
                self.assert_same_bits(self.pixels("tight.exr"), self.pixels("roomy.exr"))

    def test_a_crop_of_a_frame_that_is_too_large_fits(self) -> None:
        crop = "--size 2048x2048 --crop 0,0,8,8 --memory-limit 1M"
        self.write_scene([parallel_camera()], sky=WHITE_SKY)
        self.angara(f"render scene.json -o out.exr --spp 1 {crop}")
        self.assert_close(self.pixels("out.exr"), 1)

    def test_the_scene_makes_way_for_the_denoiser(self) -> None:
        # The map takes 2 MiB and the denoiser 1.6.
        image = self.write_image("large.png", np.full((512, 1024, 3), (0.2, 0.4, 0.6)))
        self.write_scene([parallel_camera(), wall({"base_color": {"texture": image}})], sky=WHITE_SKY)
        render = "render scene.json --size 48x48 --spp 2 --denoise"
        self.angara(f"{render} -o roomy.exr")
        self.angara(f"{render} -o tight.exr --memory-limit 3M")
        self.assert_same_bits(self.pixels("tight.exr"), self.pixels("roomy.exr"))


class SmallBuffers(SceneTest):
    def check(self, objects: list[Item]) -> None:
        self.write_scene([parallel_camera(), *objects], sky=WHITE_SKY)
        render = "render scene.json --device cpu --size 32x32 --spp 2 --verbose 2"
        refusal = self.angara(f"{render} -o none.exr --memory-limit 1K", 3).stderr
        geometry = float(re.findall(r"geometry ([\d.]+) MiB", refusal)[0]) * 2**20
        self.angara(f"{render} -o whole.exr")

        self.environment["LD_PRELOAD"] = FAILING_OPENCL
        for buffers in (1.5, 3.8):
            self.environment["ANGARA_LARGEST_BUFFER"] = str(int(geometry / buffers))
            self.angara(f"{render} -o cut.exr")
            self.assert_same_bits(self.pixels("cut.exr"), self.pixels("whole.exr"))

        self.environment["ANGARA_LARGEST_BUFFER"] = str(int(geometry / 4.3))
        log = self.angara(f"{render} -o none.exr", 3).stderr
        self.assertRegex(log, r"in one buffer, where one for the geometry takes .*; try fewer triangles")
        self.assertNotIn("uploaded", log)

    def painted(self) -> Item:
        return {"base_color": {"texture": self.write_image("paint.png", np.random.default_rng(1).random((16, 16, 3)))}}

    def test_one_mesh_in_several_buffers_gives_the_same_bits(self) -> None:
        self.check([ball(self.painted(), segments=256)])

    def test_many_meshes_and_instances_in_several_buffers_give_the_same_bits(self) -> None:
        paint = self.painted()
        places = [[0.5 * x - 0.75, 0.5 * y - 0.75, 0] for x in range(4) for y in range(4)]
        # Each size is used twice, which makes instances.
        self.check([ball(paint, 0.24, 80 + 2 * (i // 2)) | {"position": at} for i, at in enumerate(places)])

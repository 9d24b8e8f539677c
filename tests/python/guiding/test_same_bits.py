"""What is learned does not depend on who learns it, or on what part of the frame they render."""

import numpy as np
from rooms import FIRST_LEARNED, GuidingTest, sky_through_a_window
from studio import WHITE

# A frame so large learns from sample 32 on.
LARGE = "render scene.json --size 1024x1024 --max-bounces 3"
CROP = "--crop 500,600,12,10"


class SameBits(GuidingTest):
    def setUp(self):
        super().setUp()
        objects, sky = sky_through_a_window()
        self.write_scene(objects, sky=sky)

    def picture(self, options):
        self.angara(f"{LARGE} -o out.exr {options}")
        return self.pixels("out.exr")

    def test_the_first_samples_are_the_plain_ones_and_later_ones_are_not(self):
        self.assert_same_bits(self.picture(f"{CROP} --spp 32"), self.picture(f"{CROP} --spp 32 --sampler plain"))
        learned, plain = (self.picture(f"{CROP} --spp 40 --sampler {sampler}") for sampler in ("learned", "plain"))
        self.assertFalse(np.array_equal(learned, plain))

    def test_a_clamped_picture_is_the_plain_one(self):
        learned, plain = (self.picture(f"{CROP} --spp 40 --clamp 2 --sampler {name}") for name in ("learned", "plain"))
        self.assert_same_bits(learned, plain)

    def test_crops_workers_memory_ranges_and_resuming(self):
        whole = self.picture(f"{CROP} --spp 48")
        self.assert_same_bits(self.picture("--crop 503,602,5,4 --spp 48 --memory-limit 16M"), whole[2:6, 3:8])

        # One of the workers is lost while they train.
        self.plan_fault("1:learn")
        self.assert_same_bits(self.picture(f"{CROP} --spp 48 --device 0,0,0"), whole)
        self.plan_fault("")

        self.angara(f"{LARGE} {CROP} --spp 48 --sample-range 0:36 --checkpoint a.film")
        self.angara(f"{LARGE} {CROP} --spp 48 --sample-range 37:47 --checkpoint b.film")
        self.angara("merge a.film b.film -o merged.exr")
        self.assert_same_bits(self.pixels("merged.exr"), whole)
        self.assert_same_bits(self.picture(f"{CROP} --spp 48 --checkpoint a.film --resume"), whole)

    def test_a_time_limit_ends_training_and_keeps_the_picture(self):
        # So large a frame trains on 75 million paths before sample 32.
        job = "render scene.json --size 16384x16384 --crop 8000,9000,4,4 --max-bounces 3 --checkpoint a.film --resume"
        self.angara(f"{job} --spp 32 -o before.exr")
        self.angara(f"{job} --spp 64 --time-limit 0.001 -o after.exr --stats stats.json")
        self.assertEqual(self.json("stats.json")["samples"], 0)
        self.assert_same_bits(self.pixels("after.exr"), self.pixels("before.exr"))

    def test_light_passes_add_up_to_the_picture(self):
        self.angara(f"{LARGE} {CROP} --spp 48 --aov direct,indirect,depth -o out.exr")
        channels = dict(zip(self.spec("out.exr").channelnames, np.moveaxis(self.pixels("out.exr"), 2, 0), strict=True))
        self.assert_close(channels["direct.R"] + channels["indirect.R"], channels["R"])
        self.assertGreater(channels["indirect.R"].mean(), 0)
        self.assertGreater(channels["Z"].min(), 1)

    def test_a_frame_without_light_or_without_surfaces_learns_nothing(self):
        camera = sky_through_a_window()[0][0]
        dark = [camera, {"shape": {"type": "sphere", "radius": 9}, "material": WHITE}]
        for objects, sky in ((dark, 0), ([camera], 0.5)):
            with self.subTest(sky):
                one = f"--sample-range {FIRST_LEARNED}:{FIRST_LEARNED}"
                self.assert_close(self.shoot(objects, 64, 2 * FIRST_LEARNED, 1, one, sky={"color": sky}), sky)

"""The hair BSDF in whole pictures, on surfaces that stand for sheets of strands."""

import numpy as np
from studio import WHITE_SKY, SceneTest, ball, parallel_camera, probe, sun, wall


class Hair(SceneTest):
    def test_a_ball_of_hair_that_absorbs_nothing_disappears_in_a_white_sky(self):
        self.assert_mean(self.shoot([parallel_camera(1), ball({"hair": 1})], sky=WHITE_SKY), 1)

    def test_a_sheet_of_opaque_strands_reflects_what_fresnel_says_of_a_cylinder(self):
        sine = (np.arange(1000) + 0.5) / 1000
        outer, inner = np.sqrt(1 - sine**2), np.sqrt(1.55**2 - sine**2)
        amplitudes = np.array([(c - inner) / (c + inner) for c in (outer, 1.55**2 * outer)])
        black = {"hair": 1, "hair_absorption": {"texture": self.write_image("white.png", [[1]]), "factor": 100}}
        shown = self.shoot([probe(), wall(black)], spp=4096, sky=WHITE_SKY)
        self.assert_mean(shown, np.mean(amplitudes**2), 0.02)

    def test_light_leaves_on_a_cone_around_strands_that_lie_along_u_unless_they_are_turned(self):
        smooth = {"hair": 1, "hair_roughness": 0.1}

        def brightness(towards, **inputs):
            return self.shoot([probe(), sun(towards), wall(smooth | inputs)], bounces=0).mean()

        assert brightness((0, 1, 0.3)) > 100 * brightness((1, 0, 0.3))
        turned = brightness((1, 0, 0.3), anisotropy_rotation=np.pi / 2)
        np.testing.assert_allclose(turned, brightness((0, 1, 0.3)), rtol=0.1)

    def test_the_albedo_pass_shows_the_colour_of_the_hair(self):
        self.write_scene([parallel_camera(), wall({"hair": 1, "hair_color": [0.6, 0.3, 0.1]})], sky=WHITE_SKY)
        self.angara("render scene.json -o out.exr --size 4x4 --spp 1 --aov albedo")
        channel = self.spec("out.exr").channelnames.index
        self.assert_close(self.pixels("out.exr")[1, 1, [channel(f"albedo.{c}") for c in "RGB"]], [0.6, 0.3, 0.1], 1e-3)

"""Variance times rays: the cost of a clean picture, measured without a clock."""

import numpy as np
from rooms import GuidingTest, ball_under_an_even_sky, everything, lamps_next_door, sky_through_a_window

SAMPLES = 64


class Efficiency(GuidingTest):
    def measure(self, scene, sampler):
        """The mean of two renders, the variance of each of its values, and the cost."""
        self.learned(scene, 1, f"--sampler {sampler} --seed 2")
        with_training = self.rays
        a, b = (self.learned(scene, SAMPLES, f"--sampler {sampler} --seed {seed}").astype(float) for seed in (1, 2))
        rays = (self.rays - with_training) / (SAMPLES - 1) / a[..., 0].size
        mean, variance = (a + b) / 2, (a - b) ** 2 / 4
        return mean, variance, 2 * SAMPLES * (variance / (mean**2 + 0.01)).mean() * rays

    def check(self, scene, most_plain, most_learned):
        """The limits are a fifth above the costs that were measured."""
        plain, plain_variance, plain_cost = self.measure(scene, "plain")
        learned, learned_variance, learned_cost = self.measure(scene, "learned")

        # Both give one picture, as a whole and in each of 16 blocks.
        def block_sums(values):
            return values.reshape(4, 16, 4, 16, 3).sum(axis=(1, 3))

        apart, variance = block_sums(learned - plain), block_sums(plain_variance + learned_variance)
        np.testing.assert_array_less(np.abs(apart), 4.5 * np.sqrt(variance) + 1e-4)
        np.testing.assert_array_less(np.abs(apart.sum(axis=(0, 1))), 4 * np.sqrt(variance.sum(axis=(0, 1))))
        self.assertLess(plain_cost, most_plain)
        self.assertLess(learned_cost, most_learned)

    def test_the_sky_through_a_window(self):
        self.check(sky_through_a_window, 325, 36)

    def test_lamps_next_door(self):
        self.check(lamps_next_door, 7.4, 2.2)

    def test_a_ball_under_an_even_sky(self):
        self.check(ball_under_an_even_sky, 0.042, 0.045)

    def test_glass_metal_and_several_lights(self):
        self.check(everything, 65, 10)

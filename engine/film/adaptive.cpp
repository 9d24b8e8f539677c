#include "film/adaptive.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include "shared/film.h"

namespace angara::engine {
namespace {

/// The two halves give one degree of freedom, so a pixel is judged by its neighbours within this distance.
constexpr int reach = 3;

int tent(int offset) { return reach + 1 - std::abs(offset); }

/// Its rounding does not depend on the threads.
template <typename Term>
double sum_of(std::size_t count, const Term& term) {
    const auto add = [&](const tbb::blocked_range<std::size_t>& range, double sum) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) sum += term(i);
        return sum;
    };
    return tbb::parallel_deterministic_reduce(tbb::blocked_range<std::size_t>{0, count, 4096}, 0.0, add, std::plus{});
}

/// Noise counts relative to a pixel's value, or to this where the pixel is darker: 0.1, and less in a dim frame.
float dark_level(const Film& film) {
    // Any fixed subset will do, and a prime stride meets no pattern of the pixel order.
    constexpr std::uint32_t stride = 7;
    const std::uint32_t count = (film.pixel_count() + stride - 1) / stride;
    const double sum = sum_of(count, [&](std::size_t k) {
        const std::size_t pixel = k * stride;
        return (film.sum(pixel, red_sum) + film.sum(pixel, green_sum) + film.sum(pixel, blue_sum)) /
               film.samples(pixel);
    });
    return static_cast<float>(std::clamp(sum / count / 3 / 2, 1e-15, 0.1));
}

/// The variance that one sample adds to the alpha of a shadow catcher, taking it to be either lit or in shadow.
double shadow_variance(const Film& film, std::uint32_t pixel, std::uint32_t catcher) {
    if (catcher == NO_INDEX) return 0;
    const auto tally = [&](std::size_t which) {
        return film.sum(pixel, FILM_CHANNELS + catcher * LAYER_CHANNELS + which);
    };
    const double lit = tally(unshadowed_sum) > 0 ? std::min(tally(arrived_sum) / tally(unshadowed_sum), 1.0) : 1;
    return lit * (1 - lit) * tally(catcher_coverage_sum) / film.samples(pixel);
}

/// The relative variance that one sample of each pixel has, in rows from the top.
std::vector<float> sample_variances(const Film& film, const AovPlan& plan) {
    const double dark = dark_level(film);
    std::vector<float> variances(film.pixel_count());
    tbb::parallel_for(std::uint32_t{0}, film.pixel_count(), [&](std::uint32_t pixel) {
        const double all = film.samples(pixel), second = gpu::samples_in_second_half(film.samples(pixel));
        double variance = 0;
        for (std::size_t c = 0; c < 3; ++c) {
            const double mean = film.sum(pixel, c) / all, apart = film.sum(pixel, plan.second_half + c) / second - mean;
            variance += apart * apart / (mean * mean + dark * dark);
        }
        variances[film.row_index(pixel)] = static_cast<float>(variance / 3 * all * second / (all - second) +
                                                              shadow_variance(film, pixel, plan.layout.catcher));
    });
    return variances;
}

/// The sum of tent weights at a position along an axis.
int weight_within(int position, int size) {
    int weight = 0;
    for (int d = std::max(-reach, -position); d <= std::min(reach, size - 1 - position); ++d) weight += tent(d);
    return weight;
}

/// The sum of `size` values that lie `stride` apart, weighted by a tent around the one at `position`.
float tent_sum(const float* centre, int position, int size, int stride) {
    float sum = 0;
    for (int d = std::max(-reach, -position); d <= std::min(reach, size - 1 - position); ++d)
        sum += tent(d) * centre[d * stride];
    return sum;
}

/// The relative standard deviation of one sample of each pixel, in rows from the top. A pixel has no say in its own.
/// Else one that missed a rare path would stop sooner than one that met it, and the picture would come out dark.
std::vector<float> deviations_around(const std::vector<float>& variances, int width, int height) {
    std::vector<float> along_rows(variances.size()), deviations(variances.size());
    tbb::parallel_for(0, height, [&](int y) {
        for (int x = 0, i = y * width; x < width; ++x, ++i) along_rows[i] = tent_sum(&variances[i], x, width, 1);
    });
    tbb::parallel_for(0, height, [&](int y) {
        const int own = tent(0) * tent(0), down = weight_within(y, height);
        for (int x = 0, i = y * width; x < width; ++x, ++i) {
            const float sum = tent_sum(&along_rows[i], y, height, width) - own * variances[i];
            deviations[i] = std::sqrt(std::max(sum, 0.0f) / (weight_within(x, width) * down - own));
        }
    });
    return deviations;
}

/// Each counts by its own size, so that a clean background does not lower it.
double typical_deviation(const std::vector<float>& deviations) {
    const double sum = sum_of(deviations.size(), [&](std::size_t i) { return deviations[i]; });
    const double squares = sum_of(deviations.size(), [&](std::size_t i) { return deviations[i] * deviations[i]; });
    return sum > 0 ? squares / sum : 0;
}

} // namespace

SampleGoals first_goals(float noise_threshold) {
    // The lower the threshold, the rarer the light that must have had its chance to show.
    return {std::bit_ceil(static_cast<std::uint32_t>(std::clamp(4 / std::sqrt(noise_threshold), 16.0f, 1024.0f)))};
}

void raise_goals(SampleGoals& goals, const Film& film, const AovPlan& plan, float noise_threshold) {
    const std::uint32_t held = goals.until;
    goals.until = 4 * held;
    // It has no neighbours to judge it.
    if (film.pixel_count() == 1) return;
    goals.of_pixel.resize(film.pixel_count(), held);

    // For a given number of samples, the frame's error is least where each pixel's count follows its deviation.
    const std::vector<float> deviations =
        deviations_around(sample_variances(film, plan), film.window().width, film.window().height);
    const double samples_per_deviation = typical_deviation(deviations) / (1.0 * noise_threshold * noise_threshold);
    const std::array steps{held, held * 3 / 2, 2 * held, 3 * held, goals.until};
    tbb::parallel_for(std::uint32_t{0}, film.pixel_count(), [&](std::uint32_t pixel) {
        if (goals.of_pixel[pixel] < held) return;
        const double needed = deviations[film.row_index(pixel)] * samples_per_deviation;
        goals.of_pixel[pixel] = *std::lower_bound(steps.begin(), steps.end() - 1, needed);
    });
}

} // namespace angara::engine

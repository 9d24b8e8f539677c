#include "guiding/distributions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <tbb/parallel_for.h>

namespace angara::engine {
namespace {

/// The rest of the diffuse lobe's samples stay the BSDF's, so that light which training missed is still found.
constexpr float most_guided_share = 0.64f;
/// The same for the choice of a light.
constexpr float most_learned_light_share = 0.7f;
/// What a region has learned from this many samples counts half.
constexpr float half_trusted_samples = 100;
/// Where guiding would not shrink the second moment by this factor, cosine sampling's even spread is worth more.
constexpr float least_gain = 1.1f;
/// A region is taken to have seen this many more samples: of the frame's usual light, and of unshadowed lights.
constexpr double prior_samples = 4;
/// Raises the chances of light samples above the optimum for a ray's cost, since their rays are cheaper.
constexpr double light_sample_margin = 2.25;

using Square = std::array<float, DIRECTION_BINS>;

float value_of(std::uint64_t sum) { return static_cast<float>(sum) / TRAINING_SCALE; }

float total(std::span<const float> values) { return std::reduce(values.begin(), values.end()); }

float trust_in(std::uint64_t samples) {
    return static_cast<float>(samples) / (static_cast<float>(samples) + half_trusted_samples);
}

/// Every bin gets a chance. Some weight must be positive.
void store_distribution(std::span<const float> weights, std::span<gpu::ushort> ends) {
    const std::size_t shared = DISTRIBUTION_END - weights.size();
    const float scale = static_cast<float>(shared) / total(weights);
    float sum = 0;
    for (std::size_t bin = 0; bin + 1 < weights.size(); ++bin) {
        sum += weights[bin];
        ends[bin] = static_cast<gpu::ushort>(std::min(static_cast<std::size_t>(sum * scale), shared) + bin + 1);
    }
    ends.back() = DISTRIBUTION_END;
}

/// Each bin's chance under cosine sampling.
Square cosine_chances() {
    const auto centred = [](int index) { return std::abs((2 * static_cast<float>(index) + 1) / DIRECTION_SIDE - 1); };
    Square chances{};
    for (int bin = 0; bin < DIRECTION_BINS; ++bin) {
        const float radius = std::max(centred(bin % DIRECTION_SIDE), centred(bin / DIRECTION_SIDE));
        chances[bin] = 1 - radius * radius;
    }
    const float sum = total(chances);
    for (float& chance : chances) chance /= sum;
    return chances;
}

/// Gives a quarter of each bin to either neighbour in its column, and swaps rows and columns.
Square blur_and_transpose(const Square& square) {
    constexpr std::size_t side = DIRECTION_SIDE;
    Square result{};
    for (std::size_t y = 0; y < side; ++y) {
        const std::size_t above = std::max<std::size_t>(y, 1) - 1, below = std::min(y + 1, side - 1);
        for (std::size_t x = 0; x < side; ++x)
            result[x * side + y] =
                0.5f * square[y * side + x] + 0.25f * (square[above * side + x] + square[below * side + x]);
    }
    return result;
}

/// In proportion to the light that has come by way of each bin.
void fit_directions(gpu::Region& region, const gpu::RegionSums& sums) {
    static const Square cosine = cosine_chances();
    Square chances{};
    std::ranges::transform(sums.directions, chances.begin(), value_of);
    chances = blur_and_transpose(blur_and_transpose(chances));
    const float sum = total(chances), scale = sum > 0 ? 1 / sum : 0, trust = 0.9f * trust_in(sums.survivors);
    float unguided_moment = 0, guided_moment = 0;
    for (std::size_t bin = 0; bin < DIRECTION_BINS; ++bin) {
        const float light = chances[bin] * scale;
        chances[bin] = cosine[bin] + trust * (light - cosine[bin]);
        unguided_moment += light * light / cosine[bin];
        guided_moment += light * light / (cosine[bin] + most_guided_share * (chances[bin] - cosine[bin]));
    }
    region.guided_share = unguided_moment > least_gain * guided_moment ? most_guided_share : 0;

    std::array<float, DIRECTION_SIDE> rows{};
    for (std::size_t row = 0; row < DIRECTION_SIDE; ++row) {
        const auto columns = std::span{chances}.subspan(row * DIRECTION_SIDE, DIRECTION_SIDE);
        rows[row] = total(columns);
        store_distribution(columns, std::span{region.columns}.subspan(row * DIRECTION_SIDE, DIRECTION_SIDE));
    }
    store_distribution(rows, region.rows);
}

/// In proportion to the root of the second moment, which gives the least variance.
void fit_lights(gpu::Region& region, const gpu::RegionSums& sums) {
    std::array<float, LIGHT_BINS> chances{};
    std::ranges::transform(sums.lights, chances.begin(), [](std::uint64_t sum) { return std::sqrt(value_of(sum)); });
    const float sum = total(chances), share = most_learned_light_share * trust_in(sums.vertices);
    for (float& chance : chances) chance = sum > 0 ? std::lerp(1.0f / LIGHT_BINS, chance / sum, share) : 1;
    store_distribution(chances, region.lights);
}

/// `otherwise` where nothing was added to the divisor.
double ratio(std::uint64_t dividend, std::uint64_t divisor, double otherwise) {
    return divisor > 0 ? static_cast<double>(dividend) / static_cast<double>(divisor) : otherwise;
}

/// What roulette needs to know of the frame as a whole.
struct FrameMoments {
    /// The root of a path's rays over its variance. The noisier the frame, the less a little more noise matters.
    double exchange_rate = 0;
    /// The mean square of the light that a path brings, for a weight of 1.
    double light_square = 0;

    FrameMoments(std::span<const gpu::RegionSums> regions, double paths) {
        double variance = 0, rays = paths, light = 0, weight = 0;
        for (const gpu::RegionSums& sums : regions) {
            // What a region's mean light explains is the picture, and no noise.
            const double mean = ratio(sums.first_products, sums.first_weight_squares, 0);
            variance += value_of(sums.first_light_squares) - mean * value_of(sums.first_products);
            rays += static_cast<double>(sums.survivors);
            light += value_of(sums.light_squares);
            weight += value_of(sums.weight_squares);
        }
        exchange_rate = std::sqrt(rays / std::max(variance, 1e-3 * paths));
        light_square = weight > 0 ? light / weight : 1;
    }
};

// Rath et al. 2022, "EARS: Efficiency-Aware Russian Roulette and Splitting": the best chance is the root of the second
// moment over the cost, times the frame's exchange rate.
void fit_roulette(gpu::Region& region, const gpu::RegionSums& sums, const FrameMoments& frame) {
    const double prior = prior_samples / static_cast<double>(sums.vertices + 1);
    const double light_square =
        ratio(sums.light_squares, sums.weight_squares, frame.light_square) + prior * frame.light_square;
    const double rays = ratio(sums.later_steps + 2, sums.survivors + 1, 0);
    region.path_worth = static_cast<float>(frame.exchange_rate * std::sqrt(light_square / rays));
    const double visible = std::min(ratio(sums.arrived_squares, sums.unshadowed_squares, 1) + prior, 1.0);
    region.light_worth = static_cast<float>(light_sample_margin * frame.exchange_rate * std::sqrt(visible));
}

} // namespace

void fit_regions(std::span<gpu::Region> regions, std::span<const gpu::RegionSums> sums, double paths) {
    const FrameMoments frame{sums, paths};
    tbb::parallel_for(std::size_t{0}, regions.size(), [&](std::size_t index) {
        fit_directions(regions[index], sums[index]);
        fit_lights(regions[index], sums[index]);
        fit_roulette(regions[index], sums[index], frame);
    });
}

} // namespace angara::engine

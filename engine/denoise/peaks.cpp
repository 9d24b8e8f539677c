#include "denoise/peaks.h"

#include <cmath>
#include <functional>
#include <optional>

namespace angara::engine {
namespace {

/// A peak's noise, and its brightness, are at least this many times the usual ones.
constexpr float peak_ratio = 3;
/// A glint may be this wide. Beyond it lies the ring, which shows what is usual near the pixel.
constexpr int glint_radius = 3, ring_radius = 7;
/// Where this many pixels of the ring are about as noisy, they sample a caustic or a blurred lamp, which is filtered.
constexpr std::size_t pixels_of_a_patch = 6;
/// Where this many are, two of them may touch by chance.
constexpr std::size_t pixels_of_a_crowd = 3;
constexpr int block_size = 8, block_radius = 2;

/// Counted from 1. Where there are fewer values, the least of them.
float nth_largest(std::vector<float>& values, std::size_t rank) {
    if (values.empty()) return 0;
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(std::min(rank, values.size()) - 1);
    std::ranges::nth_element(values, nth, std::greater{});
    return *nth;
}

float median(std::vector<float>& values) { return nth_largest(values, values.size() / 2 + 1); }

class PeakFinder {
public:
    PeakFinder(const DenoiseInput& input, const Grid& grid)
        : input_(input),
          grid_(grid), blocks_{(grid.width + block_size - 1) / block_size, (grid.height + block_size - 1) / block_size},
          usual_noise_(usual_noise_of_blocks()) {}

    std::optional<Peak> peak_at(int x, int y) const {
        const std::size_t pixel = grid_.index(x, y);
        const float own_noise = noise(pixel), block_noise = usual_noise_[blocks_.index(x / block_size, y / block_size)];
        if (own_noise <= peak_ratio * block_noise) return {};

        std::vector<float> ring_noise, near_brightness;
        float brightest_neighbour = 0;
        grid_.for_window(x, y, ring_radius, [&](std::size_t other, int other_x, int other_y) {
            const int distance = std::max(std::abs(other_x - x), std::abs(other_y - y));
            if (distance == 1) brightest_neighbour = std::max(brightest_neighbour, brightness(other));
            if (distance > glint_radius) {
                ring_noise.push_back(noise(other));
            } else {
                near_brightness.push_back(brightness(other));
            }
        });
        const float noise_limit = peak_ratio * std::max(block_noise, nth_largest(ring_noise, pixels_of_a_patch));
        const float surroundings = std::max(median(near_brightness), 0.0f);
        const float limit = peak_ratio * surroundings + noise_limit;
        if (own_noise <= noise_limit || brightness(pixel) + own_noise / 2 <= limit) return {};

        // A glint has a second witness: the other half, the guide rays, or a pixel that touches it.
        const float lower = brightness(pixel) - own_noise / 2;
        const bool stands_alone = peak_ratio * nth_largest(ring_noise, pixels_of_a_crowd) < own_noise;
        const bool is_glint =
            lower > limit || (stands_alone && (emission(pixel) > limit || brightest_neighbour > 2 * limit));

        const vec3 difference = color_at(input_, gpu::CHANNEL_NOISE, pixel);
        const vec3 lower_half =
            color_at(input_, gpu::CHANNEL_COLOR, pixel) - (mean_component(difference) > 0 ? difference : -difference);
        const float dimming = is_glint && lower > surroundings ? surroundings / lower : 1;
        return Peak{pixel, glm::max(lower_half * dimming, 0.0f), is_glint};
    }

private:
    float finite_mean(int first_channel, std::size_t pixel) const {
        const float mean = mean_component(color_at(input_, first_channel, pixel));
        return std::isfinite(mean) ? mean : 0;
    }

    float brightness(std::size_t pixel) const { return finite_mean(gpu::CHANNEL_COLOR, pixel); }

    /// The difference between the halves.
    float noise(std::size_t pixel) const { return 2 * std::abs(finite_mean(gpu::CHANNEL_NOISE, pixel)); }

    /// What the brighter half of the guide rays met, directly or by mirrors and clear glass.
    float emission(std::size_t pixel) const {
        constexpr int first = gpu::CHANNEL_GUIDES + int{gpu::GUIDE_EMISSION};
        return std::max((*input_[first])[pixel], (*input_[first + gpu::GUIDE_CHANNELS])[pixel]);
    }

    /// The noise that half of the blocks nearby reach in some pixel. Light that only a few paths find is then usual
    /// wherever it is widespread.
    Plane<float> usual_noise_of_blocks() const {
        Plane<float> largest(blocks_.size()), usual(blocks_.size());
        blocks_.for_each([&](std::size_t block, int block_x, int block_y) {
            for (int y = block_y * block_size; y < std::min((block_y + 1) * block_size, grid_.height); ++y) {
                for (int x = block_x * block_size; x < std::min((block_x + 1) * block_size, grid_.width); ++x)
                    largest[block] = std::max(largest[block], noise(grid_.index(x, y)));
            }
        });
        blocks_.for_each([&](std::size_t block, int x, int y) {
            std::vector<float> nearby;
            blocks_.for_window(x, y, block_radius,
                               [&](std::size_t other, int, int) { nearby.push_back(largest[other]); });
            usual[block] = median(nearby);
        });
        return usual;
    }

    DenoiseInput input_;
    Grid grid_, blocks_;
    Plane<float> usual_noise_;
};

} // namespace

std::vector<Peak> find_peaks(const DenoiseInput& input, const Grid& grid) {
    const PeakFinder finder{input, grid};
    std::vector<std::vector<Peak>> rows(grid.height);
    grid.for_each([&](std::size_t, int x, int y) {
        if (const std::optional<Peak> peak = finder.peak_at(x, y)) rows[y].push_back(*peak);
    });
    std::vector<Peak> peaks;
    for (const std::vector<Peak>& row : rows) peaks.insert(peaks.end(), row.begin(), row.end());
    return peaks;
}

} // namespace angara::engine

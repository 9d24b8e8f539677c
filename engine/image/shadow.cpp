#include "image/shadow.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

namespace angara::engine {
namespace {

using Plane = std::vector<float>;

struct Grid {
    int width, height;

    template <typename Value>
    Plane make(const Value& value_at) const {
        Plane plane(std::size_t{1} * width * height);
        tbb::parallel_for(0, height, [&](int y) {
            for (int x = 0, i = y * width; x < width; ++x, ++i) plane[i] = value_at(i, x, y);
        });
        return plane;
    }

    /// Over the square around each pixel.
    template <typename Value>
    Plane sums(int radius, const Value& value_at) const {
        const auto along = [radius](const float* centre, int position, int size, int stride) {
            float sum = 0;
            for (int d = std::max(-radius, -position); d <= std::min(radius, size - 1 - position); ++d)
                sum += centre[d * stride];
            return sum;
        };
        const Plane values = make([&](int i, int, int) { return value_at(i); });
        const Plane rows = make([&](int i, int x, int) { return along(&values[i], x, width, 1); });
        return make([&](int i, int, int y) { return along(&rows[i], y, height, width); });
    }

    /// Each pixel counts by its weight.
    template <typename Value>
    Plane means(int radius, const Plane& weights, const Value& value_at) const {
        const Plane weight = sums(radius, [&](int i) { return weights[i]; });
        const Plane sum = sums(radius, [&](int i) { return weights[i] * value_at(i); });
        return make([&](int i, int, int) { return weight[i] > 0 ? sum[i] / weight[i] : 0; });
    }
};

/// Lee's filter: a pixel keeps as much of its difference from the local mean as noise does not explain. Noise is what
/// differs between a pixel and its nearest neighbours.
Plane filtered(const Plane& shares, const Plane& weights, const Grid& grid, int radius, float caution) {
    const Plane near = grid.means(1, weights, [&](int i) { return shares[i]; });
    const Plane noise =
        grid.means(radius, weights, [&](int i) { return (shares[i] - near[i]) * (shares[i] - near[i]); });
    const Plane mean = grid.means(radius, weights, [&](int i) { return shares[i]; });
    const Plane square = grid.means(radius, weights, [&](int i) { return shares[i] * shares[i]; });
    return grid.make([&](int i, int, int) {
        const float variance = square[i] - mean[i] * mean[i], unexplained = variance - caution * noise[i];
        return glm::mix(mean[i], shares[i], unexplained > 0 ? unexplained / variance : 0);
    });
}

} // namespace

void denoise_shadow(Image& image) {
    if (image.find(shadow_channel) == nullptr || image.find("A") == nullptr) return;
    const std::string noisy_name = std::string{"noisy."} + shadow_channel;
    if (image.find(noisy_name) != nullptr) return;
    image.channels.push_back({noisy_name, image.find(shadow_channel)->values});
    Plane& alpha = std::ranges::find(image.channels, "A", &Channel::name)->values;
    Plane& shadow = std::ranges::find(image.channels, shadow_channel, &Channel::name)->values;

    const Grid grid{image.window.width, image.window.height};
    const Plane uncovered =
        grid.make([&](int i, int, int) { return std::clamp(1 - alpha[i] + shadow[i], 0.0f, 1.0f); });
    Plane shares =
        grid.make([&](int i, int, int) { return uncovered[i] > 0 ? std::min(shadow[i] / uncovered[i], 1.0f) : 0; });
    shares = filtered(filtered(shares, uncovered, grid, 2, 2), uncovered, grid, 3, 3);
    for (std::size_t i = 0; i < shadow.size(); ++i) {
        const float smooth = shares[i] * uncovered[i];
        alpha[i] = std::clamp(alpha[i] + (smooth - shadow[i]), 0.0f, 1.0f);
        shadow[i] = smooth;
    }
}

} // namespace angara::engine

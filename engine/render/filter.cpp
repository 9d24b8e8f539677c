#include "render/filter.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace angara::engine {
namespace {

double radius_of(PixelFilter filter) { return filter == PixelFilter::box ? 0.5 : 1.5; }

double weight_at(PixelFilter filter, double x) {
    if (filter == PixelFilter::box) return 1;
    // A standard deviation of half a pixel.
    if (filter == PixelFilter::gaussian) return std::exp(-2 * x * x);
    // Harris 1978, "On the Use of Windows for Harmonic Analysis with the Discrete Fourier Transform".
    const double angle = std::numbers::pi * x / radius_of(filter);
    return 0.35875 + 0.48829 * std::cos(angle) + 0.14128 * std::cos(2 * angle) + 0.01168 * std::cos(3 * angle);
}

} // namespace

void tabulate_filter(PixelFilter filter, std::span<float> offsets) {
    constexpr std::size_t cells = 4096;
    const double radius = radius_of(filter);
    const auto position = [&](double cell) { return radius * (2 * cell / cells - 1); };

    std::vector<double> area(cells + 1);
    for (std::size_t i = 0; i < cells; ++i)
        area[i + 1] = area[i] + weight_at(filter, position(static_cast<double>(i) + 0.5));

    for (std::size_t i = 0; i < offsets.size(); ++i) {
        const double wanted = area.back() * static_cast<double>(i) / static_cast<double>(offsets.size() - 1);
        const auto above = std::upper_bound(area.begin(), area.end() - 1, wanted);
        const double within = (wanted - *(above - 1)) / (*above - *(above - 1));
        offsets[i] = static_cast<float>(position(static_cast<double>(above - area.begin() - 1) + within));
    }
}

} // namespace angara::engine

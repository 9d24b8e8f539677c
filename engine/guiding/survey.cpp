#include "guiding/survey.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

#include <tbb/parallel_for.h>

#include "base/math.h"
#include "shared/film.h"

namespace angara::engine {
namespace {

/// As kernels/geometry/octahedral.cl does.
vec3 decode_direction(std::uint32_t code) {
    const auto half = [](std::uint32_t bits) { return static_cast<float>(static_cast<std::int16_t>(bits)) / 32767; };
    const float x = half(code), y = half(code >> 16), z = 1 - std::abs(x) - std::abs(y), fold = std::max(-z, 0.0f);
    return glm::normalize(vec3{x - std::copysign(fold, x), y - std::copysign(fold, y), z});
}

} // namespace

std::vector<RegionPoint> surveyed_points(std::span<const gpu::SurveyedPath> paths, std::size_t wanted) {
    std::vector<RegionPoint> points;
    points.reserve(wanted + paths.size() / SURVEYED_SAMPLES * SURVEYED_STEPS);
    // One more sample of every pixel, until they are enough.
    for (std::size_t sample = 0; sample < SURVEYED_SAMPLES && points.size() < wanted; ++sample) {
        for (std::size_t path = sample; path < paths.size(); path += SURVEYED_SAMPLES) {
            for (const gpu::float4& point : paths[path].points) {
                const auto code = std::bit_cast<std::uint32_t>(point.w);
                if (code == 0 && point.x == 0 && point.y == 0 && point.z == 0) continue;
                const vec3 normal = decode_direction(code);
                points.push_back({point.x, point.y, point.z, normal.x, normal.y, normal.z});
            }
        }
    }
    return points;
}

BrightnessMap::BrightnessMap(std::uint32_t width, std::uint32_t height)
    : width_(width), height_(height), sums_(std::size_t{width} * height) {}

void BrightnessMap::add(std::span<const gpu::SurveyedPath> paths) {
    tbb::parallel_for(std::uint32_t{0}, width_ * height_, [&](std::uint32_t pixel) {
        const gpu::PixelPosition at = gpu::pixel_position(pixel, width_, height_);
        for (const gpu::SurveyedPath& path : paths.subspan(std::size_t{pixel} * SURVEYED_SAMPLES, SURVEYED_SAMPLES))
            sums_[at.y * width_ + at.x] += std::max(path.light, 0.0f);
    });
    samples_ += SURVEYED_SAMPLES;
}

std::vector<float> BrightnessMap::importance() const {
    // Errors show less in what is much darker than most of the picture, whatever its exposure.
    std::vector<double> lit;
    std::ranges::copy_if(sums_, std::back_inserter(lit), [](double sum) { return sum > 0; });
    const auto bright = lit.begin() + static_cast<std::ptrdiff_t>(lit.size() * 3 / 4);
    std::ranges::nth_element(lit, bright);
    const double floor = 0.25 * (lit.empty() ? samples_ : *bright);

    std::vector<float> importance(sums_.size());
    for (std::uint32_t y = 0; y < height_; ++y) {
        for (std::uint32_t x = 0; x < width_; ++x) {
            double sum = 0, count = 0;
            for (std::uint32_t row = std::max(y, 1U) - 1; row < std::min(y + 2, height_); ++row) {
                for (std::uint32_t column = std::max(x, 1U) - 1; column < std::min(x + 2, width_); ++column, ++count)
                    sum += samples_ / (sums_[row * width_ + column] + floor);
            }
            importance[y * width_ + x] = static_cast<float>(std::clamp(sum / count, 1e-30, 1e30));
        }
    }
    return importance;
}

} // namespace angara::engine

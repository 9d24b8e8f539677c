// What the first few samples of a training pass say of the frame as a whole.
#pragma once

#include <span>
#include <vector>

#include "guiding/region_tree.h"

namespace angara::engine {

/// Where the paths have scattered. It takes only so many of them that there are about `wanted` points.
std::vector<RegionPoint> surveyed_points(std::span<const gpu::SurveyedPath> paths, std::size_t wanted);

/// How bright the frame is where, which says how much an error of a given size shows there.
class BrightnessMap {
public:
    BrightnessMap(std::uint32_t width, std::uint32_t height);

    /// `paths` has SURVEYED_SAMPLES for each pixel, in the order of `pixel_position`.
    void add(std::span<const gpu::SurveyedPath> paths);

    /// For each pixel in rows, about the inverse of its brightness. Beside an edge, the darker side counts.
    std::vector<float> importance() const;

private:
    std::uint32_t width_, height_, samples_ = 0;
    std::vector<double> sums_;
};

} // namespace angara::engine

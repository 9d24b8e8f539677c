// One value for each pixel, as the denoiser's steps on the host use them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <tbb/parallel_for.h>

#include "base/math.h"

namespace angara::engine {

/// In rows from the top.
template <typename Value>
using Plane = std::vector<Value>;

inline float mean_component(float value) { return value; }
inline float mean_component(const vec3& value) { return (value.x + value.y + value.z) / 3; }

/// The size of a plane.
struct Grid {
    int width = 0, height = 0;

    std::size_t size() const { return std::size_t{1} * width * height; }
    std::size_t index(int x, int y) const { return std::size_t{1} * y * width + x; }
    bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }

    /// Calls `visit(index, x, y)` for every pixel, on all cores.
    template <typename Visit>
    void for_each(const Visit& visit) const {
        tbb::parallel_for(0, height, [&](int y) {
            for (int x = 0; x < width; ++x) visit(index(x, y), x, y);
        });
    }

    /// Calls `visit(index, x, y)` for the pixels of a square around one, in order.
    template <typename Visit>
    void for_window(int x, int y, int radius, const Visit& visit) const {
        for (int row = std::max(y - radius, 0); row <= std::min(y + radius, height - 1); ++row) {
            for (int column = std::max(x - radius, 0); column <= std::min(x + radius, width - 1); ++column)
                visit(index(column, row), column, row);
        }
    }

    /// The plane of `value_at(index)`.
    template <typename ValueAt>
    auto make(const ValueAt& value_at) const {
        Plane<decltype(value_at(std::size_t{0}))> plane(size());
        for_each([&](std::size_t i, int, int) { plane[i] = value_at(i); });
        return plane;
    }
};

} // namespace angara::engine

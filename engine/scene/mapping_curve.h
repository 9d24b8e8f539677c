// The curve of Blender's Curves nodes: a function through a few points, made of cubic Bezier arcs.
#pragma once

#include <vector>

#include "base/math.h"

namespace angara::engine {

class MappingCurve {
public:
    enum class Handle {
        smooth,
        /// Smooth, but level at a peak, and with no overshoot.
        clamped,
        corner,
    };

    struct Point {
        vec2 place{0};
        Handle handle = Handle::smooth;
    };

    /// At least one point, in the order of x. Beyond its ends, the curve goes straight on if it `extrapolates`, and is
    /// level otherwise. Blender's editor shows it from `frame_start` to 1.
    MappingCurve(const std::vector<Point>& points, bool extrapolates, float frame_start);

    /// As in Blender, it is straight within each of `steps` parts of the frame, which rounds off its corners a little.
    float operator()(float x) const;
    float first_x() const { return line_.front().x; }
    float last_x() const { return line_.back().x; }

private:
    static constexpr float steps = 256;

    float exact(float x) const;

    /// The arcs in short straight pieces.
    std::vector<vec2> line_;
    float frame_start_;
    /// From the ends inwards; 0 for a curve that is level beyond them.
    vec2 first_handle_{0}, last_handle_{0};
};

} // namespace angara::engine

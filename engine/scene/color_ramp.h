// Blender's Color Ramp: colours at a few positions, and a way to pass from one to the next.
#pragma once

#include <vector>

#include "base/math.h"

namespace angara::engine {

struct ColorRamp {
    enum class Interpolation { linear, ease, constant, b_spline, cardinal };
    /// Beyond RGB, the interpolation is always linear.
    enum class Model { rgb, hsv, hsl };
    enum class HuePath { near, far, rising, falling };

    struct Stop {
        float position = 0;
        /// With alpha.
        vec4 color{0};
    };

    /// At least one, in the order of their positions.
    std::vector<Stop> stops;
    Interpolation interpolation = Interpolation::linear;
    Model model = Model::rgb;
    HuePath hue_path = HuePath::near;
};

/// For a position from 0 to 1.
vec4 color_at(const ColorRamp& ramp, float position);

} // namespace angara::engine

#include "controller/volume/blackbody.h"

#include <algorithm>
#include <array>

#include "scene/spectrum.h"
#include "scene/volume_material.h"

namespace angara::engine {
namespace {

/// Blender's colour stops changing at these temperatures. Between them it changes evenly with the inverse.
constexpr double coolest = 800, hottest = 12000;
constexpr int steps = 255;
constexpr double inverse_step = (1 / coolest - 1 / hottest) / steps;

std::array<dvec3, steps + 1> tabulate_colors() {
    std::array<dvec3, steps + 1> table{};
    for (int row = 0; row <= steps; ++row)
        table.at(row) = blackbody_color(static_cast<float>(1 / (1 / hottest + row * inverse_step)));
    return table;
}

} // namespace

dvec3 blackbody_emission(double kelvin, double intensity) {
    static const std::array colors = tabulate_colors();
    if (kelvin == 0) return dvec3{0};
    const double place = (1 / std::clamp(kelvin, coolest, hottest) - 1 / hottest) / inverse_step;
    const int row = std::min(static_cast<int>(place), steps - 1);
    const double power = std::max(1 + intensity * (kelvin * kelvin * kelvin * kelvin - 1), 0.0);
    return glm::mix(colors.at(row), colors.at(row + 1), place - row) * (blackbody_constant * power);
}

} // namespace angara::engine

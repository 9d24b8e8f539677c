#include "controller/volume/blackbody.h"

#include <algorithm>
#include <cmath>

#include "scene/spectrum.h"
#include "scene/volume_material.h"
#include "shared/volume.h"

namespace angara::engine {
namespace {

constexpr double first_inverse = 1.0 / HOTTEST_BLACKBODY;
constexpr double inverse_step = (1.0 / COOLEST_BLACKBODY - first_inverse) / (BLACKBODY_COLORS - 1);

} // namespace

const std::vector<vec4>& blackbody_colors() {
    static const std::vector<vec4> colors = [] {
        std::vector<vec4> table(BLACKBODY_COLORS);
        for (int row = 0; row < BLACKBODY_COLORS; ++row)
            table[row] = {blackbody_color(static_cast<float>(1 / (first_inverse + row * inverse_step))), 0};
        return table;
    }();
    return colors;
}

dvec3 blackbody_emission(double kelvin, double intensity) {
    const double place =
        (1 / std::clamp<double>(kelvin, COOLEST_BLACKBODY, HOTTEST_BLACKBODY) - first_inverse) / inverse_step;
    const int row = std::min(static_cast<int>(place), BLACKBODY_COLORS - 2);
    const dvec3 color = glm::mix(dvec3{blackbody_colors()[row]}, dvec3{blackbody_colors()[row + 1]}, place - row);
    return color * (blackbody_constant * std::max(1 + intensity * (std::pow(kelvin, 4) - 1), 0.0));
}

} // namespace angara::engine

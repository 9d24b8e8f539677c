#include "film/range.h"

#include <algorithm>
#include <cmath>

#include "controller/compiled_scene.h"
#include "shared/film.h"

namespace angara::engine {
namespace {

/// A sample may be this many powers of two brighter than the brightest light, as unlikely paths are, and than the peak.
constexpr int headroom_bits = 10, peak_headroom_bits = 6;
/// The digits that the dimmest light must have for one level to do, and those that it gets otherwise. The second leaves
/// room for light that is far dimmer than estimated.
constexpr int least_bits = 9, ample_bits = 20;
/// What a picture shows at the usual exposure is resolved whatever the lights are.
constexpr float middle_grey = 0.18f;

float scale_for(float brightest) {
    const int exponent = brightest > 0 ? std::clamp(std::ilogb(brightest), -80, 120) + 1 : 0;
    return std::ldexp(1.0f, FILM_SAMPLE_BITS - headroom_bits - exponent);
}

} // namespace

float film_scale(const CompiledScene& scene) {
    return scale_for(std::max(scene.brightest, std::ldexp(scene.peak, peak_headroom_bits - headroom_bits)));
}

int finer_levels(const CompiledScene& scene) {
    const float dimmest = std::clamp(scene.dimmest, std::numeric_limits<float>::min(), middle_grey);
    const int bits = std::ilogb(dimmest) + std::ilogb(film_scale(scene));
    if (bits >= least_bits) return 0;
    return std::min((ample_bits - bits + FILM_LEVEL_BITS - 1) / FILM_LEVEL_BITS, most_finer_levels);
}

bool has_outlying_peak(const CompiledScene& scene) {
    return scene.peak * scale_for(scene.brightest) > std::ldexp(1.0f, FILM_SAMPLE_BITS);
}

} // namespace angara::engine

#include "image/develop.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "image/shadow.h"

namespace angara::engine {
namespace {

bool is_opaque(const Channel* alpha) {
    constexpr float rounds_to_opaque = 254.5f / 255;
    return !alpha ||
           std::all_of(alpha->values.begin(), alpha->values.end(), [](float a) { return a > rounds_to_opaque; });
}

} // namespace

std::array<std::byte, 4> develop_pixel(const vec4& linear, float gain, const OutputOptions& options) {
    const float a = linear.a > 0 ? std::min(linear.a, 1.0f) : 0;
    vec3 color = a > 0 ? apply_tonemap(options.tonemap, vec3{linear} * (gain / a)) : vec3{0};
    // Blended in encoded values, as a browser blends the transparent PNG.
    if (options.background) color = glm::mix(*options.background, color, a);
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is never negative, and lrint is a call.
    const auto quantise = [](float value) { return static_cast<std::byte>(static_cast<int>(value * 255 + 0.5f)); };
    return {quantise(color.r), quantise(color.g), quantise(color.b), quantise(options.background ? 1 : a)};
}

Bitmap develop(const Image& image, const OutputOptions& options, bool always_alpha) {
    const Channel *red = image.find("R"), *green = image.find("G"), *blue = image.find("B"), *alpha = image.find("A");
    const int channels = !always_alpha && (options.background || is_opaque(alpha)) ? 3 : 4;
    Bitmap bitmap{"", image.window.width, image.window.height, channels};
    bitmap.samples.resize(red->values.size() * channels);
    const float gain = std::exp2(options.exposure);
    const Channel* shadow = options.background ? image.find(shadow_channel) : nullptr;
    const std::size_t width = bitmap.width;
    tbb::parallel_for(0, bitmap.height, [&](int y) {
        for (std::size_t i = y * width; i < (y + 1) * width; ++i) {
            vec4 linear{red->values[i], green->values[i], blue->values[i], alpha ? alpha->values[i] : 1};
            if (shadow != nullptr) {
                const float caught = shadow->values[i], uncovered = 1 - linear.a + caught;
                if (caught > 0 && uncovered > 0)
                    linear.a += uncovered * faded_shadow(caught / uncovered, i - y * width, y, image) - caught;
            }
            std::copy_n(develop_pixel(linear, gain, options).begin(), channels, &bitmap.samples[i * channels]);
        }
    });
    return bitmap;
}

} // namespace angara::engine

#include "image/develop.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

namespace angara::engine {
namespace {

std::byte quantise(float value) { return static_cast<std::byte>(std::lrint(value * 255)); }

float coverage(float alpha) { return alpha > 0 ? std::min(alpha, 1.0f) : 0; }

bool is_opaque(const Channel* alpha) {
    constexpr float rounds_to_opaque = 254.5f / 255;
    return !alpha ||
           std::all_of(alpha->values.begin(), alpha->values.end(), [](float a) { return a > rounds_to_opaque; });
}

} // namespace

Bitmap develop(const Image& image, const OutputOptions& options, bool always_alpha) {
    const Channel *red = image.find("R"), *green = image.find("G"), *blue = image.find("B"), *alpha = image.find("A");
    const int channels = !always_alpha && (options.background || is_opaque(alpha)) ? 3 : 4;
    Bitmap bitmap{"", image.window.width, image.window.height, channels};
    bitmap.samples.resize(red->values.size() * channels);
    const float gain = std::exp2(options.exposure);
    const std::size_t width = bitmap.width;
    tbb::parallel_for(0, bitmap.height, [&](int y) {
        for (std::size_t i = y * width; i < (y + 1) * width; ++i) {
            const float a = alpha ? coverage(alpha->values[i]) : 1;
            const vec3 linear{red->values[i], green->values[i], blue->values[i]};
            vec3 color = a > 0 ? apply_tonemap(options.tonemap, linear * (gain / a)) : vec3{0};
            // Blended in encoded values, as a browser blends the transparent PNG.
            if (options.background) color = glm::mix(*options.background, color, a);
            const vec4 pixel{color, options.background ? 1 : a};
            for (int c = 0; c < channels; ++c) bitmap.samples[i * channels + c] = quantise(pixel[c]);
        }
    });
    return bitmap;
}

} // namespace angara::engine

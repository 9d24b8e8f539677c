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

DevelopedRun develop_run(ColorRun colors, ColorRun::Values alpha, const OutputOptions& options) {
    const float gain = std::exp2(options.exposure);
    for (std::size_t i = 0; i < ColorRun::size; ++i) {
        alpha[i] = alpha[i] > 0 ? glm::min(alpha[i], 1.0f) : 0;
        colors.set(i, colors.get(i) * (alpha[i] > 0 ? gain / alpha[i] : 0));
    }
    apply_tonemap(options.tonemap, colors);
    if (options.background) {
        // Blended in encoded values, as a browser blends the transparent PNG.
        const vec3 background = *options.background;
        for (std::size_t i = 0; i < ColorRun::size; ++i) colors.set(i, glm::mix(background, colors.get(i), alpha[i]));
        alpha.fill(1);
    }
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is never negative, and lrint is a call.
    const auto quantise = [](float value) { return static_cast<std::byte>(static_cast<int>(value * 255 + 0.5f)); };
    DevelopedRun pixels{};
    for (std::size_t i = 0; i < ColorRun::size; ++i)
        pixels[i] = {quantise(colors.r[i]), quantise(colors.g[i]), quantise(colors.b[i]), quantise(alpha[i])};
    return pixels;
}

Bitmap develop(const Image& image, const OutputOptions& options, bool always_alpha) {
    const Channel *red = image.find("R"), *green = image.find("G"), *blue = image.find("B"), *alpha = image.find("A");
    const int channels = !always_alpha && (options.background || is_opaque(alpha)) ? 3 : 4;
    Bitmap bitmap{"", image.window.width, image.window.height, channels};
    bitmap.samples.resize(red->values.size() * channels);
    const Channel* shadow = options.background ? image.find(shadow_channel) : nullptr;
    const std::size_t width = bitmap.width;
    const auto coverage = [&](std::size_t x, int y) {
        const float whole = alpha ? alpha->values[y * width + x] : 1;
        const float caught = shadow ? shadow->values[y * width + x] : 0, uncovered = 1 - whole + caught;
        if (!(caught > 0 && uncovered > 0)) return whole;
        return whole + (uncovered * faded_shadow(caught / uncovered, x, y, image) - caught);
    };
    tbb::parallel_for(0, bitmap.height, [&](int y) {
        ColorRun colors;
        ColorRun::Values covered{};
        for (std::size_t left = 0; left < width; left += ColorRun::size) {
            const std::size_t first = y * width + left, count = std::min(ColorRun::size, width - left);
            for (std::size_t i = 0; i < count; ++i) {
                colors.set(i, {red->values[first + i], green->values[first + i], blue->values[first + i]});
                covered[i] = coverage(left + i, y);
            }
            const DevelopedRun pixels = develop_run(colors, covered, options);
            for (std::size_t i = 0; i < count; ++i)
                std::copy_n(pixels[i].begin(), channels, &bitmap.samples[(first + i) * channels]);
        }
    });
    return bitmap;
}

} // namespace angara::engine

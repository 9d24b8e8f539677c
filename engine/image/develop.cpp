#include "image/develop.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "image/composite.h"

namespace angara::engine {
namespace {

using Pixel = DevelopedRun::value_type;

// NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is never negative, and lrint is a call.
std::byte quantise(float value) { return static_cast<std::byte>(static_cast<int>(value * 255 + 0.5f)); }

template <typename Curve>
vec3 each(const vec3& color, const Curve& curve) {
    return {curve(color.r), curve(color.g), curve(color.b)};
}

/// The share of the pixel over which glass's own light is spread before tone mapping. Its opacity turns a faint
/// reflection back into the radiance of what is reflected, clear of the curve's toe. A highlight takes more, as the
/// curve would else cut it down to the few per cent that the glass reflects.
float spread_of(const vec3& exposed, float opacity, float most) {
    return std::min(std::max(opacity, max_component(exposed)), most);
}

/// The background is a colour of the display, which no tone mapping may change. So the glass filters it and adds its
/// reflections in the display's linear light.
Pixel glass_over(const vec3& background, const PixelParts& parts, const OutputOptions& options) {
    const vec3 exposed = parts.color * std::exp2(options.exposure);
    const float spread = spread_of(exposed, parts.coverage - max_component(parts.through), parts.coverage);
    vec3 light = parts.through * each(background * (1 - parts.shadow_behind_glass), srgb_to_linear);
    if (spread > 0) light += spread * each(apply_tonemap(options.tonemap, exposed / spread), srgb_to_linear);
    const vec3 glass = apply_tonemap(Tonemap::srgb, light / parts.coverage);
    const float clear = std::max(1 - parts.coverage - parts.shadow, 0.0f);
    const vec3 color = glm::min(parts.coverage * glass + clear * background, 1.0f);
    return {quantise(color.r), quantise(color.g), quantise(color.b), quantise(1)};
}

/// Premultiplied colour and alpha, for `develop_run`.
vec4 layer_of(const PixelParts& parts, const OutputOptions& options) {
    if (!parts.has_glass()) return {parts.color, parts.alpha()};
    // The tint stands for the background, which has no exposure.
    const float gain = std::exp2(options.exposure);
    const vec3 color = parts.color + parts.tint() / gain;
    return {color, spread_of(color * gain, parts.alpha(), parts.coverage + parts.shadow)};
}

void develop_row(const Compositor& compositor, int y, const OutputOptions& options, Bitmap& bitmap) {
    const std::size_t width = bitmap.width;
    std::array<PixelParts, ColorRun::size> parts;
    ColorRun colors;
    ColorRun::Values alpha{};
    for (std::size_t left = 0; left < width; left += ColorRun::size) {
        const std::size_t count = std::min(ColorRun::size, width - left);
        for (std::size_t i = 0; i < count; ++i) {
            parts[i] = compositor.at(static_cast<int>(left + i), y);
            const vec4 layer = layer_of(parts[i], options);
            colors.set(i, vec3{layer});
            alpha[i] = layer.a;
        }
        DevelopedRun pixels = develop_run(colors, alpha, options);
        for (std::size_t i = 0; i < count; ++i) {
            if (options.background && parts[i].has_glass())
                pixels[i] = glass_over(*options.background, parts[i], options);
            std::copy_n(pixels[i].begin(), bitmap.channels, &bitmap.samples[(y * width + left + i) * bitmap.channels]);
        }
    }
}

Bitmap develop_pixels(const Image& image, const OutputOptions& options, bool shows_through, int channels) {
    const Compositor compositor{image, options,
                                shows_through ? Compositor::Glass::see_through : Compositor::Glass::opaque};
    Bitmap bitmap{"", image.window.width, image.window.height, channels};
    bitmap.samples.resize(std::size_t{1} * bitmap.width * bitmap.height * channels);
    tbb::parallel_for(0, bitmap.height, [&](int y) { develop_row(compositor, y, options, bitmap); });
    return bitmap;
}

void drop_alpha_if_opaque(Bitmap& bitmap) {
    std::vector<std::byte>& samples = bitmap.samples;
    const std::size_t pixels = samples.size() / 4;
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        if (samples[4 * pixel + 3] != quantise(1)) return;
    }
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        for (std::size_t c = 0; c < 3; ++c) samples[3 * pixel + c] = samples[4 * pixel + c];
    }
    samples.resize(3 * pixels);
    bitmap.channels = 3;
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
    DevelopedRun pixels{};
    for (std::size_t i = 0; i < ColorRun::size; ++i)
        pixels[i] = {quantise(colors.r[i]), quantise(colors.g[i]), quantise(colors.b[i]), quantise(alpha[i])};
    return pixels;
}

Bitmap develop(const Image& image, const OutputOptions& options, bool always_alpha) {
    Bitmap bitmap = develop_pixels(image, options, shows_through_glass(ImageFormat::png, options),
                                   options.background && !always_alpha ? 3 : 4);
    if (!options.background && !always_alpha) drop_alpha_if_opaque(bitmap);
    return bitmap;
}

Bitmap develop_opaque(const Image& image, OutputOptions options) {
    const bool shows_through = shows_through_glass(ImageFormat::jpeg, options);
    options.background = options.background.value_or(options.backdrop);
    return develop_pixels(image, options, shows_through, 3);
}

} // namespace angara::engine

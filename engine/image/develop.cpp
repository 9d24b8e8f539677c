#include "image/develop.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include <tbb/parallel_for.h>

#include "image/composite.h"
#include "image/ocio.h"
#include "image/png.h"

namespace angara::engine {
namespace {

template <typename Sample>
Sample quantise(float value) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is never negative, and lrint is a call.
    return static_cast<Sample>(static_cast<int>(value * std::numeric_limits<Sample>::max() + 0.5f));
}

template <typename Sample>
void store_samples(Bitmap& picture, std::size_t pixel, const vec4& values) {
    auto* samples = reinterpret_cast<Sample*>(picture.samples.data()) + pixel * picture.channels;
    for (int c = 0, count = picture.channels; c < count; ++c) samples[c] = quantise<Sample>(values[c]);
}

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

/// The same for glass over a background.
float spread_over_background(const vec3& exposed, const PixelParts& parts) {
    return spread_of(exposed, parts.coverage - max_component(parts.through), parts.coverage);
}

/// The background is a colour of the display, which no tone mapping may change. So the glass filters it and adds its
/// reflections, which `shown` holds tone-mapped, in the display's linear light.
vec3 glass_over(const vec3& background, const PixelParts& parts, float spread, const vec3& shown) {
    vec3 light = parts.through * each(background * (1 - parts.shadow_behind_glass), srgb_to_linear);
    if (spread > 0) light += spread * each(shown, srgb_to_linear);
    const vec3 glass = apply_tonemap(Tonemap::srgb, light / parts.coverage);
    const float clear = std::max(1 - parts.coverage - parts.shadow, 0.0f);
    return glm::min(parts.coverage * glass + clear * background, 1.0f);
}

/// Premultiplied colour and alpha, for `expose`.
vec4 layer_of(const PixelParts& parts, const OutputOptions& options) {
    if (!parts.has_glass()) return {parts.color, parts.alpha()};
    // The tint stands for the background, which has no exposure.
    const float gain = std::exp2(options.exposure);
    const vec3 color = parts.color + parts.tint() / gain;
    return {color, spread_of(color * gain, parts.alpha(), parts.coverage + parts.shadow)};
}

/// From premultiplied colours to straight ones, which are ready for tone mapping.
void expose(ColorRun& colors, ColorRun::Values& alpha, float exposure) {
    const float gain = std::exp2(exposure);
    for (std::size_t i = 0; i < ColorRun::size; ++i) {
        alpha[i] = alpha[i] > 0 ? glm::min(alpha[i], 1.0f) : 0;
        colors.set(i, colors.get(i) * (alpha[i] > 0 ? gain / alpha[i] : 0));
    }
}

/// Blends in encoded values, as a browser blends the transparent PNG.
vec3 over(const vec3& background, const vec3& shown, float alpha) { return glm::mix(background, shown, alpha); }

/// Some pixels of a row, on their way from the image to the picture.
struct PixelRun {
    /// The first one's index, and their number.
    std::size_t first = 0, count = 0;
    std::array<PixelParts, ColorRun::size> parts;
    /// What is to be tone-mapped, and later what that gave.
    ColorRun colors;
    /// For glass over a background, its spread.
    ColorRun::Values alpha{};

    void read(const Compositor& compositor, int left, int y, const OutputOptions& options) {
        for (std::size_t i = 0; i < count; ++i) {
            parts[i] = compositor.at(left + static_cast<int>(i), y);
            const vec4 layer = layer_of(parts[i], options);
            colors.set(i, vec3{layer});
            alpha[i] = layer.a;
        }
        expose(colors, alpha, options.exposure);
        for (std::size_t i = 0; options.background && i < count; ++i) {
            if (!parts[i].has_glass()) continue;
            const vec3 exposed = parts[i].color * std::exp2(options.exposure);
            alpha[i] = spread_over_background(exposed, parts[i]);
            colors.set(i, alpha[i] > 0 ? exposed / alpha[i] : vec3{0});
        }
    }

    void store(const std::optional<vec3>& background, Bitmap& picture) const {
        for (std::size_t i = 0; i < count; ++i) {
            vec4 pixel{colors.get(i), alpha[i]};
            if (background) {
                pixel = {parts[i].has_glass() ? glass_over(*background, parts[i], alpha[i], colors.get(i))
                                              : over(*background, colors.get(i), alpha[i]),
                         1};
            }
            store_pixel(picture, first + i, pixel);
        }
    }
};

/// Visits all pixels, in parallel.
template <typename Visit>
void for_each_run(const Compositor& compositor, const Window& window, const OutputOptions& options,
                  const Visit& visit) {
    tbb::parallel_for(0, window.height, [&](int y) {
        PixelRun run;
        for (int left = 0; left < window.width; left += ColorRun::size) {
            run.first = std::size_t{1} * y * window.width + left;
            run.count = std::min<std::size_t>(ColorRun::size, window.width - left);
            run.read(compositor, left, y, options);
            visit(run);
        }
    });
}

/// OpenColorIO runs in another process, so it gets all colours at once.
std::vector<vec3> shown_by_ocio(const Compositor& compositor, const Window& window, const OutputOptions& options) {
    std::vector<vec3> colors(std::size_t{1} * window.width * window.height);
    for_each_run(compositor, window, options, [&](const PixelRun& run) {
        for (std::size_t i = 0; i < run.count; ++i) colors[run.first + i] = run.colors.get(i);
    });
    apply_ocio(options, colors);
    return colors;
}

Bitmap develop_pixels(const Image& image, const OutputOptions& options, bool shows_through, int channels) {
    const Compositor compositor{image, options,
                                shows_through ? Compositor::Glass::see_through : Compositor::Glass::opaque};
    const std::vector<vec3> shown =
        uses_ocio(options) ? shown_by_ocio(compositor, image.window, options) : std::vector<vec3>{};
    Bitmap picture = blank_picture(image, channels, options);
    for_each_run(compositor, image.window, options, [&](PixelRun& run) {
        if (shown.empty()) {
            apply_tonemap(options.tonemap, run.colors);
        } else {
            for (std::size_t i = 0; i < run.count; ++i) run.colors.set(i, shown[run.first + i]);
        }
        run.store(options.background, picture);
    });
    return picture;
}

template <typename Sample>
void drop_alpha_if_opaque(Bitmap& picture) {
    auto* samples = reinterpret_cast<Sample*>(picture.samples.data());
    const std::size_t pixels = std::size_t{1} * picture.width * picture.height;
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        if (samples[4 * pixel + 3] != quantise<Sample>(1)) return;
    }
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        for (std::size_t c = 0; c < 3; ++c) samples[3 * pixel + c] = samples[4 * pixel + c];
    }
    picture.samples.resize(3 * pixels * sizeof(Sample));
    picture.channels = 3;
}

} // namespace

DevelopedRun develop_run(ColorRun colors, ColorRun::Values alpha, const OutputOptions& options) {
    expose(colors, alpha, options.exposure);
    apply_tonemap(options.tonemap, colors);
    if (options.background) {
        const vec3 background = *options.background;
        for (std::size_t i = 0; i < ColorRun::size; ++i) colors.set(i, over(background, colors.get(i), alpha[i]));
        alpha.fill(1);
    }
    const auto byte_of = [](float value) { return std::byte{quantise<std::uint8_t>(value)}; };
    DevelopedRun pixels{};
    for (std::size_t i = 0; i < ColorRun::size; ++i)
        pixels[i] = {byte_of(colors.r[i]), byte_of(colors.g[i]), byte_of(colors.b[i]), byte_of(alpha[i])};
    return pixels;
}

Bitmap develop(const Image& image, const OutputOptions& options, bool always_alpha) {
    Bitmap picture = develop_pixels(image, options, shows_through_glass(ImageFormat::png, options),
                                    options.background && !always_alpha ? 3 : 4);
    if (options.background || always_alpha) return picture;
    if (picture.type == SampleType::uint8) {
        drop_alpha_if_opaque<std::uint8_t>(picture);
    } else {
        drop_alpha_if_opaque<std::uint16_t>(picture);
    }
    return picture;
}

Bitmap develop_opaque(const Image& image, OutputOptions options) {
    const bool shows_through = shows_through_glass(ImageFormat::jpeg, options);
    options.background = options.background.value_or(options.backdrop);
    options.bit_depth = 8;
    return develop_pixels(image, options, shows_through, 3);
}

std::string encode_developed_png(const Bitmap& picture, const OutputOptions& options) {
    // A config does not say what its display is.
    return encode_png(picture, !uses_ocio(options));
}

Bitmap blank_picture(const Image& image, int channels, const OutputOptions& options) {
    Bitmap picture{"", image.window.width, image.window.height, channels,
                   options.bit_depth == 16 ? SampleType::uint16 : SampleType::uint8};
    picture.samples.resize(sample_size(picture.type) * picture.width * picture.height * channels);
    return picture;
}

void store_pixel(Bitmap& picture, std::size_t pixel, const vec4& values) {
    if (picture.type == SampleType::uint8) {
        store_samples<std::uint8_t>(picture, pixel, values);
    } else {
        store_samples<std::uint16_t>(picture, pixel, values);
    }
}

} // namespace angara::engine

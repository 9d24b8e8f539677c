#include "image/view.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include <glm/exponential.hpp>
#include <tbb/parallel_for.h>

#include "base/error.h"
#include "base/hash.h"
#include "image/develop.h"
#include "image/ocio.h"

namespace angara::engine {
namespace {

class Values {
public:
    Values(const Image& image, const View& view) {
        for (const std::string& name : view.channels) {
            const Channel* channel = image.find(name);
            if (!channel) fail(ErrorKind::input, "the image has no channel \"{}\"", name);
            channels_.emplace_back(channel->values);
        }
    }

    std::size_t pixels() const { return channels_.front().size(); }
    std::size_t channels() const { return channels_.size(); }
    float at(std::size_t pixel, std::size_t channel) const { return channels_[channel][pixel]; }

    vec3 rgb(std::size_t pixel) const {
        if (channels() == 1) return vec3{at(pixel, 0)};
        return {at(pixel, 0), at(pixel, 1), channels() > 2 ? at(pixel, 2) : 0};
    }

    /// Of the pixels that are not `miss`.
    Bounds range(float miss) const {
        Bounds bounds;
        for (std::size_t i = 0; i < pixels(); ++i) {
            if (rgb(i) != vec3{miss}) bounds.grow(rgb(i));
        }
        return bounds;
    }

private:
    std::vector<std::span<const float>> channels_;
};

/// It follows from the ID alone, and is never as dark as the background.
vec3 id_color(float id) {
    if (id == 0) return vec3{0};
    const std::uint64_t hash = digest(std::as_bytes(std::span{&id, 1})).low;
    return 0.2f + 0.8f / 255 * vec3{hash & 0xff, hash >> 8 & 0xff, hash >> 16 & 0xff};
}

vec3 matte_color(const Values& values, std::size_t pixel) {
    vec3 color{0};
    for (std::size_t c = 0; c + 1 < values.channels(); c += 2)
        color += id_color(values.at(pixel, c)) * values.at(pixel, c + 1);
    return color;
}

vec3 within(const Bounds& range, const vec3& value) {
    return (value - range.low) / glm::max(range.size(), std::numeric_limits<float>::min());
}

/// From a pixel to its encoded colour.
std::function<vec3(std::size_t)> painter(const Values& values, const View& view, float gain, Tonemap tonemap) {
    switch (view.kind) {
    case ViewKind::light:
        return [&values, gain, tonemap](std::size_t i) { return apply_tonemap(tonemap, gain * values.rgb(i)); };
    case ViewKind::reflectance: return [&](std::size_t i) { return apply_tonemap(Tonemap::srgb, values.rgb(i)); };
    case ViewKind::direction:
        return [&](std::size_t i) { return values.rgb(i) == vec3{0} ? vec3{0} : 0.5f + 0.5f * values.rgb(i); };
    case ViewKind::repeating: return [&](std::size_t i) { return glm::fract(values.rgb(i)); };
    case ViewKind::range:
        return [&, range = values.range(0)](std::size_t i) {
            return values.rgb(i) == vec3{0} ? vec3{0} : within(range, values.rgb(i));
        };
    case ViewKind::depth:
        // The logarithm keeps a far floor from leaving the model a single shade.
        return [&, range = values.range(view.miss)](std::size_t i) {
            if (values.at(i, 0) == view.miss) return vec3{0};
            return 1.0f - 0.85f * within({glm::log(range.low), glm::log(range.high)}, glm::log(values.rgb(i)));
        };
    case ViewKind::count: return [&, most = values.range(0).high](std::size_t i) { return values.rgb(i) / most; };
    case ViewKind::id: return [&](std::size_t i) { return id_color(values.at(i, 0)); };
    case ViewKind::mattes: return [&](std::size_t i) { return matte_color(values, i); };
    case ViewKind::share: break;
    }
    return [&](std::size_t i) { return values.rgb(i); };
}

std::function<vec3(std::size_t)> ocio_painter(const Values& values, float gain, const OutputOptions& options) {
    std::vector<vec3> colors(values.pixels());
    for (std::size_t i = 0; i < colors.size(); ++i) colors[i] = gain * values.rgb(i);
    apply_ocio(options, colors);
    return [shown = std::move(colors)](std::size_t i) { return shown[i]; };
}

} // namespace

Bitmap draw_view(const Image& image, const View& view, const OutputOptions& options) {
    const Values values{image, view};
    const float gain = std::exp2(options.exposure);
    const auto paint = view.kind == ViewKind::light && uses_ocio(options)
                           ? ocio_painter(values, gain, options)
                           : painter(values, view, gain, options.tonemap);
    Bitmap picture = blank_picture(image, 3, options);
    const float white = picture.type == SampleType::uint8 ? 255 : 65535;
    tbb::parallel_for(std::size_t{0}, values.pixels(), [&](std::size_t i) {
        vec3 color = paint(i);
        // Halves go to the even level.
        for (int c = 0; c < 3; ++c) color[c] = color[c] > 0 ? std::rint(std::min(color[c], 1.0f) * white) / white : 0;
        store_pixel(picture, i, {color, 1});
    });
    return picture;
}

Image view_as_rgb(const Image& image, const View& view) {
    const Values values{image, view};
    Image rgb{image.width, image.height, image.window, {{"R"}, {"G"}, {"B"}}};
    for (std::size_t i = 0; i < values.pixels(); ++i) {
        for (int c = 0; c < 3; ++c) rgb.channels[c].values.push_back(values.rgb(i)[c]);
    }
    return rgb;
}

std::filesystem::path view_path(const std::filesystem::path& picture, const View& view) {
    return std::filesystem::path{picture}.replace_extension("." + view.name + picture.extension().string());
}

} // namespace angara::engine

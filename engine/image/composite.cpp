#include "image/composite.h"

#include <algorithm>
#include <span>

#include <tbb/parallel_for.h>

#include "image/see_through.h"
#include "image/shadow.h"
#include "image/shadow_fade.h"

namespace angara::engine {
namespace {

constexpr std::array color_channels{"R", "G", "B"};

float mean(const vec3& color) { return (color.r + color.g + color.b) / 3; }

/// Null where there is no such channel.
const float* values_of(const Image& image, std::string_view name) {
    const Channel* channel = image.find(name);
    return channel != nullptr ? channel->values.data() : nullptr;
}

float* values_of(Image& image, std::string_view name) {
    const auto channel = std::ranges::find(image.channels, name, &Channel::name);
    return channel != image.channels.end() ? channel->values.data() : nullptr;
}

template <typename AnyImage>
auto values_of(AnyImage& image, const std::array<const char*, 3>& names) {
    return std::array{values_of(image, names[0]), values_of(image, names[1]), values_of(image, names[2])};
}

vec3 color_at(const std::array<const float*, 3>& planes, std::size_t pixel) {
    return {planes[0][pixel], planes[1][pixel], planes[2][pixel]};
}

/// A file from elsewhere may have only some.
bool has_see_through(const Image& image) {
    const auto is_held = [&](const char* name) { return image.find(name) != nullptr; };
    return std::ranges::all_of(see_through_light_channels, is_held) &&
           std::ranges::all_of(see_through_share_channels, is_held) && is_held(see_through_shadow_channel);
}

bool has_guides(const Image& image) {
    return std::ranges::any_of(image.channels, [](const Channel& each) { return each.name.starts_with("denoise."); });
}

/// Stores the compositor's pixels in `result`, which is a copy of its image.
void store_parts(const Compositor& compositor, Image& result) {
    const std::array color = values_of(result, color_channels);
    float *alpha = values_of(result, "A"), *shadow = values_of(result, shadow_channel);
    tbb::parallel_for(0, result.window.height, [&](int y) {
        for (int x = 0; x < result.window.width; ++x) {
            const std::size_t pixel = std::size_t{1} * y * result.window.width + x;
            const PixelParts parts = compositor.at(x, y);
            const vec3 tinted = parts.color + parts.tint();
            for (int c = 0; c < 3; ++c) color.at(c)[pixel] = tinted[c];
            alpha[pixel] = parts.alpha();
            if (shadow != nullptr) shadow[pixel] = parts.shadow + mean(parts.through) * parts.shadow_behind_glass;
        }
    });
}

} // namespace

bool is_compositing_channel(std::string_view name) {
    return name == unlisted_shadow_channel || is_see_through_channel(name);
}

bool shows_through_glass(ImageFormat format, const OutputOptions& options) {
    if (options.transparent_glass) return true;
    if (format == ImageFormat::exr || format == ImageFormat::pfm) return false;
    // A black backdrop stands for none: the file is then the transparent picture without its alpha.
    return options.background || (format == ImageFormat::jpeg && options.backdrop != vec3{0});
}

bool shows_through_glass(std::span<const std::filesystem::path> files, const OutputOptions& options) {
    return std::ranges::any_of(
        files, [&](const std::filesystem::path& file) { return shows_through_glass(output_format(file), options); });
}

float PixelParts::alpha() const { return coverage + shadow - mean(through) * (1 - shadow_behind_glass); }

vec3 PixelParts::tint() const {
    // On white, this keeps the hue and the strongest channel.
    const float most = max_component(through), least = std::min({through.r, through.g, through.b});
    if (most <= least) return vec3{0};
    return (through - least) / (most - least) * std::max(most - mean(through), 0.0f) * (1 - shadow_behind_glass);
}

Compositor::Compositor(const Image& image, const OutputOptions& options, Glass glass)
    : image_(image), shadow_strength_(options.shadow_strength), fades_shadow_(options.background.has_value()),
      color_(values_of(image, color_channels)), alpha_(values_of(image, "A")),
      shadow_(values_of(image, image.find(shadow_channel) != nullptr ? shadow_channel : unlisted_shadow_channel)) {
    if (glass == Glass::opaque || !has_see_through(image)) return;
    light_ = values_of(image, see_through_light_channels);
    share_ = values_of(image, see_through_share_channels);
    glass_shadow_ = values_of(image, see_through_shadow_channel);
}

float Compositor::shown_shadow(float opacity, int x, int y) const {
    if (fades_shadow_) opacity = faded_shadow(opacity, x, y, image_);
    return std::min(opacity * shadow_strength_, 1.0f);
}

PixelParts Compositor::at(int x, int y) const {
    const std::size_t pixel = std::size_t{1} * y * image_.window.width + x;
    PixelParts parts{color_at(color_, pixel), alpha_ != nullptr ? alpha_[pixel] : 1};
    // A shadow that is shown as it is needs no parting from alpha, which keeps its bits.
    const bool parts_shadow = fades_shadow_ || shadow_strength_ != 1 || glass_shadow_ != nullptr;
    if (const float caught = parts_shadow && shadow_ != nullptr ? shadow_[pixel] : 0; caught > 0) {
        parts.coverage = std::max(parts.coverage - caught, 0.0f);
        const float uncovered = 1 - parts.coverage;
        if (uncovered > 0) parts.shadow = uncovered * shown_shadow(std::min(caught / uncovered, 1.0f), x, y);
    }
    if (glass_shadow_ == nullptr) return parts;

    // A denoiser filters each channel by itself, so they need not agree exactly.
    const vec3 share = glm::max(color_at(share_, pixel), 0.0f);
    parts.color = glm::max(parts.color - color_at(light_, pixel), 0.0f);
    parts.through = glm::min(share, parts.coverage);
    if (glass_shadow_[pixel] > 0 && parts.has_glass())
        parts.shadow_behind_glass = shown_shadow(std::min(glass_shadow_[pixel] / mean(share), 1.0f), x, y);
    return parts;
}

std::optional<Image> linear_composite(const Image& image, OutputOptions options) {
    const bool keeps_glass = !options.transparent_glass && has_guides(image);
    const auto is_left_out = [&](const Channel& channel) {
        return is_compositing_channel(channel.name) && !(keeps_glass && is_see_through_channel(channel.name));
    };
    const bool changes_shadow = options.shadow_strength != 1 && (image.find(shadow_channel) != nullptr ||
                                                                 image.find(unlisted_shadow_channel) != nullptr);
    const bool changes_glass = options.transparent_glass && has_see_through(image);
    if (!changes_shadow && std::ranges::none_of(image.channels, is_left_out)) return {};

    Image result{image.width, image.height, image.window, {}, image.attributes, image.views};
    std::ranges::remove_copy_if(image.channels, std::back_inserter(result.channels), is_left_out);
    const auto is_held = [&](const char* name) { return image.find(name) != nullptr; };
    if (!(changes_shadow || changes_glass) || !std::ranges::all_of(color_channels, is_held) || !is_held("A"))
        return result;

    options.background.reset();
    store_parts({image, options, changes_glass ? Compositor::Glass::see_through : Compositor::Glass::opaque}, result);
    if (float* behind_glass = values_of(result, see_through_shadow_channel)) {
        for (float& value : std::span{behind_glass, result.channels.front().values.size()})
            value *= options.shadow_strength;
    }
    return result;
}

} // namespace angara::engine

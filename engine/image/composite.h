// How shadows and clear glass meet what lies behind the picture. It comes after denoising, as a file is written.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "image/output.h"

namespace angara::engine {

/// Holds a catcher's shadow in place of `shadow_channel`, where no file is to get that.
inline constexpr const char* unlisted_shadow_channel = "unlisted.shadow.A";

/// Whether a channel only serves compositing, and is hidden from users.
bool is_compositing_channel(std::string_view name);

/// Whether a file of this format shows something else through clear glass than the scene's own sky.
bool shows_through_glass(ImageFormat format, const OutputOptions& options);

/// Whether one of these files does.
bool shows_through_glass(std::span<const std::filesystem::path> files, const OutputOptions& options);

/// A pixel, taken apart into what covers the background and what lets it show.
struct PixelParts {
    /// Linear and premultiplied, without the light that came through clear glass.
    vec3 color{0};
    /// The share of the pixel that objects cover, glass included.
    float coverage = 1;
    /// The share that a catcher's shadow covers beside them.
    float shadow = 0;
    /// The share of the background that shows through glass; at most `coverage`.
    vec3 through{0};
    /// The opacity of the shadow on that part of the background.
    float shadow_behind_glass = 0;

    bool has_glass() const { return max_component(through) > 0; }
    /// With the glass see-through.
    float alpha() const;
    /// One alpha cannot tint what lies behind it, so coloured glass adds this colour of its own.
    vec3 tint() const;
};

/// Takes an image's pixels apart. The image must have R, G and B, and outlive it.
class Compositor {
public:
    enum class Glass { opaque, see_through };

    /// With `options.background`, the shadow fades as `faded_shadow` says.
    Compositor(const Image& image, const OutputOptions& options, Glass glass);

    /// `x` and `y` count within the image's window.
    PixelParts at(int x, int y) const;

private:
    float shown_shadow(float opacity, int x, int y) const;

    const Image& image_;
    const float shadow_strength_;
    const bool fades_shadow_;
    std::array<const float*, 3> color_{}, light_{}, share_{};
    const float *alpha_, *shadow_, *glass_shadow_ = nullptr;
};

/// What an EXR or PFM holds of an image, or nothing where that is the image itself. The see-through channels stay only
/// beside a denoiser's guides, so that the file can be denoised and composited later.
std::optional<Image> linear_composite(const Image& image, OutputOptions options);

} // namespace angara::engine

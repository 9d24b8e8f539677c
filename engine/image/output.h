#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "image/image.h"
#include "image/tonemap.h"

namespace angara::engine {

struct OutputOptions {
    /// Tone-mapped formats: in stops, before tone mapping. EXR and PFM stay as rendered.
    float exposure = 0;
    Tonemap tonemap = Tonemap::neutral;
    /// Tone-mapped formats: laid under the picture after tone mapping, so it is sRGB-encoded, in [0, 1]. Without it,
    /// PNG and TIFF keep alpha and JPEG lies on `backdrop`.
    std::optional<vec3> background;
    /// EXR: stores the colour channels as half floats.
    bool half = false;
    /// EXR: none, rle, zips, zip, piz, or the lossy pxr24, b44, b44a, dwaa and dwab. An image with a channel that is
    /// not a colour gets zip in place of a lossy one.
    std::string compression = "zip";
    /// JPEG: from 1 to 100.
    int quality = 95;
    /// JPEG: what it lies on without a `background`.
    vec3 backdrop{0};
    /// Whether clear glass is see-through in alpha. Under a `background` it always is.
    bool transparent_glass = false;
    /// Multiplies the opacity of a catcher's shadow.
    float shadow_strength = 1;
    /// EXR: what its colours are converted to.
    ColorSpace color_space = ColorSpace::rec709;
    /// PNG and TIFF: 8 or 16.
    int bit_depth = 8;
    /// Tone-mapped formats: the absolute path of an OpenColorIO config, whose view then replaces `tonemap`.
    std::string ocio;
    /// Empty for the config's first display, its first view, and no look.
    std::string display, view, look;
};

enum class ImageFormat { exr, pfm, png, jpeg, tiff };

/// The format that the extension names, in any letter case. Throws an input error for any other extension.
ImageFormat output_format(const std::filesystem::path& path);

/// Throws an input error for a value out of range, or an OpenColorIO view that cannot be had.
void check_options(const OutputOptions& options);

/// Throws now what `write_image` would throw after the render: an input error for a bad extension or option, an output
/// error for a path that cannot be written.
void check_output(const std::filesystem::path& path, const OutputOptions& options);

/// Writes atomically. EXR holds every channel and attribute, with the image's window as its data window. The other
/// formats are as large as the window and hold R, G and B; PNG and TIFF also hold A, unless every pixel is opaque. With
/// them each of the image's views goes to a file of its own: "shot.depth.png" for "shot.png".
void write_image(const std::filesystem::path& path, const Image& image, const OutputOptions& options);

} // namespace angara::engine

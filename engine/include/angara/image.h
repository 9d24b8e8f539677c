#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "angara/detail.h"
#include "angara/settings.h"
#include "angara/transform.h"

namespace angara {

/// What is not set is as the scene file says, or else as on the command line.
struct SaveOptions {
    /// PNG, JPEG and TIFF: in stops.
    std::optional<float> exposure;
    /// PNG, JPEG and TIFF: "neutral", "agx", "aces", "srgb" or "product". "agx" and "aces" are fits; for the transforms
    /// themselves, see `ocio`.
    std::optional<std::string> tonemap;
    /// EXR: stores colours as half floats.
    bool half = false;
    /// EXR: "none", "zip", "piz", "dwaa" and so on.
    std::optional<std::string> compression;
    /// PNG, JPEG and TIFF: lays a transparent picture over this colour, which is sRGB-encoded, from 0 to 1.
    std::optional<Vec3> background;
    /// Makes clear glass see-through in the alpha of a transparent picture. Over a `background` it always is.
    bool transparent_glass = false;
    /// Multiplies the opacity of a caught shadow.
    std::optional<float> shadow_strength;
    /// EXR: converts the colours to "rec709", "acescg", "aces2065-1", "rec2020" or "p3-d65", all linear. By default
    /// Rec. 709, or the space of the file that the image was loaded from.
    std::optional<std::string> color_space;
    /// PNG and TIFF: 8 or 16 bits for each sample.
    std::optional<int> bit_depth;
    /// PNG, JPEG and TIFF: an OpenColorIO config, whose view takes the place of `tonemap`. It needs the OpenImageIO
    /// module. The environment variable OCIO stands in for it only where a display, a view or a look is given.
    std::optional<std::filesystem::path> ocio;
    /// By default the config's first display, and that display's first view.
    std::optional<std::string> ocio_display, ocio_view;
    /// Applied before the view.
    std::optional<std::string> ocio_look;
};

/// Throws an input error for a value out of range, or an OpenColorIO view that cannot be had.
void check_save_options(const SaveOptions& options);

/// Throws now what `Image::save` would throw after the render.
void check_image_path(const std::filesystem::path& path, const SaveOptions& options = {});

/// A rendered frame: linear Rec. 709, with premultiplied alpha. Copies share the pixels.
class Image {
public:
    /// Reads an EXR or a PFM file, and converts its colours to Rec. 709. Throws an input error.
    static Image load(const std::filesystem::path& path);

    /// The part of the frame that the channels hold: all of it, or the crop.
    Window window() const;
    /// Fewer than were asked for where the time limit came first.
    int samples_per_pixel() const;

    /// As in an EXR file: "R", "G", "B", "A", and those of the AOVs, such as "Z" and "normal.X".
    std::vector<std::string> channel_names() const;
    /// The window's values, in rows from the top, valid as long as a copy of the image lives. Throws an input error
    /// where there is no such channel.
    std::span<const float> channel(std::string_view name) const;

    /// The texts of an EXR file's header, such as the manifests of IDs and of Cryptomatte.
    std::map<std::string, std::string> metadata() const;

    /// R, G, B and A of the window alone, with no side longer than this. Each pixel is the mean of a square.
    Image thumbnail(int longest_side) const;

    /// Writes the format that the extension names, atomically; with any but EXR, each AOV goes to a file beside it.
    /// Throws an input or an output error.
    void save(const std::filesystem::path& path, const SaveOptions& options = {}) const;

private:
    friend struct detail::Access;
    Image() = default;
    std::shared_ptr<const detail::ImageState> state_;
};

} // namespace angara

// What a session in `SessionMode::display` draws for a screen.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "angara/image.h"

namespace angara {

namespace detail {
struct DisplayImageState;
}

/// How pictures are drawn.
struct DisplayOptions {
    /// These three are as in `SaveOptions`.
    float exposure = 0;
    std::string tonemap = "neutral";
    std::optional<Vec3> background;
    /// A `Layer::view`. Where the frame has no such view, the picture itself is drawn.
    std::string view;
    /// It needs a denoiser or the AOV "denoise" among the frame's settings.
    bool denoise = false;
};

/// One of the pictures that an AOV gives; "light-groups" has one for each group. Without names, the picture itself.
struct Layer {
    std::string aov, view;

    bool operator==(const Layer&) const = default;
};

/// What one device has done for a picture.
struct DeviceWork {
    std::string device;
    /// Camera paths, and bytes of the device's memory.
    std::uint64_t samples = 0, memory = 0;
    bool failed = false;
};

struct ChannelValue {
    /// As in `Image::channel_names`.
    std::string channel;
    float value = 0;
    /// For an ID: the path or name that it stands for, which is empty for the background.
    std::optional<std::string> name;
};

/// A frame at one moment, drawn for a screen. It never changes, and copies share it.
class DisplayImage {
public:
    /// These three are as in `Snapshot`.
    std::uint64_t frame() const;
    int reduction() const;
    bool is_finished() const;

    int width() const;
    int height() const;
    /// RGBA with straight alpha, sRGB-encoded, in rows from the top. Valid as long as a copy lives.
    std::span<const std::uint8_t> pixels() const;

    /// The fewest that a pixel has, or the most once it is finished; and the time spent on them.
    int samples_per_pixel() const;
    double seconds() const;
    std::vector<DeviceWork> devices() const;

    /// Every layer that its scene can give, whether or not the frame's settings ask for it.
    std::vector<Layer> layers() const;

    /// The linear channels behind it. A frame's first picture is made in haste, and may have none.
    std::optional<Image> image() const;
    /// The linear values of a layer, or of R, G, B and A where the frame lacks it. Empty outside the picture, and
    /// without linear channels.
    std::vector<ChannelValue> values_at(const Layer& layer, int x, int y) const;
    /// As `Image::save`, except that with a format without layers only this `view` goes to a file beside it. Throws an
    /// input error without linear channels.
    void save(const std::filesystem::path& path, const SaveOptions& options = {}, std::string_view view = {}) const;

    /// Whether one is a copy of the other.
    bool operator==(const DisplayImage& other) const;

private:
    friend struct detail::Access;
    DisplayImage() = default;
    std::shared_ptr<const detail::DisplayImageState> state_;
};

} // namespace angara

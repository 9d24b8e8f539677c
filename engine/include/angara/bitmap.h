#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>

#include "angara/detail.h"
#include "angara/load_options.h"

namespace angara {

/// The pixels of a texture or a sky. They never change, and copies share them.
class Bitmap {
public:
    /// Copies interleaved rows, from the top. The channels are grey (1), grey and alpha (2), RGB (3) or RGBA (4), and
    /// alpha is straight. Floats are linear, finite and not negative. Throws an input error.
    Bitmap(int width, int height, int channels, std::span<const std::uint8_t> samples);
    Bitmap(int width, int height, int channels, std::span<const std::uint16_t> samples);
    Bitmap(int width, int height, int channels, std::span<const float> samples);

    /// Reads any format that a texture may have. Of the options, `confine`, `strict` and the log apply. Throws an input
    /// error. With `<UDIM>` in the file's name, it reads a set of tiles. An EXR file's colours are converted to
    /// Rec. 709, but an input that takes data, such as a normal, still gets the values of the file.
    static Bitmap load(const std::filesystem::path& path, const LoadOptions& options = {});

    /// A set of UDIM tiles, by their numbers from 1001 to 2000, for a material's texture. Its own pixels are one texel,
    /// which shows where it has no tile. Throws an input error.
    static Bitmap from_tiles(const std::map<int, Bitmap>& tiles);
    /// Empty unless it is such a set.
    std::map<int, Bitmap> tiles() const;

    int width() const;
    int height() const;
    int channels() const;
    /// The file or image that it was read from, or "in memory".
    std::string name() const;
    /// As the constructors take them. They live as long as any copy of the bitmap.
    std::variant<std::span<const std::uint8_t>, std::span<const std::uint16_t>, std::span<const float>> samples() const;

    /// Whether they share their pixels.
    bool operator==(const Bitmap& other) const;

private:
    friend struct detail::Access;
    Bitmap() = default;
    std::shared_ptr<const engine::Bitmap> state_;
};

} // namespace angara

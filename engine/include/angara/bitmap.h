#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "angara/detail.h"
#include "angara/load_options.h"

namespace angara {

/// The pixels of a texture or a sky. They never change, and copies share them.
class Bitmap {
public:
    /// Copies interleaved rows, from the top. The channels are grey (1), grey and alpha (2), RGB (3) or RGBA (4), and
    /// alpha is straight. Floats are linear, finite and not negative. Throws an input error.
    Bitmap(int width, int height, int channels, std::span<const std::uint8_t> samples);
    Bitmap(int width, int height, int channels, std::span<const float> samples);

    /// Reads any format that a texture may have. Of the options, `confine`, `strict` and the log apply. Throws an input
    /// error.
    static Bitmap load(const std::filesystem::path& path, const LoadOptions& options = {});

    int width() const;
    int height() const;

private:
    friend struct detail::Access;
    Bitmap() = default;
    std::shared_ptr<const detail::BitmapState> state_;
};

} // namespace angara

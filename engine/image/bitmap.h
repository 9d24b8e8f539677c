#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/math.h"

namespace angara::engine {

enum class SampleType { uint8, uint16, float32 };

/// In bytes.
constexpr std::size_t sample_size(SampleType type) {
    if (type == SampleType::uint8) return 1;
    return type == SampleType::uint16 ? 2 : 4;
}

/// A decoded texture or sky map, at the precision of its file. Rows run from the top, and alpha is straight.
struct Bitmap {
    /// For messages.
    std::string name;
    int width = 0, height = 0;
    /// 1: grey. 2: grey and alpha. 3: RGB. 4: RGBA.
    int channels = 0;
    SampleType type = SampleType::uint8;
    /// Interleaved. Floats are finite.
    std::vector<std::byte> samples;
    /// For a set of UDIM tiles, by their numbers. Its own samples are then one texel, which shows where it has no tile.
    std::map<int, std::shared_ptr<const Bitmap>> tiles;
    /// Where its colours were converted to Rec. 709: the file's own values, for inputs that take data.
    std::shared_ptr<const Bitmap> as_data;
    /// Where its colours were divided by alpha: the undivided ones, which are the light of a sky or a lamp.
    std::shared_ptr<const Bitmap> as_light;

    bool has_alpha() const { return channels == 2 || channels == 4; }
    /// RGBA with integers scaled to [0, 1], and no colour space applied.
    vec4 texel(int x, int y) const;
};

float srgb_to_linear(float encoded);
float linear_to_srgb(float linear);

} // namespace angara::engine

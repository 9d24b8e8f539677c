#include "image/bitmap.h"

#include <cmath>
#include <cstdint>
#include <cstring>

namespace angara::engine {
namespace {

template <typename Sample>
vec4 read_texel(const Bitmap& bitmap, std::size_t index, float white) {
    const auto channel = [&](int c) {
        Sample sample{};
        std::memcpy(&sample, &bitmap.samples[(index * bitmap.channels + c) * sizeof sample], sizeof sample);
        return static_cast<float>(sample) / white;
    };
    const vec3 color = bitmap.channels < 3 ? vec3{channel(0)} : vec3{channel(0), channel(1), channel(2)};
    return {color, bitmap.has_alpha() ? channel(bitmap.channels - 1) : 1.0f};
}

} // namespace

vec4 Bitmap::texel(int x, int y) const {
    const std::size_t index = static_cast<std::size_t>(y) * width + x;
    if (type == SampleType::uint8) return read_texel<std::uint8_t>(*this, index, 255);
    if (type == SampleType::uint16) return read_texel<std::uint16_t>(*this, index, 65535);
    return read_texel<float>(*this, index, 1);
}

// IEC 61966-2-1.
float srgb_to_linear(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : std::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

float linear_to_srgb(float linear) {
    return linear <= 0.0031308f ? linear * 12.92f : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
}

} // namespace angara::engine

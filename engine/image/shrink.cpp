#include "image/shrink.h"

#include <algorithm>
#include <cmath>
#include <limits>

// Debian's build of stb has assertions, which would end the process over the rounding of a filter's weights.
#define STBIR_ASSERT(condition)
#define STB_IMAGE_RESIZE_STATIC
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_image_resize.h>

#include "base/error.h"

namespace angara::engine {
namespace {

stbir_datatype datatype(SampleType type) {
    if (type == SampleType::float32) return STBIR_TYPE_FLOAT;
    return type == SampleType::uint8 ? STBIR_TYPE_UINT8 : STBIR_TYPE_UINT16;
}

} // namespace

Bitmap shrink(const Bitmap& bitmap, int longest_side, Content content) {
    const double scale = static_cast<double>(longest_side) / std::max(bitmap.width, bitmap.height);
    const auto scaled = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
    Bitmap small{bitmap.name, scaled(bitmap.width), scaled(bitmap.height), bitmap.channels, bitmap.type};
    const std::size_t size = sample_size(small.type) * small.width * small.height * small.channels;
    if (size > std::numeric_limits<int>::max()) {
        fail(ErrorKind::input, "{}: scaled down, it is past the limit of 2 GiB; lower --max-texture-size", bitmap.name);
    }
    small.samples.resize(size);

    const bool is_color = content == Content::color;
    const int alpha = is_color && bitmap.has_alpha() ? bitmap.channels - 1 : STBIR_ALPHA_CHANNEL_NONE;
    const bool is_srgb = is_color && bitmap.type != SampleType::float32;
    // A box keeps the mean, and cannot ring into negative light.
    if (stbir_resize(bitmap.samples.data(), bitmap.width, bitmap.height, 0, small.samples.data(), small.width,
                     small.height, 0, datatype(bitmap.type), bitmap.channels, alpha, 0, STBIR_EDGE_CLAMP,
                     STBIR_EDGE_CLAMP, STBIR_FILTER_BOX, STBIR_FILTER_BOX,
                     is_srgb ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, nullptr) == 0) {
        throw std::bad_alloc{};
    }
    return small;
}

} // namespace angara::engine

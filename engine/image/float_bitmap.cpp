#include "image/float_bitmap.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include <tbb/parallel_for.h>

#include "base/error.h"
#include "image/cube_map.h"

namespace angara::engine {
namespace {

std::span<float> samples_of(Bitmap& bitmap) {
    return {reinterpret_cast<float*>(bitmap.samples.data()), bitmap.samples.size() / sizeof(float)};
}

/// Grey or RGB, and then alpha if there is any.
std::vector<const Channel*> texture_channels(const Image& image, const std::string& name) {
    std::vector<const Channel*> channels{image.find("R"), image.find("G"), image.find("B")};
    if (std::count(channels.begin(), channels.end(), nullptr) > 0) {
        if (image.channels.size() == 1) return {image.channels.data()};
        channels = {image.find("Y")};
        if (!channels[0]) fail(ErrorKind::input, "{}: the image has neither R, G and B channels nor Y", name);
    }
    if (const Channel* alpha = image.find("A")) channels.push_back(alpha);
    return channels;
}

/// A few bytes could else ask for gigabytes of black.
void check_padding(const Image& image, const std::string& name) {
    constexpr std::int64_t always_allowed = std::int64_t{8192} * 4096, most_growth = 64;
    const Window& data = image.window;
    if (std::int64_t{image.width} * image.height <= std::max(always_allowed, most_growth * data.width * data.height))
        return;
    fail(ErrorKind::input, "{}: its display window of {} x {} is too large for its data window of {} x {}", name,
         image.width, image.height, data.width, data.height);
}

/// Lays the data window into the frame. Alpha stays premultiplied.
Bitmap interleave(const Image& image, const std::string& name) {
    check_padding(image, name);
    const std::vector<const Channel*> channels = texture_channels(image, name);
    Bitmap bitmap{name, image.width, image.height, static_cast<int>(channels.size()), SampleType::float32};
    bitmap.samples.resize(sizeof(float) * channels.size() * image.width * image.height);
    const std::span<float> samples = samples_of(bitmap);
    const std::int64_t left = image.window.x, top = image.window.y, width = image.window.width;
    const std::int64_t right = std::min<std::int64_t>(left + width, image.width);
    const std::int64_t bottom = std::min<std::int64_t>(top + image.window.height, image.height);
    for (std::int64_t y = std::max<std::int64_t>(top, 0); y < bottom; ++y) {
        for (std::int64_t x = std::max<std::int64_t>(left, 0); x < right; ++x) {
            for (std::size_t c = 0; c < channels.size(); ++c)
                samples[(y * image.width + x) * channels.size() + c] =
                    channels[c]->values[(y - top) * width + x - left];
        }
    }
    return bitmap;
}

/// Light cannot be negative, so a colour outside Rec. 709 is clipped.
void convert(Bitmap& bitmap, const glm::dmat3& matrix) {
    const std::span<float> samples = samples_of(bitmap);
    tbb::parallel_for(std::size_t{0}, samples.size() / bitmap.channels, [&](std::size_t index) {
        const std::span<float> texel = samples.subspan(index * bitmap.channels, 3);
        const glm::dvec3 color = matrix * glm::dvec3{texel[0], texel[1], texel[2]};
        for (int c = 0; c < 3; ++c)
            texel[c] = static_cast<float>(std::clamp<double>(color[c], 0, std::numeric_limits<float>::max()));
    });
}

/// Whether dividing by alpha changes it.
bool has_partial_alpha(Bitmap& bitmap) {
    const std::span<float> samples = samples_of(bitmap);
    for (std::size_t i = bitmap.channels - 1; bitmap.has_alpha() && i < samples.size(); i += bitmap.channels) {
        if (samples[i] > 0 && samples[i] != 1) return true;
    }
    return false;
}

/// Returns how many texels overflowed, and are now black.
std::size_t divide_by_alpha(Bitmap& bitmap) {
    const std::span<float> samples = samples_of(bitmap);
    const int colors = bitmap.channels - 1;
    for (std::size_t i = 0; i < samples.size(); i += bitmap.channels) {
        for (int c = 0; c < colors && samples[i + colors] > 0; ++c) samples[i + c] /= samples[i + colors];
    }
    return blacken_non_finite_texels(bitmap);
}

void make_opaque(Bitmap& bitmap) {
    const std::span<float> samples = samples_of(bitmap);
    for (std::size_t i = bitmap.channels - 1; i < samples.size(); i += bitmap.channels) samples[i] = 1;
}

} // namespace

DecodedBitmap bitmap_of(StoredImage stored, const std::string& name, std::optional<BitmapUse> use) {
    DecodedBitmap decoded{.is_reinterpreted = stored.is_cube_map || !fills_frame(stored.image)};
    Bitmap& bitmap = decoded.bitmap = interleave(std::exchange(stored.image, {}), name);
    decoded.repaired_texels = blacken_non_finite_texels(bitmap);
    if (stored.is_cube_map) {
        bitmap = unfold_cube_map(bitmap);
        blacken_non_finite_texels(bitmap);
    }

    if (stored.to_rec709 && bitmap.channels >= 3 && use != BitmapUse::data) {
        if (!use) decoded.as_data = std::make_shared<Bitmap>(bitmap);
        convert(bitmap, *stored.to_rec709);
        decoded.is_reinterpreted |= use.has_value();
    }
    if (!has_partial_alpha(bitmap)) return decoded;
    if (use == BitmapUse::light) {
        make_opaque(bitmap);
        decoded.is_reinterpreted = true;
        return decoded;
    }
    if (!use) make_opaque(*(decoded.as_light = std::make_shared<Bitmap>(bitmap)));
    if (decoded.as_data) divide_by_alpha(*decoded.as_data);
    decoded.repaired_texels += divide_by_alpha(bitmap);
    return decoded;
}

std::size_t blacken_non_finite_texels(Bitmap& bitmap) {
    if (bitmap.type != SampleType::float32) return 0;
    const std::span<float> samples = samples_of(bitmap);
    std::size_t count = 0;
    for (std::size_t first = 0; first < samples.size(); first += bitmap.channels) {
        const std::span<float> texel = samples.subspan(first, bitmap.channels);
        if (std::ranges::all_of(texel, [](float value) { return std::isfinite(value); })) continue;
        std::ranges::fill(texel, 0);
        ++count;
    }
    return count;
}

} // namespace angara::engine

#include "image/decode.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/file.h"
#include "base/file_probe.h"
#include "base/isolated.h"
#include "image/exr.h"
#include "image/jpeg_decoder.h"
#include "image/oiio.h"
#include "image/pfm.h"
#include "image/raw_bitmap.h"
#include "image/stb.h"

namespace angara::engine {
namespace {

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

/// With straight alpha.
Bitmap interleave(const Image& image, const std::string& name) {
    const std::vector<const Channel*> channels = texture_channels(image, name);
    const int count = static_cast<int>(channels.size());
    Bitmap bitmap{name, image.window.width, image.window.height, count, SampleType::float32};
    const std::size_t texels = channels[0]->values.size(), texel_size = count * sizeof(float);
    bitmap.samples.resize(texels * texel_size);
    for (std::size_t i = 0; i < texels; ++i) {
        const float alpha = bitmap.has_alpha() ? channels.back()->values[i] : 1;
        vec4 texel{0};
        for (int c = 0; c < count; ++c) texel[c] = channels[c]->values[i] / (c < count - 1 && alpha > 0 ? alpha : 1);
        std::memcpy(&bitmap.samples[i * texel_size], &texel, texel_size);
    }
    return bitmap;
}

Bitmap decode_any(std::string_view bytes, const std::string& name, ReaderPool& readers) {
    if (is_exr(bytes)) return interleave(decode_exr(bytes, name), name);
    if (is_pfm(bytes)) return interleave(decode_pfm(bytes, name), name);
    try {
        if (is_raw_bitmap(bytes)) return decode_raw_bitmap(bytes);
        if (is_jpeg(bytes)) return decode_jpeg(bytes);
        return needs_oiio(bytes) ? decode_with_oiio(bytes, readers) : decode_with_stb(bytes, readers);
    } catch (const Error& error) {
        fail(error.kind(), "{}: {}", name, error.what());
    }
}

/// Returns how many there were.
std::size_t blacken_non_finite_texels(Bitmap& bitmap) {
    if (bitmap.type != SampleType::float32) return 0;
    const std::size_t texel_size = bitmap.channels * sizeof(float);
    std::size_t count = 0;
    for (std::size_t offset = 0; offset < bitmap.samples.size(); offset += texel_size) {
        const auto* texel = reinterpret_cast<const float*>(&bitmap.samples[offset]);
        if (std::all_of(texel, texel + bitmap.channels, [](float value) { return std::isfinite(value); })) continue;
        std::memset(&bitmap.samples[offset], 0, texel_size);
        ++count;
    }
    return count;
}

} // namespace

DecodedBitmap decode_bitmap(std::string_view bytes, const std::string& name) {
    ReaderPool readers;
    return decode_bitmap(bytes, name, readers);
}

DecodedBitmap decode_bitmap(std::string_view bytes, const std::string& name, ReaderPool& readers) {
    DecodedBitmap decoded{decode_any(bytes, name, readers)};
    decoded.bitmap.name = name;
    decoded.repaired_texels = blacken_non_finite_texels(decoded.bitmap);
    return decoded;
}

Image read_image(const std::filesystem::path& path) {
    // A large file of another kind is refused without being read.
    std::string bytes = read_start(path, 16);
    if (bytes.empty() || is_exr(bytes) || is_pfm(bytes)) bytes = read_file(path);
    if (is_exr(bytes)) return decode_exr(bytes, path.string());
    if (is_pfm(bytes)) return decode_pfm(bytes, path.string());
    fail(ErrorKind::input, "{}: not an EXR or PFM image", path.string());
}

} // namespace angara::engine

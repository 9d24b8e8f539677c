#include "image/decode.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>

#include <stb/stb_image.h>

#include "base/file.h"
#include "image/exr.h"
#include "image/pfm.h"
#include "image/size_limit.h"

namespace angara::engine {
namespace {

Bitmap decode_with_stb(std::string_view bytes, const std::string& name) {
    if (bytes.size() > std::numeric_limits<int>::max()) fail(ErrorKind::input, "{}: the file is past 2 GiB", name);
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = static_cast<int>(bytes.size());
    Bitmap bitmap{name};
    if (stbi_info_from_memory(data, size, &bitmap.width, &bitmap.height, &bitmap.channels) == 0) {
        fail(ErrorKind::input, "{}: not a readable PNG, JPEG, HDR, TGA, BMP, GIF, PSD, EXR or PFM image", name);
    }
    // A BMP whose rows run from the top reports a negative height.
    check_image_size(name, bitmap.width, std::abs(std::int64_t{bitmap.height}));

    std::unique_ptr<void, decltype(&stbi_image_free)> samples{nullptr, stbi_image_free};
    const auto load = [&](SampleType type, auto loader) {
        bitmap.type = type;
        samples.reset(loader(data, size, &bitmap.width, &bitmap.height, &bitmap.channels, 0));
    };
    if (stbi_is_hdr_from_memory(data, size) != 0) {
        load(SampleType::float32, stbi_loadf_from_memory);
    } else if (stbi_is_16_bit_from_memory(data, size) != 0) {
        load(SampleType::uint16, stbi_load_16_from_memory);
    } else {
        load(SampleType::uint8, stbi_load_from_memory);
    }
    if (!samples) {
        const char* reason = stbi_failure_reason();
        fail(ErrorKind::input, "{}: the image is damaged or cut short ({})", name, reason ? reason : "no details");
    }
    const auto* first = static_cast<const std::byte*>(samples.get());
    bitmap.samples.assign(first, first + sample_size(bitmap.type) * bitmap.width * bitmap.height * bitmap.channels);
    return bitmap;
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

DecodedBitmap interleave(const Image& image, const std::string& name) {
    const std::vector<const Channel*> channels = texture_channels(image, name);
    const int count = static_cast<int>(channels.size());
    DecodedBitmap decoded{{name, image.window.width, image.window.height, count, SampleType::float32}};
    const std::size_t texels = channels[0]->values.size(), texel_size = count * sizeof(float);
    decoded.bitmap.samples.resize(texels * texel_size);
    for (std::size_t i = 0; i < texels; ++i) {
        const float alpha = decoded.bitmap.has_alpha() ? channels.back()->values[i] : 1;
        vec4 texel{0};
        bool finite = true;
        for (int c = 0; c < count; ++c) {
            const bool premultiplied = c < count - 1 && alpha > 0;
            texel[c] = channels[c]->values[i] / (premultiplied ? alpha : 1);
            finite = finite && std::isfinite(texel[c]);
        }
        if (finite) {
            std::memcpy(&decoded.bitmap.samples[i * texel_size], &texel, texel_size);
        } else {
            ++decoded.repaired_texels;
        }
    }
    return decoded;
}

} // namespace

DecodedBitmap decode_bitmap(std::string_view bytes, const std::string& name) {
    if (is_exr(bytes)) return interleave(decode_exr(bytes, name), name);
    if (is_pfm(bytes)) return interleave(decode_pfm(bytes, name), name);
    return {decode_with_stb(bytes, name)};
}

Image read_image(const std::filesystem::path& path) {
    const std::string bytes = read_file(path);
    if (is_exr(bytes)) return decode_exr(bytes, path.string());
    if (is_pfm(bytes)) return decode_pfm(bytes, path.string());
    fail(ErrorKind::input, "{}: not an EXR or PFM image", path.string());
}

} // namespace angara::engine

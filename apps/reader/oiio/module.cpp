#include "reader/oiio/module.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <webp/decode.h>

namespace angara::engine {
namespace {

constexpr const char* straight_alpha = "oiio:UnassociatedAlpha";

[[noreturn]] void refuse(const std::string& reason) {
    throw std::runtime_error(reason.empty() ? "it is damaged or cut short" : reason.substr(0, reason.find('\n')));
}

void allocate(Bitmap& bitmap) {
    bitmap.samples.resize(sample_size(bitmap.type) * bitmap.width * bitmap.height * bitmap.channels);
}

template <typename Sample>
void unpremultiply(Bitmap& bitmap) {
    constexpr bool is_integer = std::is_integral_v<Sample>;
    constexpr float white = is_integer ? std::numeric_limits<Sample>::max() : 1;
    auto* texel = reinterpret_cast<Sample*>(bitmap.samples.data());
    const int colors = bitmap.channels - 1;
    for (const Sample* end = texel + bitmap.samples.size() / sizeof(Sample); texel < end; texel += bitmap.channels) {
        for (int c = 0; c < colors && texel[colors] > 0; ++c) {
            const float value = texel[c] * white / texel[colors];
            texel[c] = static_cast<Sample>(is_integer ? std::min(value + 0.5f, white) : value);
        }
    }
}

/// A bitmap without its samples. Channels beyond colour and alpha are left out.
Bitmap describe(const OIIO::ImageSpec& spec) {
    const int colors = spec.nchannels < 3 ? 1 : 3;
    Bitmap bitmap{"", spec.width, spec.height, std::min(spec.nchannels, colors + 1), SampleType::float32};
    if (spec.format == OIIO::TypeUInt8) bitmap.type = SampleType::uint8;
    if (spec.format == OIIO::TypeUInt16) bitmap.type = SampleType::uint16;
    return bitmap;
}

Bitmap decode(const char* reader, const std::string& path, OiioModule::SizeCheck check) {
    // Other files are decoded meanwhile.
    OIIO::attribute("threads", 1);
    // Two channels in DDS are a normal map without its Z.
    OIIO::attribute("dds:bc5normal", 1);
    OIIO::ImageSpec wishes, spec;
    wishes.attribute(straight_alpha, 1);
    const auto input = OIIO::ImageInput::create(reader);
    if (!input) refuse(OIIO::geterror());
    if (!input->open(path, spec, wishes)) refuse(input->geterror());
    check(spec.width, spec.height);
    if (spec.depth != 1 || spec.deep || spec.nchannels < 1) refuse("it is not a flat picture");

    Bitmap bitmap = describe(spec);
    allocate(bitmap);
    const OIIO::TypeDesc type = bitmap.type == SampleType::float32 ? OIIO::TypeFloat : spec.format;
    if (!input->read_image(0, 0, 0, bitmap.channels, type, bitmap.samples.data())) refuse(input->geterror());

    // A TIFF file may store its colours premultiplied, and a tx file always does.
    const bool is_premultiplied = std::string_view{reader} == "tiff" && spec.get_int_attribute(straight_alpha) == 0;
    if (is_premultiplied && bitmap.has_alpha() && spec.alpha_channel == bitmap.channels - 1) {
        if (bitmap.type == SampleType::uint8) unpremultiply<std::uint8_t>(bitmap);
        if (bitmap.type == SampleType::uint16) unpremultiply<std::uint16_t>(bitmap);
        if (bitmap.type == SampleType::float32) unpremultiply<float>(bitmap);
    }
    return bitmap;
}

/// OpenImageIO 2.4 premultiplies WebP whatever it is told, which loses the colours under a low alpha.
Bitmap decode_webp(std::string_view bytes, OiioModule::SizeCheck check) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) refuse("");
    if (features.has_animation != 0) refuse("it is an animation");
    check(features.width, features.height);
    Bitmap bitmap{"", features.width, features.height, features.has_alpha != 0 ? 4 : 3};
    allocate(bitmap);
    const auto decode_into = bitmap.has_alpha() ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    auto* out = reinterpret_cast<std::uint8_t*>(bitmap.samples.data());
    if (!decode_into(data, bytes.size(), out, bitmap.samples.size(), bitmap.width * bitmap.channels)) refuse("");
    return bitmap;
}

std::string encode_tiff(const Bitmap& bitmap) {
    const OIIO::TypeDesc type = bitmap.type == SampleType::uint16 ? OIIO::TypeUInt16 : OIIO::TypeUInt8;
    OIIO::ImageSpec spec{bitmap.width, bitmap.height, bitmap.channels, type};
    spec.attribute(straight_alpha, 1);
    spec.attribute("compression", "zip");
    // Else it is the time of writing, and equal pictures would be different files.
    spec.attribute("DateTime", "");
    OIIO::Filesystem::IOVecOutput file;
    const auto output = OIIO::ImageOutput::create("tiff", &file);
    if (!output) refuse(OIIO::geterror());
    if (!output->open("picture.tif", spec) || !output->write_image(spec.format, bitmap.samples.data()) ||
        !output->close()) {
        refuse(output->geterror());
    }
    return {file.buffer().begin(), file.buffer().end()};
}

} // namespace

extern "C" const OiioModule angara_oiio_module_2{decode, decode_webp, encode_tiff};

} // namespace angara::engine

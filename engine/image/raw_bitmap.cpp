#include "image/raw_bitmap.h"

#include <bit>
#include <cstring>

#include "image/size_limit.h"

namespace angara::engine {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view signature = "ANGARABM";

struct Header {
    std::uint32_t width, height, channels, sample_bytes;
};

SampleType type_of(const Header& header) {
    for (const SampleType type : {SampleType::uint8, SampleType::uint16, SampleType::float32}) {
        if (sample_size(type) == header.sample_bytes) return type;
    }
    fail(ErrorKind::input, "its samples have {} bytes, and must have 1, 2 or 4", header.sample_bytes);
}

} // namespace

bool is_raw_bitmap(std::string_view bytes) { return bytes.starts_with(signature); }

Bitmap decode_raw_bitmap(std::string_view bytes) {
    Header header{};
    if (bytes.size() < signature.size() + sizeof header) fail(ErrorKind::input, "the image is cut short");
    std::memcpy(&header, &bytes[signature.size()], sizeof header);
    bytes.remove_prefix(signature.size() + sizeof header);

    check_image_size(header.width, header.height);
    if (header.channels < 1 || header.channels > 4)
        fail(ErrorKind::input, "it has {} channels, outside 1 to 4", header.channels);
    const SampleType type = type_of(header);
    const std::size_t size = sample_size(type) * header.width * header.height * header.channels;
    if (bytes.size() != size)
        fail(ErrorKind::input, "it has {} bytes of samples, and its size calls for {}", bytes.size(), size);
    const auto* first = reinterpret_cast<const std::byte*>(bytes.data());
    return {"",   static_cast<int>(header.width), static_cast<int>(header.height), static_cast<int>(header.channels),
            type, {first, first + size}};
}

std::string encode_raw_bitmap(const Bitmap& bitmap) {
    const Header header{static_cast<std::uint32_t>(bitmap.width), static_cast<std::uint32_t>(bitmap.height),
                        static_cast<std::uint32_t>(bitmap.channels),
                        static_cast<std::uint32_t>(sample_size(bitmap.type))};
    std::string bytes{signature};
    bytes.append(reinterpret_cast<const char*>(&header), sizeof header);
    bytes.append(reinterpret_cast<const char*>(bitmap.samples.data()), bitmap.samples.size());
    return bytes;
}

} // namespace angara::engine

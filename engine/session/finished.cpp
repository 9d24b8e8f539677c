#include "session/finished.h"

#include <nlohmann/json.hpp>
#include <zlib.h>

#include "base/file.h"
#include "base/first_error.h"
#include "image/decode.h"
#include "image/output.h"

namespace angara::engine {
namespace {

std::uint32_t big_endian_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(offset, 4)) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
}

/// A chunk is its data's length, its type, the data, and a CRC of type and data. The decoder checks no CRC.
bool is_sound_png(std::string_view bytes) {
    constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
    constexpr std::size_t frame = 12;
    if (!bytes.starts_with(signature)) return false;
    bytes.remove_prefix(signature.size());
    while (bytes.size() >= frame && big_endian_at(bytes, 0) <= bytes.size() - frame) {
        const std::string_view body = bytes.substr(4, std::size_t{4} + big_endian_at(bytes, 0));
        if (crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()) !=
            big_endian_at(bytes, 4 + body.size()))
            return false;
        if (body == "IEND") return true;
        bytes.remove_prefix(body.size() + 8);
    }
    return false;
}

} // namespace

bool is_sound_image(const std::filesystem::path& path) {
    bool is_sound = true;
    const auto check = [&] {
        const ImageFormat format = output_format(path);
        if (format == ImageFormat::exr || format == ImageFormat::pfm) {
            read_image(path);
        } else if (const std::string bytes = read_file(path); format == ImageFormat::png) {
            is_sound = is_sound_png(bytes);
        } else {
            decode_bitmap(bytes, path.string());
            // The decoder does without the last bytes.
            is_sound = format != ImageFormat::jpeg || bytes.ends_with("\xff\xd9");
        }
    };
    return !error_of(check) && is_sound;
}

bool is_sound_json(const std::filesystem::path& path) {
    bool is_sound = false;
    return !error_of([&] { is_sound = nlohmann::json::accept(read_file(path)); }) && is_sound;
}

} // namespace angara::engine

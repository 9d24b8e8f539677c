#include "device/cache_file.h"

#include <algorithm>

#include "base/hash.h"

namespace angara::engine {
namespace {

constexpr std::string_view signature = "angara program 1";

std::string as_line(std::string_view text) {
    std::string line{text};
    std::ranges::replace(line, '\n', ' ');
    return line + '\n';
}

std::string_view take_line(std::string_view& bytes) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
    return line;
}

} // namespace

std::string encode_cache_file(const CacheFile& file) {
    std::string body = as_line(file.key) + as_line(file.program) + as_line(file.device);
    body += file.binary;
    return as_line(signature) + as_line(digest(body).hex()) + body;
}

std::optional<CacheFile> decode_cache_file(std::string_view bytes) {
    if (take_line(bytes) != signature) return std::nullopt;
    const std::string_view checksum = take_line(bytes);
    if (checksum != digest(bytes).hex()) return std::nullopt;
    CacheFile file;
    file.key = take_line(bytes);
    file.program = take_line(bytes);
    file.device = take_line(bytes);
    file.binary = bytes;
    return file;
}

} // namespace angara::engine

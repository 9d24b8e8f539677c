#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace angara::engine {

/// What a binary's file holds, as views of its bytes. docs/reference/devices.md has the format.
struct CacheFile {
    /// In hexadecimal.
    std::string_view key;
    std::string_view program, device, binary;
};

std::string encode_cache_file(const CacheFile& file);

/// Nothing where `bytes` is not, to the last bit, what `encode_cache_file` made.
std::optional<CacheFile> decode_cache_file(std::string_view bytes);

} // namespace angara::engine

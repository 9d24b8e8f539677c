#include "base/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace angara::engine {

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Digest digest(std::span<const std::byte> bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.high64, hash.low64};
}

Digest digest(std::string_view text) { return digest(std::as_bytes(std::span{text})); }

} // namespace angara::engine

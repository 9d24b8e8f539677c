#include "base/hash.h"

#include <new>

#include <fmt/core.h>
#include <xxhash.h>

#include "base/hasher.h"

namespace angara::engine {

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Digest digest(std::span<const std::byte> bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.high64, hash.low64};
}

Digest digest(std::string_view text) { return digest(std::as_bytes(std::span{text})); }

Hasher::Hasher() : state_(XXH3_createState(), XXH3_freeState) {
    if (!state_) throw std::bad_alloc{};
    XXH3_128bits_reset(state_.get());
}

void Hasher::add(std::string_view piece) { XXH3_128bits_update(state_.get(), piece.data(), piece.size()); }

Digest Hasher::result() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
    return {hash.high64, hash.low64};
}

} // namespace angara::engine

#include "film/cryptomatte.h"

#include <bit>

#include <fmt/format.h>

namespace angara::engine {
namespace {

/// Appleby's MurmurHash3, in its 32-bit form with a seed of 0.
std::uint32_t murmur_hash3(std::string_view text) {
    std::uint32_t hash = 0;
    for (std::size_t at = 0; at < text.size(); at += 4) {
        const std::string_view block = text.substr(at, 4);
        std::uint32_t word = 0;
        for (std::size_t i = 0; i < block.size(); ++i)
            word |= std::uint32_t{static_cast<unsigned char>(block[i])} << (8 * i);
        hash ^= std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U;
        if (block.size() == 4) hash = std::rotl(hash, 13) * 5 + 0xe6546b64U;
    }
    hash ^= static_cast<std::uint32_t>(text.size());
    hash = (hash ^ hash >> 16) * 0x85ebca6bU;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
    return hash ^ hash >> 16;
}

} // namespace

std::uint32_t matte_id(std::string_view name) {
    const std::uint32_t hash = murmur_hash3(name), exponent = hash >> 23 & 0xff;
    return exponent == 0 || exponent == 0xff ? hash ^ 1U << 23 : hash;
}

std::string matte_prefix(std::string_view type) { return fmt::format("cryptomatte/{:07x}/", matte_id(type) >> 4); }

} // namespace angara::engine

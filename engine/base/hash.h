#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace angara::engine {

/// 128 bits of XXH3: the same on every machine and in every release.
struct Digest {
    std::uint64_t high = 0, low = 0;
    auto operator<=>(const Digest&) const = default;
    std::string hex() const;
};

Digest digest(std::span<const std::byte> bytes);
Digest digest(std::string_view text);

} // namespace angara::engine

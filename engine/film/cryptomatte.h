// The names and numbers of the Cryptomatte specification, version 1.2.0.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace angara::engine {

/// In the order of their planes.
inline constexpr std::array<std::string_view, 2> matte_types{"CryptoObject", "CryptoMaterial"};

/// The bits of the float that stands for a name, which is never infinite, NaN, zero or denormal.
std::uint32_t matte_id(std::string_view name);

/// What a type's attributes in the header begin with, such as "cryptomatte/3ae39a5/".
std::string matte_prefix(std::string_view type);

} // namespace angara::engine

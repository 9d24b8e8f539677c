#pragma once

#include <cstdint>

namespace angara {

/// These stay valid in the scene that gave them and in its later copies, until what they stand for is removed. They are
/// never given out again.
enum class ObjectId : std::uint32_t {};
enum class MaterialId : std::uint32_t {};

} // namespace angara

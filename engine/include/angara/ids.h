#pragma once

#include <cstdint>
#include <string>

namespace angara {

/// These stay valid in the scene that gave them and in its later copies, until what they stand for is removed. They are
/// never given out again.
enum class ObjectId : std::uint32_t {};
enum class MaterialId : std::uint32_t {};

/// A name, and the number that stands for it in an ID channel.
struct Identity {
    std::string name;
    /// From 1 to 2^24 - 1, which a float holds exactly.
    std::uint32_t id = 0;
    /// Its hash was taken, so its ID depends on what else is in the scene.
    bool collided = false;
};

} // namespace angara

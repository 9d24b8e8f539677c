#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace angara::engine {

/// A name, and the number that stands for it in an ID channel.
struct Identity {
    std::string name;
    /// From 1 to 2^24 - 1, which a float holds exactly.
    std::uint32_t id = 0;
    /// Its hash was taken, so its ID depends on what else is in the scene.
    bool collided = false;
};

/// Gives each of these distinct names the ID that it hashes to. Where two collide, the later in sort order is hashed
/// again; that never displaces a third.
std::vector<Identity> assign_ids(std::vector<std::string> names);

} // namespace angara::engine

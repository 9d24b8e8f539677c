#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "angara/ids.h"
#include "angara/shared_list.h"

namespace angara::engine {

/// Gives each of these distinct names the ID that it hashes to. Where two collide, the later in sort order is hashed
/// again; that never displaces a third.
std::vector<Identity> assign_ids(std::vector<std::string> names);

struct AssignedId {
    std::uint32_t id = 0;
    bool collided = false;
};

/// The same for names that are sorted. It holds only one of them at a time.
std::vector<AssignedId> assign_sorted_ids(const SharedList<std::string>& names);

} // namespace angara::engine

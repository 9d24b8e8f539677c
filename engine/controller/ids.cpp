#include "controller/ids.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/hash.h"

namespace angara::engine {
namespace {

constexpr std::uint32_t id_count = 1U << 24;

std::uint32_t hashed_id(std::string_view name) {
    return static_cast<std::uint32_t>(digest(name).low % (id_count - 1)) + 1;
}

} // namespace

std::vector<AssignedId> assign_sorted_ids(const SharedList<std::string>& names) {
    // Beyond this, finding a free ID would take too many tries.
    constexpr std::size_t limit = id_count - id_count / 16;
    if (names.size() > limit)
        fail(ErrorKind::input, "the scene has {} objects, and IDs suffice for {}", names.size(), limit);

    std::vector<AssignedId> ids;
    ids.reserve(names.size());
    std::vector<bool> taken(id_count);
    for (const std::string& name : names) {
        const std::uint32_t id = hashed_id(name);
        ids.push_back({id, taken[id]});
        taken[id] = true;
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (!ids[i].collided) continue;
        std::uint32_t& id = ids[i].id;
        for (int attempt = 1; taken[id]; ++attempt) id = hashed_id(fmt::format("{}\n{}", names[i], attempt));
        taken[id] = true;
    }
    return ids;
}

std::vector<Identity> assign_ids(std::vector<std::string> names) {
    std::vector<std::uint32_t> order(names.size());
    std::iota(order.begin(), order.end(), 0);
    const auto by_name = [&](std::uint32_t a, std::uint32_t b) { return names[a] < names[b]; };
    if (!std::is_sorted(order.begin(), order.end(), by_name)) std::sort(order.begin(), order.end(), by_name);

    const std::vector<AssignedId> ids =
        assign_sorted_ids({names.size(), [&](std::size_t i) { return names[order[i]]; }});
    std::vector<Identity> identities(names.size());
    for (std::size_t i = 0; i < ids.size(); ++i)
        identities[order[i]] = {std::move(names[order[i]]), ids[i].id, ids[i].collided};
    return identities;
}

} // namespace angara::engine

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

std::vector<Identity> assign_ids(std::vector<std::string> names) {
    // Beyond this, finding a free ID would take too many tries.
    constexpr std::size_t limit = id_count - id_count / 16;
    if (names.size() > limit)
        fail(ErrorKind::input, "the scene has {} objects, and IDs suffice for {}", names.size(), limit);

    std::vector<std::uint32_t> order(names.size());
    std::iota(order.begin(), order.end(), 0);
    const auto by_name = [&](std::uint32_t a, std::uint32_t b) { return names[a] < names[b]; };
    if (!std::is_sorted(order.begin(), order.end(), by_name)) std::sort(order.begin(), order.end(), by_name);

    std::vector<Identity> identities(names.size());
    std::vector<bool> taken(id_count);
    for (const std::uint32_t i : order) {
        const std::uint32_t id = hashed_id(names[i]);
        identities[i] = {std::move(names[i]), id, taken[id]};
        taken[id] = true;
    }
    for (const std::uint32_t i : order) {
        Identity& identity = identities[i];
        if (!identity.collided) continue;
        for (int attempt = 1; taken[identity.id]; ++attempt)
            identity.id = hashed_id(fmt::format("{}\n{}", identity.name, attempt));
        taken[identity.id] = true;
    }
    return identities;
}

} // namespace angara::engine

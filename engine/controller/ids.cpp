#include "controller/ids.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "base/error.h"
#include "base/hash.h"

namespace angara::engine {
namespace {

constexpr std::uint32_t id_count = 1U << 24;

std::uint32_t hashed_id(std::string_view name) {
    return static_cast<std::uint32_t>(digest(name).low % (id_count - 1)) + 1;
}

std::string escaped(std::string_view name) {
    std::string text;
    for (const char letter : name) {
        if (letter == '/' || letter == '[' || letter == '#' || letter == '\\') text += '\\';
        text += letter;
    }
    return text;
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

std::vector<std::string> distinct_names(const std::vector<std::string_view>& names) {
    struct Namesakes {
        std::size_t count = 0, named = 0;
    };
    std::unordered_map<std::string_view, Namesakes> groups;
    for (const std::string_view name : names) ++groups[name].count;

    std::vector<std::string> distinct;
    distinct.reserve(names.size());
    for (const std::string_view name : names) {
        Namesakes& group = groups[name];
        distinct.push_back(escaped(name));
        if (name.empty() || group.count > 1) distinct.back() += fmt::format("[{}]", group.named++);
    }
    return distinct;
}

} // namespace angara::engine

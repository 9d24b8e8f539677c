#include "controller/spares.h"

#include <algorithm>

#include "controller/instances.h"

namespace angara::engine {
namespace {

constexpr std::uint64_t most_tree_bytes = std::uint64_t{2} << 30;

using Parts = std::vector<GroupPart>;

/// Lists of parts that are not empty, and outlive it.
class PartsSet {
public:
    void add(const Parts& parts) { index_.emplace(parts.at(0).geometry.get(), &parts); }

    /// The equal one, or null.
    const Parts* find(const Parts& parts) const {
        const auto [first, end] = index_.equal_range(parts.at(0).geometry.get());
        const auto found = std::find_if(first, end, [&](const auto& entry) { return *entry.second == parts; });
        return found != end ? found->second : nullptr;
    }

private:
    std::unordered_multimap<const Geometry*, const Parts*> index_;
};

} // namespace

std::shared_ptr<Spares> Spares::shared() {
    static std::mutex mutex;
    static std::weak_ptr<Spares> last;
    const std::lock_guard lock{mutex};
    std::shared_ptr<Spares> spares = last.lock();
    if (!spares) last = spares = std::make_shared<Spares>();
    return spares;
}

CompiledMeshes Spares::meshes(const std::vector<Group>& groups, CompiledMeshes previous, const ResidentSet& resident) {
    if (std::ranges::equal(groups, previous.groups, {}, &Group::parts, &CompiledGroup::source))
        return compile_meshes(groups, previous, resident.meshes);

    PartsSet wanted;
    for (const Group& group : groups) {
        if (!group.parts.empty()) wanted.add(group.parts);
    }
    const std::size_t previous_count = previous.groups.size();
    {
        const std::lock_guard lock{mutex_};
        // A new geometry may have the address of one that is gone.
        sweep();
        for (auto next = trees_.begin(); next != trees_.end();) {
            const auto tree = next++;
            if (const Parts* parts = wanted.find(tree->group.source)) {
                previous.groups.emplace_back(tree->group).source = *parts;
                trees_.splice(trees_.begin(), trees_, tree);
            }
        }
    }
    CompiledMeshes compiled = compile_meshes(groups, previous, resident.meshes);

    std::vector<CompiledGroup> left_over;
    for (std::size_t g = world_group + 1; g < previous_count; ++g) {
        CompiledGroup& old = previous.groups[g];
        if (old.first_block >= resident.meshes.end && !old.source.empty() && wanted.find(old.source) == nullptr)
            left_over.push_back(std::move(old));
    }
    previous = {};
    keep(std::move(left_over));
    return compiled;
}

void Spares::keep(std::vector<CompiledGroup> groups) {
    const std::lock_guard lock{mutex_};
    PartsSet kept;
    for (const Tree& tree : trees_) kept.add(tree.group.source);
    for (CompiledGroup& group : groups) {
        if (kept.find(group.source) != nullptr) continue;
        Tree& tree = trees_.emplace_front(Tree{std::move(group)});
        for (GroupPart& part : tree.group.source) {
            tree.geometries.emplace_back(part.geometry);
            part.geometry = {std::shared_ptr<void>{}, part.geometry.get()};
        }
        kept.add(tree.group.source);
    }
    sweep();
}

std::shared_ptr<const CompiledSky> Spares::sky(const std::optional<Sky>& wanted, const ResidentSet& resident) {
    const std::shared_ptr<const Bitmap> map =
        wanted && !wanted->daylight && !wanted->atmosphere ? map_of(*wanted) : nullptr;
    if (const auto known = resident.skies.find(map); known != resident.skies.end()) return known->second;
    std::unique_lock lock{mutex_};
    skies_.sweep();
    if (const auto* known = skies_.find(map.get())) return *known;
    lock.unlock();
    auto compiled = std::make_shared<const CompiledSky>(compile_sky(wanted));
    lock.lock();
    if (map) skies_.add(map, compiled);
    return compiled;
}

void Spares::sweep() {
    skies_.sweep();
    std::uint64_t bytes = 0;
    trees_.remove_if([&](const Tree& tree) {
        if (std::ranges::any_of(tree.geometries, [](const auto& geometry) { return geometry.expired(); })) return true;
        bytes += tree.group.attributes->bytes().size() + tree.group.tree->bytes().size();
        return bytes > most_tree_bytes;
    });
}

} // namespace angara::engine

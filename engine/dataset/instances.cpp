#include "dataset/instances.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "base/error.h"
#include "controller/ids.h"
#include "controller/names.h"
#include "scene/paths.h"

namespace angara::engine {
namespace {

/// For each node, the nearest one at or above it that names a class, and the one at the top.
struct Ancestors {
    std::optional<std::uint32_t> classified;
    std::uint32_t root = 0;
};

std::vector<Ancestors> ancestors_of(const Scene& scene) {
    std::vector<Ancestors> all(scene.nodes.size());
    for (std::uint32_t index = 0; index < all.size(); ++index) {
        const Node& node = scene.nodes[index];
        all[index] = node.parent ? all[*node.parent] : Ancestors{.root = index};
        if (!node.category.empty()) all[index].classified = index;
    }
    return all;
}

std::uint32_t owner_of(std::uint32_t node, const Ancestors& above, DatasetInstances level) {
    if (level == DatasetInstances::group) return above.root;
    return level == DatasetInstances::category ? above.classified.value_or(node) : node;
}

std::string name_of(const Scene& scene, const Node& node, const std::string& path) {
    if (!node.name.empty()) return node.name;
    return node.mesh && !scene.meshes[*node.mesh].name.empty() ? scene.meshes[*node.mesh].name : path;
}

struct Members {
    std::string name, category;
    std::vector<std::uint32_t> object_ids;
};

/// By the instance's path.
std::map<std::string, Members> gather(const Scene& scene, std::size_t nodes, DatasetInstances level) {
    const Placements placed = place_nodes(scene);
    const std::vector<Placement>& objects = placed.objects;
    const SharedList<std::string> object_names = object_paths(placed);
    const std::vector<AssignedId> ids = assign_sorted_ids(object_names);
    const std::vector<Ancestors> ancestors = ancestors_of(scene);
    const NodePaths& paths = *placed.paths;

    std::map<std::string, Members> gathered;
    for (std::size_t index = 0; index < objects.size(); ++index) {
        const Placement& object = objects[index];
        if (object.node >= nodes) continue;
        const std::uint32_t owner = owner_of(object.node, ancestors[object.node], level);
        // The copies that one node places stay apart, unless it is a group.
        const std::string path =
            owner == object.node && level != DatasetInstances::group ? object_names[index] : paths[owner];
        Members& members = gathered[path];
        members.object_ids.push_back(ids[index].id);
        members.name = name_of(scene, scene.nodes[owner], path);
        // A group without a class takes that of its first object that has one.
        const auto classified = ancestors[ancestors[owner].classified ? owner : object.node].classified;
        if (classified && members.category.empty()) members.category = scene.nodes[*classified].category;
    }
    return gathered;
}

} // namespace

InstanceTable::InstanceTable(const Scene& scene, std::size_t nodes, DatasetInstances level) {
    std::map<std::string, Members> gathered = gather(scene, nodes, level);
    constexpr std::size_t most = std::numeric_limits<std::uint16_t>::max();
    if (gathered.size() > most) {
        fail(ErrorKind::input,
             "the scene has {} instances, and a 16-bit mask tells {} apart; join them with --instances class or group, "
             "or leave masks and coco out of --write",
             gathered.size(), most);
    }

    std::set<std::string> names;
    for (auto& [path, members] : gathered) {
        if (members.category.empty()) members.category = "object";
        names.insert(members.category);
    }
    categories_.assign(names.begin(), names.end());
    for (const auto& [path, members] : gathered) {
        const auto category = std::ranges::lower_bound(categories_, members.category) - categories_.begin();
        instances_.push_back({members.name, path, static_cast<std::size_t>(category)});
        for (const std::uint32_t id : members.object_ids) numbers_[id] = static_cast<std::uint16_t>(instances_.size());
    }
}

std::vector<std::uint16_t> InstanceTable::mask(std::span<const float> object_ids) const {
    std::vector<std::uint16_t> mask(object_ids.size());
    for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
        if (pixel > 0 && object_ids[pixel] == object_ids[pixel - 1]) {
            mask[pixel] = mask[pixel - 1];
        } else if (const auto found = numbers_.find(static_cast<std::uint32_t>(object_ids[pixel]));
                   found != numbers_.end()) {
            mask[pixel] = found->second;
        }
    }
    return mask;
}

} // namespace angara::engine

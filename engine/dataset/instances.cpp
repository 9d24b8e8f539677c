#include "dataset/instances.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "base/error.h"
#include "controller/ids.h"
#include "controller/materials.h"
#include "controller/names.h"
#include "scene/paths.h"
#include "shared/ray_kind.h"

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

/// The nearest frame that neither scales, shears nor mirrors. It keeps the origin, the X axis and the XY plane.
dmat4 rigid_part(const dmat4& transform) {
    dmat4 rigid{1};
    if (const dvec3 z = glm::cross(dvec3{transform[0]}, dvec3{transform[1]}); glm::length(z) > 0) {
        const dvec3 unit_x = glm::normalize(dvec3{transform[0]}), unit_z = glm::normalize(z);
        rigid = glm::dmat3{unit_x, glm::cross(unit_z, unit_x), unit_z};
    }
    rigid[3] = transform[3];
    return rigid;
}

bool is_seen(const Placement& object) { return (object.hidden_from & RAY_CAMERA) == 0; }

void add_parts(std::vector<PlacedPart>& parts, const Scene& scene, const Placement& object) {
    for (const MeshPart& part : scene.meshes[object.item].parts)
        parts.push_back(place_part(part, material_at(scene, material_index(scene, part)), object.transform));
}

/// A scene's objects in the order of their paths.
struct Objects {
    explicit Objects(const Scene& scene)
        : placed(place_nodes(scene)), paths(object_paths(placed)), ids(assign_sorted_ids(paths)),
          ancestors(ancestors_of(scene)) {}

    const Placements placed;
    const SharedList<std::string> paths;
    const std::vector<AssignedId> ids;
    /// For each node.
    const std::vector<Ancestors> ancestors;
};

struct Members {
    std::string name, category;
    dmat4 to_world{1};
    std::vector<std::uint32_t> object_ids;
    std::vector<PlacedPart> parts;
};

/// By the instance's path.
std::map<std::string, Members> gather(const Scene& scene, std::size_t nodes, const InstanceRule& rule) {
    const Objects objects{scene};
    const std::vector<Ancestors>& ancestors = objects.ancestors;
    const bool is_whole = rule.level == DatasetInstances::model;
    std::map<std::string, Members> gathered;
    for (std::size_t index = 0; index < objects.ids.size(); ++index) {
        const Placement& object = objects.placed.objects[index];
        if (object.node >= nodes || !is_seen(object)) continue;
        const std::uint32_t owner = owner_of(object.node, ancestors[object.node], rule.level);
        // The copies that one node places stay apart, unless it is a group.
        const bool is_alone = owner == object.node && rule.level != DatasetInstances::group;
        const std::string path = is_whole ? "/" : is_alone ? objects.paths[index] : (*objects.placed.paths)[owner];
        Members& members = gathered[path];
        members.object_ids.push_back(objects.ids[index].id);
        add_parts(members.parts, scene, object);
        members.name = is_whole ? rule.model_name : name_of(scene, scene.nodes[owner], path);
        if (!is_whole) members.to_world = rigid_part(is_alone ? object.transform : objects.placed.transforms[owner]);
        // A group without a class takes that of its first object that has one.
        const auto classified = ancestors[ancestors[owner].classified ? owner : object.node].classified;
        if (classified && members.category.empty()) members.category = scene.nodes[*classified].category;
    }
    if (is_whole && !gathered.empty() && gathered["/"].category.empty()) gathered["/"].category = rule.model_name;
    return gathered;
}

/// Those without a class get "object", or are dropped where a fixed list lacks that.
void classify(std::map<std::string, Members>& gathered, const std::vector<std::string>& fixed) {
    constexpr const char* fallback = "object";
    if (!fixed.empty() && std::ranges::count(fixed, fallback) == 0) {
        const std::size_t dropped = std::erase_if(gathered, [](auto& entry) { return entry.second.category.empty(); });
        if (dropped > 0 && gathered.empty()) {
            fail(ErrorKind::input,
                 "no object of the scene has a class; add \"{}\" to the categories, or give --instances model to use "
                 "the file's name",
                 fallback);
        }
    }
    for (auto& [path, members] : gathered) {
        if (members.category.empty()) members.category = fallback;
    }
}

} // namespace

InstanceTable::InstanceTable(const Scene& scene, std::size_t nodes, const InstanceRule& rule) {
    std::map<std::string, Members> gathered = gather(scene, nodes, rule);
    classify(gathered, rule.categories);
    constexpr std::size_t most = std::numeric_limits<std::uint16_t>::max();
    if (gathered.size() > most) {
        fail(ErrorKind::input,
             "the scene has {} instances, and a 16-bit mask tells {} apart; join them with --instances class or group, "
             "or leave masks and coco out of --write",
             gathered.size(), most);
    }

    std::set<std::string> names;
    for (const auto& [path, members] : gathered) names.insert(members.category);
    categories_ = Categories{rule.categories, names};
    for (auto& [path, members] : gathered) {
        labels_.push_back({members.name, categories_.id_of(members.category, members.name), 0, members.to_world});
        instances_.push_back({path, std::move(members.parts)});
        for (const std::uint32_t id : members.object_ids) numbers_[id] = static_cast<std::uint16_t>(instances_.size());
    }
}

InstanceTable::InstanceTable(const Scene& scene, const std::vector<LabeledGroup>& groups) {
    const Objects objects{scene};
    std::vector<std::uint16_t> number_of_node(scene.nodes.size());
    for (const LabeledGroup& group : groups) {
        labels_.push_back(group.label);
        instances_.push_back({(*objects.placed.paths)[group.node]});
        number_of_node[group.node] = static_cast<std::uint16_t>(instances_.size());
    }
    for (std::size_t index = 0; index < objects.ids.size(); ++index) {
        const Placement& object = objects.placed.objects[index];
        const std::uint16_t number = number_of_node[objects.ancestors[object.node].root];
        if (number == 0 || !is_seen(object)) continue;
        numbers_[objects.ids[index].id] = number;
        add_parts(instances_[number - 1].parts, scene, object);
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

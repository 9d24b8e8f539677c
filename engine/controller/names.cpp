#include "controller/names.h"

#include <unordered_map>

#include "scene/paths.h"
#include "scene/scene.h"

namespace angara::engine {
namespace {

using Names = std::vector<std::string_view>;

template <typename Named>
Names names_of(const std::vector<Named>& items) {
    Names names;
    names.reserve(items.size());
    for (const Named& item : items) names.emplace_back(item.name);
    return names;
}

std::vector<std::string> labels(const Names& own, const std::vector<Identity>& identities) {
    std::unordered_map<std::string_view, std::size_t> uses;
    for (const std::string_view name : own) ++uses[name];
    std::vector<std::string> chosen;
    chosen.reserve(own.size());
    for (std::size_t i = 0; i < own.size(); ++i)
        chosen.emplace_back(!own[i].empty() && uses[own[i]] == 1 ? own[i] : std::string_view{identities[i].name});
    return chosen;
}

void name_objects(const Scene& scene, const std::vector<Placement>& objects, CompiledScene& compiled) {
    std::vector<std::string> paths, group_paths;
    Names node_names;
    std::unordered_map<std::string_view, std::uint32_t> groups;
    for (const Placement& object : objects) {
        paths.push_back(object.path);
        node_names.emplace_back(scene.nodes[object.node].name);
        const auto [group, is_new] = groups.try_emplace(top_level_path(object.path), group_paths.size());
        if (is_new) group_paths.emplace_back(group->first);
        compiled.object_links.push_back({object.item, group->second});
    }
    compiled.objects = assign_ids(std::move(paths));
    compiled.groups = assign_ids(std::move(group_paths));
    compiled.object_labels = labels(node_names, compiled.objects);
}

} // namespace

void name_things(const Scene& scene, const Placements& placed, CompiledScene& compiled) {
    name_objects(scene, placed.objects, compiled);
    compiled.meshes = assign_ids(distinct_names(names_of(scene.meshes)));
    Names materials = names_of(scene.materials);
    materials.emplace_back(scene.default_material.name);
    compiled.materials = assign_ids(distinct_names(materials));
    compiled.material_labels = labels(materials, compiled.materials);
}

} // namespace angara::engine

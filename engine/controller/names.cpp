#include "controller/names.h"

#include <unordered_map>

#include "controller/decal/printer.h"
#include "scene/paths.h"
#include "scene/scene.h"

namespace angara::engine {
namespace {

using Names = std::vector<std::string_view>;

template <typename Named>
Names names_of(const std::vector<Named>& items) {
    Names names;
    names.reserve(items.size() + 1);
    for (const Named& item : items) names.emplace_back(item.name);
    return names;
}

Names material_names(const Scene& scene) {
    Names names = names_of(scene.materials);
    names.emplace_back(scene.default_material.name);
    return names;
}

SharedList<std::string> labels(const Names& own, const SharedList<Identity>& identities) {
    std::unordered_map<std::string_view, std::size_t> uses;
    for (const std::string_view name : own) ++uses[name];
    std::vector<std::string> unique;
    unique.reserve(own.size());
    for (const std::string_view name : own) unique.emplace_back(uses[name] == 1 ? name : "");
    return {own.size(), [unique = std::move(unique), identities](std::size_t i) {
                return unique[i].empty() ? identities[i].name : unique[i];
            }};
}

void name_groups(const Scene& scene, const Placements& placed, CompiledScene& compiled) {
    std::vector<std::uint32_t> top(scene.nodes.size()), group_of_top(scene.nodes.size(), NO_INDEX);
    for (std::uint32_t i = 0; i < top.size(); ++i) {
        const std::optional<std::uint32_t> parent = scene.nodes[i].parent;
        top[i] = parent ? top[*parent] : i;
    }
    std::vector<std::string> paths;
    std::vector<ObjectLinks> links;
    links.reserve(placed.objects.size());
    for (const Placement& object : placed.objects) {
        std::uint32_t& group = group_of_top[top[object.node]];
        if (group == NO_INDEX) {
            group = static_cast<std::uint32_t>(paths.size());
            paths.push_back((*placed.paths)[top[object.node]]);
        }
        links.push_back({object.item, group});
    }
    compiled.groups = SharedList{assign_ids(std::move(paths))};
    compiled.object_links = SharedList{std::move(links)};
}

} // namespace

SharedList<std::string> object_paths(const Placements& placed) {
    std::vector<std::pair<std::uint32_t, std::optional<std::uint32_t>>> places;
    places.reserve(placed.objects.size());
    for (const Placement& object : placed.objects) places.emplace_back(object.node, object.instance);
    return {placed.objects.size(), [places = std::move(places), all = placed.paths](std::size_t i) {
                return all->of_instance(places[i].first, places[i].second);
            }};
}

std::vector<Identity> material_identities(const Scene& scene) {
    return assign_ids(distinct_names(material_names(scene)));
}

void name_objects(const Scene& scene, const Placements& placed, CompiledScene& compiled) {
    const SharedList<std::string> paths = object_paths(placed);
    compiled.object_ids = SharedList{assign_sorted_ids(paths)};
    compiled.objects = {paths.size(), [paths, ids = compiled.object_ids](std::size_t i) {
                            return Identity{paths[i], ids[i].id, ids[i].collided};
                        }};
    Names node_names;
    node_names.reserve(placed.objects.size());
    for (const Placement& object : placed.objects) node_names.emplace_back(scene.nodes[object.node].name);
    compiled.object_labels = labels(node_names, compiled.objects);
    compiled.meshes = SharedList{assign_ids(distinct_names(names_of(scene.meshes)))};
    name_groups(scene, placed, compiled);
}

void name_materials(const Scene& scene, const std::vector<std::uint32_t>& order, CompiledScene& compiled) {
    const auto in_order = [&](const auto& items) {
        std::decay_t<decltype(items)> ordered;
        for (const std::uint32_t index : order) ordered.push_back(items[index]);
        return ordered;
    };
    const std::vector<Identity> identities = material_identities(scene);
    compiled.materials = SharedList{in_order(identities)};
    const SharedList<std::string> all = labels(material_names(scene), SharedList{identities});
    compiled.material_labels = SharedList{in_order(std::vector<std::string>(all))};
}

void name_after_originals(const Scene& scene, const PrintedScene& printed, std::vector<std::uint32_t> order,
                          CompiledScene& compiled) {
    for (std::uint32_t& index : order) index = printed.original_materials[index];
    name_materials(scene, order, compiled);
    compiled.meshes = SharedList{assign_ids(distinct_names(names_of(scene.meshes)))};
    std::vector<ObjectLinks> links = compiled.object_links;
    for (ObjectLinks& link : links) link.mesh = printed.original_meshes[link.mesh];
    compiled.object_links = SharedList{std::move(links)};
}

} // namespace angara::engine

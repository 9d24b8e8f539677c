#include "import/scene_file/alignment.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/error.h"
#include "import/scene_file/difference.h"
#include "scene/rig.h"

namespace angara::engine::scene_file {
namespace {

using Index = std::optional<std::uint32_t>;

/// Puts the edited materials in the places of the source's that have their names, and returns all their places.
std::vector<std::uint32_t> align_materials(const std::vector<Material>& edited, std::vector<Material>& materials) {
    std::map<std::string, std::deque<std::uint32_t>> by_name;
    for (std::uint32_t i = 0; i < materials.size(); ++i) by_name[materials[i].name].push_back(i);
    std::vector<std::uint32_t> places;
    for (const Material& material : edited) {
        std::deque<std::uint32_t>& free = by_name[material.name];
        if (free.empty()) {
            free.push_back(materials.size());
            materials.emplace_back();
        }
        materials[places.emplace_back(free.front())] = material;
        free.pop_front();
    }
    return places;
}

/// The edited scene's meshes, with the materials' new places and the source's numbers of variants.
std::vector<Mesh> renumbered_meshes(const Scene& edited, const std::vector<std::uint32_t>& materials,
                                    const std::vector<std::string>& variants) {
    std::vector<Mesh> meshes = edited.meshes;
    for (Mesh& mesh : meshes) {
        for (MeshPart& part : mesh.parts) {
            if (part.material) part.material = materials[*part.material];
            for (VariantMaterial& choice : part.variants) {
                choice.material = materials[choice.material];
                const std::string& name = edited.variants[choice.variant];
                if (choice.variant < variants.size() && variants[choice.variant] == name) continue;
                choice.variant = std::ranges::find(variants, name) - variants.begin();
                if (choice.variant == variants.size()) refuse_edit(mesh.name, "a new variant");
            }
        }
    }
    return meshes;
}

/// Puts the edited meshes among `meshes`, which are the source's, and returns each edited node's place there. Where
/// the nodes of one of the source's meshes now differ, the first mesh takes its place and the others go to the end.
std::vector<Index> align_meshes(const Scene& source, const Scene& scene, const Counterparts& counterparts,
                                const std::vector<Mesh>& edited, std::vector<Mesh>& meshes) {
    std::vector<std::vector<std::uint32_t>> users(edited.size());
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        if (const Index mesh = scene.nodes[i].mesh) users[*mesh].push_back(i);
    }
    std::vector<Index> places(scene.nodes.size());
    // For each of the source's meshes, the edited one that has taken its place.
    std::vector<Index> heirs(meshes.size());
    for (std::uint32_t mesh = 0; mesh < edited.size(); ++mesh) {
        Index shared;
        for (const std::uint32_t node : users[mesh]) {
            const Index old = counterparts[node] ? source.nodes[*counterparts[node]].mesh : Index{};
            if (old && !heirs[*old]) {
                heirs[*old] = mesh;
                meshes[*old].parts = edited[mesh].parts;
            }
            if (old && (heirs[*old] == mesh ||
                        (same_geometry(meshes[*old], edited[mesh]) && same_materials(meshes[*old], edited[mesh]))))
                shared = places[node] = old;
        }
        for (const std::uint32_t node : users[mesh]) {
            if (!shared) {
                shared = meshes.size();
                meshes.push_back(edited[mesh]);
            }
            if (!places[node]) places[node] = shared;
        }
    }
    return places;
}

/// Edits cannot give a new object a skin or an animation.
void check_new_nodes_are_still(const Scene& scene, const Counterparts& counterparts) {
    if (!scene.rig) return;
    const auto check = [&](std::uint32_t node) {
        if (!counterparts[node]) refuse_edit(scene.nodes[node].name, "a new object that is animated or deformed");
    };
    for (const auto& [node, deformer] : scene.rig->deformers) check(node);
    for (const Animation& animation : scene.rig->animations) {
        for (const AnimationChannel& channel : animation.channels) {
            if (!drives_material(channel.what)) check(channel.target);
        }
    }
}

} // namespace

Counterparts find_counterparts(const Scene& source, const EditedScene& edited) {
    const Scene& scene = edited.scene;
    std::multimap<std::pair<Index, std::string_view>, std::uint32_t> by_name;
    std::vector<bool> is_taken(source.nodes.size());
    const auto find = [&](const Node& node, Index parent, std::uint32_t first_place) -> Index {
        // Names may repeat, so the place that it was loaded in comes first.
        if (first_place < source.nodes.size() && !is_taken[first_place]) {
            const Node& old = source.nodes[first_place];
            if (old.parent == parent && old.name == node.name) return first_place;
        }
        for (auto i = static_cast<std::uint32_t>(by_name.size()); i < source.nodes.size(); ++i)
            by_name.emplace(std::pair{source.nodes[i].parent, std::string_view{source.nodes[i].name}}, i);
        for (auto [entry, end] = by_name.equal_range({parent, node.name}); entry != end; ++entry) {
            const Index mesh = source.nodes[entry->second].mesh;
            const bool fits = !node.mesh || (mesh && same_geometry(source.meshes[*mesh], scene.meshes[*node.mesh]));
            if (!is_taken[entry->second] && fits) return entry->second;
        }
        return std::nullopt;
    };

    Counterparts counterparts(scene.nodes.size());
    for (std::uint32_t i = 0; i < counterparts.size(); ++i) {
        const Node& node = scene.nodes[i];
        const Index parent = node.parent ? counterparts[*node.parent] : Index{};
        if (node.parent && !parent) continue;
        counterparts[i] = find(node, parent, edited.first_places.empty() ? i : edited.first_places[i]);
        if (counterparts[i]) is_taken[*counterparts[i]] = true;
    }
    return counterparts;
}

void check_nothing_is_missing(const Scene& source, const EditedScene& edited) {
    std::vector<bool> is_kept(source.nodes.size());
    for (const Index counterpart : find_counterparts(source, edited)) {
        if (counterpart) is_kept[*counterpart] = true;
    }
    if (const auto missing = std::find(is_kept.begin(), is_kept.end(), false); missing != is_kept.end()) {
        fail(ErrorKind::input, "the source's object \"{}\" is not in the edited scene; reload the source",
             source.nodes[missing - is_kept.begin()].name);
    }
}

Scene aligned(const Scene& source, const EditedScene& edited) {
    const Scene& scene = edited.scene;
    Scene result = scene;
    result.nodes = source.nodes;
    result.meshes = source.meshes;
    result.materials = source.materials;
    result.variants = source.variants;
    result.rig.reset();
    for (Node& node : result.nodes) node.mesh = node.light = node.camera = std::nullopt;

    Counterparts places = find_counterparts(source, edited);
    check_new_nodes_are_still(scene, places);
    const std::vector<std::uint32_t> materials = align_materials(scene.materials, result.materials);
    const std::vector<Index> meshes =
        align_meshes(source, scene, places, renumbered_meshes(scene, materials, source.variants), result.meshes);
    for (std::size_t i = 0; i < places.size(); ++i) {
        Node node = scene.nodes[i];
        if (node.parent) node.parent = places[*node.parent];
        node.mesh = meshes[i];
        if (!places[i]) {
            places[i] = result.nodes.size();
            result.nodes.emplace_back();
        }
        result.nodes[*places[i]] = std::move(node);
    }
    if (scene.view) result.view = places[*scene.view];
    return result;
}

} // namespace angara::engine::scene_file

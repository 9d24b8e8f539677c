#include "import/scene_file/alignment.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/error.h"
#include "import/scene_file/difference.h"

namespace angara::engine::scene_file {
namespace {

using Index = std::optional<std::uint32_t>;

bool same_geometry(const Mesh& a, const Mesh& b) {
    return std::ranges::equal(a.parts, b.parts,
                              [](const MeshPart& x, const MeshPart& y) { return same(*x.geometry, *y.geometry); });
}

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

/// For each node, whether it or one below it has a mesh, a lamp or a camera.
std::vector<bool> holding_nodes(const Scene& scene) {
    std::vector<bool> holds(scene.nodes.size());
    for (std::size_t i = holds.size(); i-- > 0;) {
        const Node& node = scene.nodes[i];
        if (node.mesh || node.light || node.camera) holds[i] = true;
        if (holds[i] && node.parent) holds[*node.parent] = true;
    }
    return holds;
}

/// Gives the nodes of an aligned scene their meshes.
class MeshAlignment {
public:
    MeshAlignment(const Scene& edited, std::vector<std::uint32_t> materials, Scene& result)
        : edited_(edited), materials_(std::move(materials)), result_(result), taken_from_(result.meshes.size()) {}

    /// The place for a node's mesh. `old` is that of the node's mesh in the source.
    std::uint32_t place(const Node& node, Index old) {
        if (old && taken_from_[*old] == node.mesh) return *old;
        Mesh mesh = edited_.meshes[node.mesh.value()];
        for (MeshPart& part : mesh.parts) {
            if (part.material) part.material = materials_[*part.material];
        }
        if (!old) {
            result_.meshes.push_back(std::move(mesh));
            return result_.meshes.size() - 1;
        }
        Mesh& shared = result_.meshes[*old];
        const auto differs = [&] {
            return !same_geometry(shared, mesh) ||
                   !std::ranges::equal(shared.parts, mesh.parts, {}, &MeshPart::material, &MeshPart::material);
        };
        if (taken_from_[*old] && differs())
            refuse_edit(node.name, "a change to only one of the objects that share a mesh");
        taken_from_[*old] = node.mesh;
        shared.parts = std::move(mesh.parts);
        return *old;
    }

private:
    const Scene& edited_;
    const std::vector<std::uint32_t> materials_;
    Scene& result_;
    /// For each of the source's meshes, the edited one that has taken its place.
    std::vector<Index> taken_from_;
};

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
    result.rig.reset();
    for (Node& node : result.nodes) node.mesh = node.light = node.camera = std::nullopt;

    MeshAlignment meshes{scene, align_materials(scene.materials, result.materials), result};
    const std::vector<bool> holds = holding_nodes(scene);
    Counterparts places = find_counterparts(source, edited);
    for (std::size_t i = 0; i < places.size(); ++i) {
        Node node = scene.nodes[i];
        // Such as what is left of a new model that is hidden.
        if (!places[i] && node.parent && !holds[i]) continue;
        if (node.parent) node.parent = places[*node.parent];
        if (node.mesh) node.mesh = meshes.place(node, places[i] ? source.nodes[*places[i]].mesh : Index{});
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

#include "controller/scene_changes.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "angara/fields.h"
#include "controller/materials.h"
#include "scene/equality.h"

namespace angara::engine {
namespace {

bool has_same_lists(const Scene& a, const Scene& b) {
    const auto lengths = [](const Scene& s) {
        return std::array{s.nodes.size(), s.materials.size(), s.lights.size(), s.cameras.size(), s.variants.size()};
    };
    const bool has_same_fog =
        a.fog && b.fog ? equal_fields(medium_fields, a.fog->medium, b.fog->medium) : !a.fog && !b.fog;
    return !a.motion && !b.motion && a.view == b.view && has_same_fog && lengths(a) == lengths(b) &&
           a.meshes == b.meshes;
}

/// But for their transforms, and what the controller does not read.
bool is_same_node(const Node& a, const Node& b) {
    const auto& [name, parent, transform, mesh, light, camera, instances, moves, category, hidden, visibility,
                 attributes, decals, switched_off, skin_space] = a;
    return name == b.name && parent == b.parent && mesh == b.mesh && light == b.light && camera == b.camera &&
           instances.size() == b.instances.size() && moves == b.moves && visibility == b.visibility &&
           attributes == b.attributes && skin_space == b.skin_space;
}

/// As `validate` asks.
bool fits_floats(const dmat4& transform) {
    const std::span<const double> values{&transform[0].x, 16};
    return std::ranges::all_of(values,
                               [](double value) { return std::abs(value) <= std::numeric_limits<float>::max(); });
}

} // namespace

std::optional<SceneChanges> find_changes(const Scene& before, const Scene& after) {
    if (!has_same_lists(before, after)) return std::nullopt;
    SceneChanges changes;
    std::vector<bool> has_moved(before.nodes.size());
    for (std::uint32_t i = 0; i < before.nodes.size(); ++i) {
        const Node &old = before.nodes[i], &node = after.nodes[i];
        if (!is_same_node(old, node)) return std::nullopt;
        if (!has_same_bits(old.transform, node.transform) || (node.parent && has_moved[*node.parent])) {
            if (node.skin_space != SkinSpace{}) return std::nullopt;
            has_moved[i] = true;
            changes.nodes.push_back(i);
        }
        for (std::uint32_t k = 0; k < node.instances.size(); ++k) {
            if (!has_same_bits(old.instances[k], node.instances[k])) changes.instances.push_back({i, k});
        }
    }
    for (std::uint32_t i = 0; i <= before.materials.size(); ++i) {
        if (material_at(before, i) != material_at(after, i)) changes.materials.push_back(i);
    }
    return changes;
}

std::optional<std::vector<std::uint32_t>> apply_transforms(const Scene& edited, const SceneChanges& changes,
                                                           Scene& scene, Placements& placed) {
    std::vector<std::uint32_t> moved;
    for (const auto [node, k] : changes.instances) {
        // Without a mesh, no placement would check the instance.
        if (!scene.nodes[node].mesh) return std::nullopt;
        scene.nodes[node].instances[k] = edited.nodes[node].instances[k];
        moved.push_back(placed.object_of(node, k));
    }
    for (const std::uint32_t i : changes.nodes) {
        Node& node = scene.nodes[i];
        node.transform = edited.nodes[i].transform;
        placed.transforms[i] = node.parent ? placed.transforms[*node.parent] * node.transform : node.transform;
        if (!fits_floats(placed.transforms[i]) || (!node.mesh && !node.instances.empty())) return std::nullopt;
        const std::size_t count = node.mesh ? std::max<std::size_t>(node.instances.size(), 1) : 0;
        for (std::uint32_t k = 0; k < count; ++k) moved.push_back(placed.object_of(i, k));
    }
    std::ranges::sort(moved);
    moved.erase(std::unique(moved.begin(), moved.end()), moved.end());

    for (const std::uint32_t index : moved) {
        Placement& object = placed.objects[index];
        if (!is_well_conditioned(object.transform)) return std::nullopt;
        object.transform = placed.transforms[object.node];
        if (object.instance) object.transform *= scene.nodes[object.node].instances[*object.instance];
        if (!fits_floats(object.transform) || !is_well_conditioned(object.transform)) return std::nullopt;
    }
    for (Placement& lamp : placed.lamps) lamp.transform = placed.transforms[lamp.node];
    placed.view = placed.transforms[scene.view.value()];
    return moved;
}

} // namespace angara::engine

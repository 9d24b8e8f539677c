#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "controller/ids.h"
#include "scene/scene.h"

namespace angara::viewer {

/// What takes long to learn about a scene, and no edit changes.
struct Catalogue {
    explicit Catalogue(const engine::Scene& scene);

    std::vector<std::uint32_t> roots;
    /// By node.
    std::vector<std::vector<std::uint32_t>> children;
    /// By node and instance; empty for a node without a mesh.
    std::vector<std::vector<engine::Identity>> objects;
    /// The default material is the last.
    std::vector<engine::Identity> materials;
    std::vector<engine::Bounds> mesh_bounds;
};

/// Its own, or else that of what it holds.
std::string name_of(const engine::Scene& scene, std::uint32_t node);

/// The identity where there is no node.
glm::dmat4 world_transform(const engine::Scene& scene, std::optional<std::uint32_t> node);

/// The box around the meshes of a node and its descendants, in its own space; without a node, around all.
engine::Bounds bounds_within(const engine::Scene& scene, const Catalogue& catalogue, std::optional<std::uint32_t> node);

struct OutlineRow {
    std::uint32_t node = 0;
    int depth = 0;

    bool operator==(const OutlineRow&) const = default;
};

/// The tree, depth first, as far as its nodes are `expanded`.
std::vector<OutlineRow> outline(const Catalogue& catalogue, const std::vector<bool>& expanded);

/// The nodes that have `text`, in any letter case, in their name or in that of one of their materials.
std::vector<OutlineRow> search(const engine::Scene& scene, std::string_view text);

} // namespace angara::viewer

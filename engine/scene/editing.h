// Edits that change the lists of a scene, and keep the indices into them right.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "scene/scene.h"

namespace angara::engine {

/// The node and its descendants, in rising order.
std::vector<std::uint32_t> subtree(const Scene& scene, std::uint32_t top);

/// Gives a node a lamp or camera that no other node has: a copy of its own, or else a new one. Returns it.
template <typename Item>
Item& unshare(Scene& scene, std::uint32_t node, std::optional<std::uint32_t> Node::*slot, std::vector<Item>& items) {
    std::optional<std::uint32_t>& index = scene.nodes[node].*slot;
    if (index && std::ranges::count(scene.nodes, index, slot) == 1) return items[*index];
    items.push_back(index ? items[*index] : Item{});
    index = items.size() - 1;
    return items.back();
}

/// Gives meshes to nodes so that nodes with equal parts share one mesh, which makes them instances. It indexes one
/// scene's meshes on first use; start a new one after anything else has changed them.
class MeshIndex {
public:
    /// A mesh without parts leaves the node without one. The node's old mesh goes with its last user.
    void assign(Scene& scene, std::uint32_t node, Mesh mesh);

private:
    /// The geometry and material of a mesh's first part.
    using Key = std::pair<const Geometry*, std::optional<std::uint32_t>>;

    static Key key_of(const Mesh& mesh);
    void index(const Scene& scene);
    std::optional<std::uint32_t> find(const Scene& scene, const Mesh& mesh) const;
    void forget(const Scene& scene, std::uint32_t mesh);
    void erase(Scene& scene, std::uint32_t mesh);

    std::multimap<Key, std::uint32_t> meshes_;
    /// For each mesh, the number of nodes that have it.
    std::vector<std::uint32_t> users_;
};

/// Removes a `subtree`, with the meshes, lamps, cameras and animation channels that only it had. Throws an input error,
/// and changes nothing, if a skin that remains has a joint in it.
void remove_nodes(Scene& scene, const std::vector<std::uint32_t>& nodes);

/// Gives the top of a `subtree` another parent, which is not in it. Its nodes move to the end of the list, in order.
void reparent(Scene& scene, const std::vector<std::uint32_t>& nodes, std::optional<std::uint32_t> parent);

/// Its surfaces get the default material.
void remove_material(Scene& scene, std::uint32_t material);

/// Copies the nodes of `model` under `parent`, in order, with their animations and skins. Materials that the scene has
/// already, by name and value, are used again, so that copies of a model are instances. The sky, the fog and the view
/// stay the scene's.
void place_scene(Scene& scene, MeshIndex& meshes, const Scene& model, std::uint32_t parent);

/// Copies the nodes of `model` under `parent`, with their lamps and cameras. The model's meshes begin at `first_mesh`
/// in the scene; without that, the nodes get none.
void append_nodes(Scene& scene, const Scene& model, std::uint32_t parent, std::optional<std::uint32_t> first_mesh);

bool animates_materials(const Scene& scene);

} // namespace angara::engine

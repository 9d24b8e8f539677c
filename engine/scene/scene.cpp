#include "scene/scene.h"

#include "scene/hull.h"

namespace angara::engine {
namespace {

void empty_subtrees(Scene& scene, bool Node::*flag) {
    std::vector<bool> is_emptied(scene.nodes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        Node& node = scene.nodes[i];
        if (!(node.*flag) && !(node.parent && is_emptied[*node.parent])) continue;
        is_emptied[i] = true;
        node.mesh = node.light = std::nullopt;
    }
}

/// The node that a node's `skin_space` starts from; nothing for the world.
std::optional<std::uint32_t> skin_anchor(const Scene& scene, std::uint32_t node) {
    std::optional anchor = node;
    for (std::uint32_t level = 0; anchor && level < scene.nodes[node].skin_space.levels_up; ++level)
        anchor = scene.nodes[*anchor].parent;
    return anchor;
}

} // namespace

std::vector<dmat4> world_transforms(const Scene& scene) {
    std::vector<dmat4> transforms = node_transforms(scene);
    // Backwards, so that ancestors still have their own.
    for (std::size_t i = scene.nodes.size(); i-- > 0;) {
        const SkinSpace& space = scene.nodes[i].skin_space;
        if (space == SkinSpace{}) continue;
        const std::optional<std::uint32_t> anchor = skin_anchor(scene, i);
        transforms[i] = anchor ? transforms[*anchor] * space.transform : space.transform;
    }
    return transforms;
}

std::vector<dmat4> node_transforms(const Scene& scene) {
    std::vector<dmat4> transforms;
    transforms.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        transforms.push_back(node.parent ? transforms.at(*node.parent) * node.transform : node.transform);
    }
    return transforms;
}

dmat4 world_transform(const Scene& scene, std::uint32_t node) {
    std::vector<std::uint32_t> line{node};
    while (const auto parent = scene.nodes.at(line.back()).parent) line.push_back(*parent);
    // From the top down, which rounds as `world_transforms` does.
    dmat4 transform = scene.nodes[line.back()].transform;
    for (auto below = line.rbegin() + 1; below != line.rend(); ++below) transform *= scene.nodes[*below].transform;
    return transform;
}

void transform_scene(Scene& scene, const dmat4& transform) {
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        Node& node = scene.nodes[i];
        if (!node.parent) node.transform = transform * node.transform;
        if (!skin_anchor(scene, i)) node.skin_space.transform = transform * node.skin_space.transform;
    }
}

void remove_hidden(Scene& scene) { empty_subtrees(scene, &Node::hidden); }

void remove_switched_off(Scene& scene) { empty_subtrees(scene, &Node::switched_off); }

Bounds scene_bounds(const Scene& scene) { return bounds_of(Subject{scene}); }

} // namespace angara::engine

#include "scene/scene.h"

#include "scene/hull.h"

namespace angara::engine {

std::vector<dmat4> world_transforms(const Scene& scene) {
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

void remove_hidden(Scene& scene) {
    std::vector<bool> is_hidden(scene.nodes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        Node& node = scene.nodes[i];
        if (!node.hidden && !(node.parent && is_hidden[*node.parent])) continue;
        is_hidden[i] = true;
        node.mesh = node.light = std::nullopt;
    }
}

Bounds scene_bounds(const Scene& scene) { return bounds_of(Subject{scene}); }

} // namespace angara::engine

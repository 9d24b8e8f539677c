#include "scene/visibility.h"

#include <algorithm>

namespace angara::engine {

std::vector<std::uint32_t> hidden_from_rays(const Scene& scene) {
    std::vector<std::uint32_t> masks;
    masks.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        std::uint32_t mask = node.parent ? masks.at(*node.parent) : 0;
        for (const RayKindInfo& kind : ray_kinds) mask |= node.visibility.*kind.is_seen ? 0 : kind.bit;
        masks.push_back(mask);
    }
    return masks;
}

std::optional<Scene> without_hidden(const Scene& scene) {
    if (std::ranges::none_of(scene.nodes, &Node::hidden)) return std::nullopt;
    Scene shown = scene;
    remove_hidden(shown);
    for (Node& node : shown.nodes) node.hidden = false;
    return shown;
}

void hide_from_rays(Light& lamp, std::uint32_t hidden_from) {
    lamp.visible &= (hidden_from & RAY_CAMERA) == 0;
    lamp.visible_to_diffuse &= (hidden_from & RAY_DIFFUSE) == 0;
    lamp.visible_to_glossy &= (hidden_from & RAY_GLOSSY) == 0;
    lamp.visible_to_transmission &= (hidden_from & RAY_TRANSMISSION) == 0;
}

} // namespace angara::engine

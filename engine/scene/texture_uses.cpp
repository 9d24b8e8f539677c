#include "scene/texture_uses.h"

#include <set>

#include "scene/decal.h"
#include "scene/input_map.h"
#include "scene/volume_material.h"

namespace angara::engine {

void for_each_texture(const Scene& scene, const std::function<void(const Texture&)>& visit) {
    std::set<const InputMap*> seen;
    const auto visit_graph = [&](const std::shared_ptr<const InputMap>& graph) {
        if (!graph || !seen.insert(graph.get()).second) return;
        for (const MapNode& node : graph->nodes) {
            if (node.texture.bitmap) visit(node.texture);
        }
    };
    const auto visit_material = [&](const Material& material) {
        visit_graph(material.surface);
        for (const auto& [input, graph] : volume_material_of(material).graphs) visit_graph(graph);
        for (const auto& [input, source] : material.inputs) {
            if (source.texture && source.texture->bitmap) visit(*source.texture);
            visit_graph(source.graph);
        }
    };
    for (const Material& material : scene.materials) visit_material(material);
    visit_material(scene.default_material);
    if (scene.sky) visit_graph(graph_of(*scene.sky));
    for (const Node& node : scene.nodes) {
        for (const auto& decal : node.decals) visit({.bitmap = decal->image(), .srgb = true, .decode_first = true});
    }
}

} // namespace angara::engine

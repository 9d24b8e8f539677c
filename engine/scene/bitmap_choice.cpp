#include "scene/bitmap_choice.h"

#include "image/bitmap_use.h"
#include "scene/graph_checks.h"
#include "scene/input_map.h"
#include "scene/surface_graph.h"
#include "scene/volume_material.h"

namespace angara::engine {
namespace {

/// Graphs are shared, so this changes a copy.
std::shared_ptr<const InputMap> with_chosen_bitmaps(const std::shared_ptr<const InputMap>& graph, bool is_color) {
    if (!graph) return nullptr;
    InputMap copy = *graph;
    return choose_bitmaps(copy, is_color) ? std::make_shared<const InputMap>(std::move(copy)) : graph;
}

void choose_bitmaps_of(Material& material) {
    if (material.volume) {
        VolumeMaterial volume = *material.volume;
        for (auto& [name, graph] : volume.graphs)
            graph = with_chosen_bitmaps(graph, volume_input(name).kind == InputKind::color);
        if (volume != *material.volume) material.volume = std::make_shared<const VolumeMaterial>(std::move(volume));
    }
    if (material.surface) {
        const auto surface = with_chosen_bitmaps(material.surface, false);
        if (surface != material.surface) set_surface(material, surface, material.name);
        return;
    }
    for (auto& [input, source] : material.inputs) {
        const bool is_color = material_inputs[static_cast<std::size_t>(input)].kind == InputKind::color;
        if (source.texture) choose_bitmap(*source.texture, source.part, is_color);
        source.graph = with_chosen_bitmaps(source.graph, is_color);
    }
}

} // namespace

void choose_bitmap(Texture& texture, TexelPart part, bool feeds_color) {
    // Alpha is the same in both forms, so a cut-out needs no second one.
    if (!feeds_color && !texture.srgb && part != TexelPart::a)
        texture.bitmap = for_use(texture.bitmap, BitmapUse::data);
}

bool choose_bitmaps(InputMap& graph, bool is_color) {
    const std::vector<bool> feeds_color = feeds_surface_color(graph);
    bool has_changed = false;
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
        MapNode& node = graph.nodes[i];
        const std::shared_ptr<const Bitmap> given = node.texture.bitmap;
        choose_bitmap(node.texture, node.part, is_color || feeds_color[i]);
        if (node.op == MapOp::environment_texture) node.texture.bitmap = for_use(node.texture.bitmap, BitmapUse::light);
        has_changed |= node.texture.bitmap != given;
    }
    return has_changed;
}

void choose_bitmaps(Scene& scene) {
    for (Material& material : scene.materials) choose_bitmaps_of(material);
    choose_bitmaps_of(scene.default_material);
    if (scene.sky && scene.sky->graph)
        scene.sky->graph = detail::Access::wrap<SkyGraph>(with_chosen_bitmaps(graph_of(*scene.sky), true));
}

void choose_light_bitmap(std::optional<angara::Bitmap>& map) {
    if (map) map = handle_of(for_use(detail::Access::pointer(*map), BitmapUse::light));
}

} // namespace angara::engine

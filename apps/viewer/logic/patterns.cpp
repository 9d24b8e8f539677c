#include "viewer/logic/patterns.h"

#include "angara/input_map.h"
#include "angara/scene.h"
#include "viewer/logic/vectors.h"

namespace angara::viewer {
namespace {

bool is_normal(std::string_view input) { return input == "normal" || input == "clearcoat_normal"; }

/// Two values that are easy to tell apart.
std::pair<Vec3, Vec3> contrast(std::string_view input, const Vec3& value) {
    if (input == "opacity" || max_component(value) <= 0) return {grey(0), grey(1)};
    if (input.ends_with("ior")) return {grey(1.1f), value};
    return {from_glm(0.15f * to_glm(value)), value};
}

} // namespace

bool suits(Pattern pattern, const InputDescription& input) {
    return input.kind != InputKind::vector || (is_normal(input.name) && pattern == Pattern::noise);
}

void apply_pattern(Material& material, const InputDescription& input, Pattern pattern, float size) {
    constexpr float features = 8;
    if (!(size > 0)) size = 1;
    const auto [low, high] = contrast(input.name, material.factor(input.name));

    InputMap graph;
    const auto constant = [&](const auto& value) { return graph.add_constant(value); };
    const bool on_uvs = pattern == Pattern::checker;
    const int point = graph.add({on_uvs ? "uv" : "position"});
    // An odd scale keeps the faces of a box off the borders between cubes, where rounding would choose.
    const int scale = constant(on_uvs ? features : 0.97f * features / size);
    if (pattern != Pattern::noise) {
        graph.add({"checker", {{"point", point}, {"scale", scale}, {"a", constant(low)}, {"b", constant(high)}}});
    } else {
        const int noise = graph.add({"noise", {{"point", point}, {"scale", scale}, {"octaves", constant(4.0f)}}});
        if (is_normal(input.name)) {
            graph.add(
                {"bump", {{"height", noise}, {"scale", constant(0.03f * size)}, {"step", constant(0.0005f * size)}}});
        } else {
            graph.add({"lerp", {{"a", constant(low)}, {"b", constant(high)}, {"t", noise}}});
        }
    }
    replace_graph(material, input, graph);
    let_opacity_blend(material, input);
}

void replace_graph(Material& material, const InputDescription& input, const InputMap& graph) {
    Material changed = material;
    changed.set_input_map(input.name, graph).set_alpha_mode(material.alpha_mode());
    changed.set_factor(input.name, material.factor(input.name));
    material = changed;
}

void let_opacity_blend(Material& material, const InputDescription& input) {
    if (input.name == "opacity" && material.alpha_mode() == AlphaMode::opaque)
        material.set_alpha_mode(AlphaMode::blend);
}

void make_constant(Material& material, const InputDescription& input) {
    const AlphaMode mode = material.alpha_mode();
    if (input.kind == InputKind::vector) {
        material.reset(input.name);
    } else {
        material.set(input.name, material.factor(input.name)).set_alpha_mode(mode);
    }
}

} // namespace angara::viewer

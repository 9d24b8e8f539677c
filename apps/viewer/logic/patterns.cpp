#include "viewer/logic/patterns.h"

namespace angara::viewer {
namespace {

using namespace engine;

bool is_baked(Input input) { return input == Input::emission || input == Input::opacity; }
bool is_normal(Input input) { return input == Input::normal || input == Input::clearcoat_normal; }
InputKind kind_of(Input input) { return material_inputs.at(static_cast<std::size_t>(input)).kind; }

/// Two values that are easy to tell apart.
std::pair<vec3, vec3> contrast(Input input, const vec3& value) {
    if (input == Input::opacity) return {vec3{0}, vec3{1}};
    if (max_component(value) <= 0) return {vec3{0}, vec3{1}};
    if (input == Input::ior || input == Input::iridescence_ior) return {vec3{1.1f}, value};
    return {0.15f * value, value};
}

} // namespace

bool suits(Pattern pattern, Input input) {
    if (kind_of(input) == InputKind::vector) return is_normal(input) && pattern == Pattern::noise;
    return pattern != Pattern::solid_checker || !is_baked(input);
}

void apply_pattern(Material& material, Input input, Pattern pattern, float size) {
    constexpr float features = 8;
    if (!(size > 0)) size = 1;
    const vec3 present = material.source(input).factor;
    const vec3 value = kind_of(input) == InputKind::scalar ? vec3{present.x} : present;
    const auto [low, high] = contrast(input, value);

    InputMap graph;
    const auto number = [&](float x) { return graph.add_constant(vec3{x}); };
    const bool on_uvs = pattern == Pattern::checker || is_baked(input);
    const int point = graph.add(on_uvs ? MapOp::uv : MapOp::position);
    // An odd scale keeps the faces of a box off the borders between cubes, where rounding would choose.
    const int scale = number(on_uvs ? features : 0.97f * features / size);
    if (pattern != Pattern::noise) {
        graph.add(MapOp::checker, {point, scale, graph.add_constant(low), graph.add_constant(high)});
    } else if (const int noise = graph.add(MapOp::noise, {point, scale, number(4)}); is_normal(input)) {
        graph.add(MapOp::bump, {noise, number(0.03f * size), number(0.0005f * size)});
    } else {
        graph.add(MapOp::lerp, {graph.add_constant(low), graph.add_constant(high), noise});
    }
    // A graph ignores the factor, which keeps the value for `make_constant`.
    material.inputs[input] = {.factor = value, .graph = std::make_shared<const InputMap>(std::move(graph))};
    if (input == Input::opacity && material.alpha_mode == AlphaMode::opaque) material.alpha_mode = AlphaMode::blend;
}

void make_constant(Material& material, Input input) {
    if (kind_of(input) == InputKind::vector) {
        material.inputs.erase(input);
    } else {
        material.set(input, material.source(input).factor);
    }
}

} // namespace angara::viewer

#include <algorithm>
#include <cmath>
#include <optional>

#include <tbb/parallel_for.h>

#include "controller/inputmap/evaluate.h"

namespace angara::engine {
namespace {

/// For one unit of UV, unless a texture in the graph is finer.
constexpr float least_density = 1024;
constexpr float least_size = 256, greatest_size = 2048;

/// The UV set that the graph reads, if any. Refuses a graph that reads anything else.
std::optional<int> only_uv_set(const Steps& steps, const std::string& where) {
    std::optional<int> set;
    for (const Step& step : steps) {
        const MapNode& node = step.node;
        const MapOpInfo& info = info_of(node.op);
        const bool reads_geometry =
            node.op == MapOp::bump || (info.operand_count() == 0 && node.op != MapOp::constant && node.op != MapOp::uv);
        if (reads_geometry) {
            fail(ErrorKind::input,
                 "{}: this graph is baked to a texture, so it may depend on UVs only, but it has a {} node{}{}", where,
                 info.name, node.name.empty() ? "" : fmt::format(" \"{}\"", node.name),
                 node.op == MapOp::position ? "; noise reads the position unless its point is a uv node" : "");
        }
        if (node.op != MapOp::uv) continue;
        if (set && *set != node.uv_set)
            fail(ErrorKind::input, "{}: this graph is baked to a texture, so it may use only one UV set", where);
        set = node.uv_set;
    }
    return set;
}

glm::ivec2 bitmap_size(const Steps& steps, const vec2& extent) {
    vec2 density{least_density};
    for (const Step& step : steps) {
        if (step.node.op != MapOp::texture) continue;
        const Texture& texture = step.node.texture;
        const vec2 texels{texture.bitmap->width, texture.bitmap->height};
        density =
            glm::max(density, {glm::length(texture.transform[0] * texels), glm::length(texture.transform[1] * texels)});
    }
    const vec2 size = glm::clamp(glm::round(extent * density), least_size, greatest_size);
    return glm::mix(vec2{1}, size, glm::greaterThan(extent, vec2{0}));
}

/// All that a baked texture follows from.
struct Recipe {
    Steps steps;
    int uv_set = 0;
    /// The UVs that it covers.
    vec2 low, extent;
};

Recipe recipe_for(const NamedGraph& graph, const std::array<Bounds, 2>& uv_bounds) {
    Steps steps = canonical_steps(graph);
    const std::optional<int> set = only_uv_set(steps, graph.where);
    // A mesh without the second set uses its first, and one without that has (0, 0) everywhere.
    const Bounds& bounds = set == 1 && !uv_bounds[1].empty() ? uv_bounds[1] : uv_bounds[0];
    const bool varies = set && !bounds.empty();
    return {std::move(steps), set.value_or(0), varies ? vec2{bounds.low} : vec2{0},
            varies ? glm::min(vec2{bounds.size()}, max_graph_value) : vec2{0}};
}

template <typename... Values>
void append_bytes(std::string& bytes, const Values&... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

} // namespace

std::string bake_key(const NamedGraph& graph, const std::array<Bounds, 2>& uv_bounds) {
    const Recipe recipe = recipe_for(graph, uv_bounds);
    std::string key;
    append_bytes(key, recipe.uv_set, recipe.low, recipe.extent);
    for (const Step& step : recipe.steps) {
        // A structured binding, so that a new member of either struct cannot be forgotten here.
        const auto& [op, operands, name, value, texture, part, uv_set, space, shuffle, matrix] = step.node;
        const auto& [bitmap, srgb, texture_uv_set, transform, wrap_u, wrap_v, filter] = texture;
        append_bytes(key, op, operands, value, part, uv_set, space, shuffle, matrix);
        append_bytes(key, reinterpret_cast<std::uintptr_t>(bitmap.get()), srgb, texture_uv_set, transform, wrap_u,
                     wrap_v, filter);
    }
    return key;
}

Texture bake_graph(const NamedGraph& graph, const std::array<Bounds, 2>& uv_bounds) {
    const Recipe recipe = recipe_for(graph, uv_bounds);
    const Steps& steps = recipe.steps;
    const vec2 low = recipe.low, extent = recipe.extent;
    const glm::ivec2 size = bitmap_size(steps, extent);

    auto bitmap = std::make_shared<Bitmap>(Bitmap{graph.where, size.x, size.y, 3, SampleType::float32});
    const std::size_t row_bytes = sizeof(vec3) * size.x;
    bitmap->samples.resize(row_bytes * size.y);
    tbb::parallel_for(0, size.y, [&](int y) {
        GraphEvaluator evaluate;
        GraphPoint point;
        for (int x = 0; x < size.x; ++x) {
            point.uv.fill(low + extent * (vec2{x, y} + 0.5f) / vec2{size});
            const vec3 value = evaluate(steps, point);
            std::memcpy(&bitmap->samples[row_bytes * y + sizeof value * x], &value, sizeof value);
        }
    });

    const vec2 scale = glm::mix(vec2{0}, 1.0f / extent, glm::greaterThan(extent, vec2{1 / max_graph_value}));
    return {.bitmap = std::move(bitmap),
            .uv_set = recipe.uv_set,
            .transform = {{scale.x, 0}, {0, scale.y}, -low * scale},
            .wrap_u = Wrap::clamp,
            .wrap_v = Wrap::clamp};
}

} // namespace angara::engine

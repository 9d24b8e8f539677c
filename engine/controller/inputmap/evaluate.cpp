#include "controller/inputmap/evaluate.h"

#define ALL_NODES
#define GRAPH_REGISTERS MOST_GRAPH_REGISTERS
#include "shared/nodes/interpreter.h"

namespace angara::nodes {

struct GraphContext {
    const engine::GraphProgram& program;
    const engine::GraphSurroundings& surroundings;
};

inline float4 read_texel(const Node* node, float u, float v) {
    return sample_texture(node->point->context->program.textures[as_uint(node->rows->x)], {u, v});
}

/// Only a bump shifts it, and no bump changes what the host asks of a graph by much.
inline float4 read_attribute(const Node* node, float3 /*shift*/) {
    const GraphContext& context = *node->point->context;
    if (!context.surroundings.attribute) return float4{0};
    return context.surroundings.attribute(context.program.attributes[as_uint(node->rows->x)]);
}

inline GraphCamera read_camera(const Node* node) { return node->point->context->surroundings.camera; }
inline GraphObject read_object(const Node* node) { return node->point->context->surroundings.object; }

} // namespace angara::nodes

namespace angara::engine {

GraphPoint plain_point() {
    constexpr nodes::Basis axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return {
        .to_object = axes, .basis = axes, .geometric_normal = axes.z, .incoming = axes.z, .side = 1, .random = 0.5f};
}

vec3 evaluate_graph(const GraphProgram& program, GraphPoint point, const GraphSurroundings& surroundings) {
    const nodes::GraphContext context{program, surroundings};
    point.context = &context;
    return nodes::run_graph(program.rows.data(), &point, nullptr, 0);
}

} // namespace angara::engine

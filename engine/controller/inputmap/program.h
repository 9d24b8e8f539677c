// Compiles graphs to the data that kernels/shared/nodes/interpreter.h runs.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "controller/graph_needs.h"
#include "controller/textures.h"

namespace angara::engine {

struct InputMap;

struct GraphOutput {
    const InputMap* graph = nullptr;
    /// Of the input that it feeds.
    InputKind kind = InputKind::color;
    /// How messages name it: `material "Floor", input roughness`.
    std::string where;
};

struct GraphProgram {
    /// As kernels/shared/graph.h describes. A node that reads a texture or an attribute has its index in its first row.
    std::vector<vec4> rows;
    std::vector<Texture> textures;
    std::vector<std::string> attributes;
    /// The row that holds each one's index.
    std::vector<std::uint32_t> texture_rows, attribute_rows;
    GraphLevel level = GraphLevel::basic_nodes;
};

/// One program with these outputs, in their order. It computes once what they have in common, and depends on neither
/// the nodes' names nor their order. Throws an input error for a graph that is not valid.
GraphProgram compile_graph(std::span<const GraphOutput> outputs);

/// Appends it as a device reads it, and returns its offset. `attribute_names` is sorted, and holds all of its own.
/// `uses` has an entry for each of its textures; without any, they are exact.
std::uint32_t store_graph(const GraphProgram& program, Arena& arena, TextureTable& textures,
                          const std::vector<std::string>& attribute_names, std::span<const TextureUse> uses = {});

} // namespace angara::engine

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "controller/textures.h"

namespace angara::engine {

struct InputMap;

/// A graph, and how messages name it: `material "Floor", input roughness`.
struct NamedGraph {
    const InputMap* graph = nullptr;
    std::string where;
};

/// The arguments of `evaluate_graph` for one graph.
struct GraphCall {
    std::uint32_t topology = 0;
    /// An offset in the arena.
    std::uint32_t parameters = 0;
};

struct CompiledGraphs {
    /// Defines `evaluate_graph` of kernels/inputmap/point.cl, and may `#include` files of kernels/. It follows from the
    /// set of topologies alone. Empty where there are no graphs.
    std::string source;
    /// One for each graph given.
    std::vector<GraphCall> calls;
};

/// Appends the graphs' parameters to `arena`. Throws an input error for a graph that is not valid.
CompiledGraphs compile_graphs(std::span<const NamedGraph> graphs, Arena& arena, TextureTable& textures);

/// The graph as a float texture that covers `uv_bounds` (in x and y, for each UV set; empty where no mesh has that
/// set). Throws an input error for a graph that is not valid, or that depends on anything but one set of UVs.
Texture bake_graph(const NamedGraph& graph, const std::array<Bounds, 2>& uv_bounds);

/// Equal where `bake_graph` gives equal textures, whatever the nodes' names and order. It holds the addresses of the
/// graph's bitmaps. Throws the same errors.
std::string bake_key(const NamedGraph& graph, const std::array<Bounds, 2>& uv_bounds);

} // namespace angara::engine

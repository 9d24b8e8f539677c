#pragma once

#include <cstdint>

namespace angara::engine {

/// How much the interpreter of graphs can do. Each level holds those before it.
enum class GraphLevel { none, basic_nodes, all_nodes, most_registers };

/// What a scene's graphs ask of the kernels.
struct GraphNeeds {
    GraphLevel level = GraphLevel::none;
    /// The most outputs that the graph of one hit has.
    std::uint32_t outputs = 0;
    /// Whether traversal, light sampling, and the beams that follow light through glass must run graphs.
    bool on_opacity = false, on_emission = false, on_glass = false;
    /// Whether there are several graphs with costly nodes. Hits are then sorted by material.
    bool sorts = false;

    /// Of the pool.
    std::uint32_t arrays() const { return outputs + (sorts ? 1 : 0); }
    bool any() const { return level != GraphLevel::none; }
    bool operator==(const GraphNeeds&) const = default;
};

} // namespace angara::engine

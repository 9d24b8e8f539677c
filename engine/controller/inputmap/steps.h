#pragma once

#include <vector>

#include "controller/inputmap/graphs.h"
#include "scene/input_map.h"

namespace angara::engine {

/// The most nodes with operands that a graph may use. Those beneath a bump count once more for each bump.
inline constexpr int max_graph_operations = 256;

/// No value in a graph is larger, as in kernels/inputmap/node.cl.
inline constexpr float max_graph_value = 1e18f;

struct Step;

/// A graph in the order of evaluation; the last step is the output.
using Steps = std::vector<Step>;

struct Step {
    /// No operand is left out, and each is the index of an earlier step.
    MapNode node;
    /// Of a bump, whose first operand this replaces.
    Steps height;
};

/// Checks a graph and puts it in canonical form: depth first from the output, with a step of its own for each use of a
/// node that has no operands. So the operations depend on neither the nodes' order nor unused nodes, nor on whether
/// constants are shared. Throws an input error that names the node at fault.
Steps canonical_steps(const NamedGraph& graph);

/// Whether a node's function takes a context before its operands.
constexpr bool needs_context(const MapOpInfo& info) {
    return info.parameter != MapParameter::none || info.operand_count() == 0;
}

} // namespace angara::engine

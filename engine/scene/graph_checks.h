// What makes a graph valid, and what can be read off one.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "scene/node_table.h"

namespace angara::engine {

/// The most nodes with operands that a graph's output may depend on.
inline constexpr int max_graph_operations = 2048;
inline constexpr std::size_t max_list_points = 1024;
/// No value in a graph is larger, as in kernels/shared/nodes/node.h.
inline constexpr float max_graph_value = 1e18f;

enum class GraphRole { input, surface, sky };

/// Throws an input error that starts with `where` and names the node at fault: for a cycle, a missing operand, a wrong
/// type, a bad parameter, or too many nodes. Returns the nodes that the output depends on, each after its operands.
std::vector<int> check_graph(const InputMap& graph, GraphRole role, std::string_view where);

/// Whether a node of the graph tells the kinds of ray apart.
bool reads_ray_kind(const InputMap& graph);

/// Whether one reads how often a ray has bounced, which traversal does not know.
bool reads_ray_depth(const InputMap& graph);

/// Whether its result is plainly a whole number that depends on the kind of ray and on nothing else.
bool is_switch_by_ray_kind(const InputMap& graph);

/// For each node, whether it leads to a colour of a surface node. Its texture is then sRGB by default. The graph need
/// not be valid.
std::vector<bool> feeds_surface_color(const InputMap& graph);

/// A value of this type becomes a number by its dot product with these. Nothing where its first component is taken.
std::optional<vec3> number_weights(ValueType type);

/// Untyped nodes pass no type on. This returns the output of a valid graph as they must take it, where they feed an
/// input of this kind: for a scalar, it appends the conversion to a number.
int add_converted_output(InputMap& graph, InputKind kind);

/// Whether a value of this type is in world space, where it feeds a material's direction. Others are in tangent space.
inline bool is_in_world_space(ValueType type) { return type != ValueType::any; }

} // namespace angara::engine

#pragma once

#include <span>

#include "controller/light/cluster.h"

namespace angara::engine {

/// One triangle or lamp.
struct TreeLeaf {
    /// Its flags hold CLUSTER_TRIANGLE or CLUSTER_LAMP.
    Cluster cluster;
    /// Among the triangles or the lamps.
    std::uint32_t index = 0;
};

/// A single leaf has a node too, whose right branch is dark.
inline std::size_t tree_node_count(std::size_t leaves) { return leaves > 1 ? leaves - 1 : leaves; }

/// Fills tree_node_count() nodes, and puts `leaves` in the tree's order. The result does not depend on threads.
void build_light_tree(std::span<TreeLeaf> leaves, std::span<gpu::LightNode> nodes);

} // namespace angara::engine

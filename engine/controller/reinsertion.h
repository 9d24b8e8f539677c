// Improves the top of a BVH, where a builder that only looks downwards makes its costliest mistakes: Meister and
// Bittner 2018, "Parallel Reinsertion for Bounding Volume Hierarchy Optimization".
#pragma once

#include "controller/bvh.h"

namespace angara::engine {

/// Moves subtrees among the `count` largest nodes to where the summed area of the nodes is least. Leaves the tree as it
/// is where that would make it deeper than `max_depth`.
void reinsert_subtrees(Bvh& bvh, std::size_t count, int max_depth);

} // namespace angara::engine
